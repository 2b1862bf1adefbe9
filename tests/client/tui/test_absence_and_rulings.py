"""The keys for a rival who is away, for just watching, and for the organiser's rulings."""

from gamenight_protocol.commands import (
    CreateTournament,
    EnterTournament,
    Open,
    Ping,
    StartTournament,
)
from tests.support.screens import playing


async def test_plus_gives_more_time_and_w_asks_before_giving_up_the_seat(server, connect):
    bob = await connect("Bob")
    room = await bob.create("connect4")
    await bob.ready()
    async with playing(server, room=room.room) as ann:
        await ann.sees("Ready to play?")
        await ann.press("enter")
        await ann.sees("Waiting for Bob")
        await bob.send(Ping(hidden=True))
        await ann.sees("Bob is away.", "6:00", "+ more time")
        await ann.press("plus")
        await ann.sees("11:00")
        await bob.resign()
        await ann.sees("W just watch")
        await ann.press("w")
        await ann.sees("You give up your seat")


async def test_a_ruling_goes_to_the_table_that_is_picked(server, connect):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await ann.app.actions.send(CreateTournament("connect4", format="swiss"))
        await ann.app.actions.send(Open("tournament", 1))
        for name in ("Bob", "Cy", "Di", "Ed"):
            await (await connect(name)).enter_tournament(1)
        await server.advance(1)
        await ann.sees("4 entrants")
        await ann.press("s")
        await ann.sees("▶ Bob v Di", "A award", "D draw", "R replay", "H hold round")
        await ann.press("d")
        await ann.sees("Give Bob and Di a draw?")
        await ann.press("y")
        await ann.sees("▶ Ed v Cy", "ruled draw")
        await ann.click("Bob v Di")
        await ann.sees("▶ Bob v Di")
        await ann.press("r")
        await ann.sees("Have Bob and Di play again?")


async def test_an_organiser_who_plays_can_rule_from_their_table(server, connect):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await ann.app.actions.send(CreateTournament("connect4", format="swiss"))
        await ann.app.actions.send(EnterTournament(1))
        for name in ("Bob", "Cy", "Di"):
            await (await connect(name)).enter_tournament(1)
        await ann.app.actions.send(StartTournament(1))
        await server.advance(1)
        await ann.sees("Ready to play?")
        await ann.press("t")
        await ann.sees("A award", "H hold round")
        await ann.press("a")
        await ann.sees("Award it to Bob", "Award it to Di")
