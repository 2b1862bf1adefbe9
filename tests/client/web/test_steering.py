"""A host who steers the evening from a phone."""

import pytest

from tests.support.hosting import ADMIN_KEY

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_host_bans_a_guest_lets_a_stranger_in_and_seats_everyone(visit, wire):
    ann, computer, _ = await visit("Ann", screen="narrow"), await wire(), await wire("Bob")
    await ann.sees("Tables")
    await computer.do("admin", key=ADMIN_KEY, order="host", subject="Ann")
    await ann.taps("Enter the host's code")
    await ann.fills("The code", computer.last("report")["host_code"])
    await ann.taps("Go", "Ban a guest")
    await ann.picks("Who", "Bob")
    await ann.double_taps("Ban Bob")
    await ann.sees("Ban Bob?")
    assert not ann.commands("submit")
    await ann.taps("Ban Bob")
    await ann.sees("Bob is banned.")

    cy = await visit("Cy")
    await cy.sees("Ask the host to let you in")
    await computer.do("admin", key=ADMIN_KEY, order="admit", subject="Cy")
    await cy.sees("Tables")
    await ann.taps("Send everyone to a game")
    await ann.picks("Game", "Connect 4")
    await ann.sees("Everyone to Connect 4")
    await ann.taps("Seat everyone", "I'm ready")
    await cy.taps("I'm ready")
    await ann.has_turn()


async def test_a_host_finds_a_guest_in_a_crowd_by_typing(visit, wire):
    ann, computer = await visit("Ann"), await wire()
    for name in ("Jo Lee", "Leena", *(f"Guest {number}" for number in range(20))):
        await wire(name)
    await computer.do("admin", key=ADMIN_KEY, order="host", subject="Ann")
    await ann.taps("Enter the host's code")
    await ann.fills("The code", computer.last("report")["host_code"])
    await ann.taps("Go", "Mute a guest")
    await ann.fills("Search", "le")
    await ann.sees("Mute Leena")
    await ann.presses("Enter", "e", "x")
    await ann.sees("Pick a name first")
    assert not ann.commands("submit")
    await ann.fills("Search", "o le")
    await ann.taps("Mute Jo Lee")
    await ann.sees("Jo Lee is muted.")
