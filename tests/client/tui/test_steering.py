"""A host who steers the evening from the full screen."""

from tests.support.hosting import ADMIN_KEY
from tests.support.screens import playing


async def test_a_host_finds_a_guest_by_typing_and_is_asked_before_a_ban(server, wire):
    computer = await wire()
    for name in ("Bea", "Bob", "Olga"):
        await wire(name)
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await computer.do("admin", key=ADMIN_KEY, order="host", subject="Ann")
        await ann.sees("Ctrl-K host")
        await ann.press("ctrl+k")
        await ann.sees("Enter the host's code")
        await ann.type(computer.last("report")["host_code"])
        await ann.sees("You have the host's controls.")
        await ann.press("ctrl+k")
        await ann.click("Ban a guest")
        await ann.sees("Pick a name")
        await ann.press("b", "o")
        await ann.sees("ban Bob")
        await ann.press("enter")
        await ann.sees("Ban Bob?")
        await ann.press("y")
        await ann.sees("Bob is banned.")
