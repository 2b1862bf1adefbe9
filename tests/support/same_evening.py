"""One evening, which each front end must tell in the same words.

Ann sits at the front end under test. The object `ann` knows which keys or taps do each thing there,
and nothing of what she is told: all of those sentences are in `spend_the_evening`.
"""

from tests.support.hosting import ADMIN_KEY


async def spend_the_evening(ann, server, wire):
    await ann.is_in_the_lobby()
    bob = await wire("Bob")
    await bob.do("chat", text="Anyone for a game?")
    await ann.reads_chat("Bob", "Anyone for a game?")
    await _win_a_match(ann, bob, server)
    await _be_called_to_a_final(ann, bob, server)
    await (await wire()).do("admin", key=ADMIN_KEY, order="announce", subject="Pizza is here.")
    await ann.hears_from_the_host("Pizza is here.")
    await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
    await server.advance(1)
    await ann.is_told("Ann wins the evening")


async def _win_a_match(ann, bob, server):
    await ann.opens_a_room()
    await ann.is_told("Waiting for 1 more player")
    await bob.do("join", room=next(iter(server.hub.lobby.rooms)))
    await bob.do("ready")
    await ann.is_told("Get ready in time, or you lose your seat.")
    await ann.gets_ready()
    await ann.is_told("Your turn", "or you are withdrawn")
    for column in (4, 5, 6):
        await ann.drops_a_chip()
        await bob.until("state", to_act=[1])
        await bob.move({"column": column})
        await ann.is_told("Your turn")
    await ann.drops_a_chip()
    await ann.is_told("You win!")
    await ann.says("Good game")
    assert (await bob.until("chat", name="Ann"))["text"] == "Good game"
    await ann.leaves()
    await ann.is_in_the_lobby()
    await bob.do("leave")


async def _be_called_to_a_final(ann, bob, server):
    await bob.do("create_tournament", game="connect4", format="knockout", best_of=3)
    await bob.do("enter_tournament", tournament=1)
    await server.advance(2)
    await ann.enters_the_tournament()
    await ann.plays_alone()
    await bob.do("start_tournament", tournament=1)
    await server.advance(1)
    await ann.is_told("You are to play Bob", "Finish here in time, or you forfeit that pairing.")
    await ann.goes_to_the_table("You give up this match.")
    await ann.is_in_the_lobby()
    await server.advance(1)
    await ann.is_told("The final", "Get ready in time, or you forfeit the pairing.")
    await _win_by_resignation(ann, bob)
    await ann.is_told("Match 2 of 3 is next", "You take match 1.", "You lead 1-0.")
    await _win_by_resignation(ann, bob)
    await ann.is_told("You beat Bob 2-0.")
    await server.advance(7)
    await ann.is_told("You win the tournament")


async def _win_by_resignation(ann, bob):
    await bob.do("ready")
    await ann.gets_ready()
    await bob.do("resign", match=(await bob.until("state", result=None))["match"])
