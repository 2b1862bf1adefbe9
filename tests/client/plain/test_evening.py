"""The scoreboard, the podium and tournaments in the line client."""

from tests.support.crowd import add_crowd, guests
from tests.support.hosting import ADMIN_KEY


async def test_a_tournament_from_the_lobby_to_the_podium(server, terminal, connect, wire):
    ann, bob, host = terminal(name="Ann"), await connect("Bob"), await wire()
    await ann.answers("Type a game", "t enter")
    await ann.answers("No tournament is open", "t new connect 4 round robin best_of=3")
    await ann.sees("Friends can type: t enter 1")
    assert (await bob.enter_tournament(1)).format == "round_robin"
    await ann.answers("Bob enters", "t start")
    for question in ("Press Enter when you are ready", "Press Enter to go on"):
        await ann.answers(question, "")
        await bob.ready()
        await ann.sees("Connect 4, with")
        await bob.resign()
    await ann.sees(r"(?s)Ann beats Bob 2-0.*Ann wins the tournament")
    await server.advance(6)
    await ann.answers("Tonight: Ann 4, Bob 0", "t")
    await ann.sees(r"1\. Ann, 2 points")
    await host.do("admin", key=ADMIN_KEY, order="new-evening")
    await ann.sees(r"Ann wins the evening\.\n  1\. Ann, 4 points: 2 won")


async def test_a_script_keeps_its_lines_until_it_is_seated(terminal, connect):
    bob = await connect("Bob")
    id = (await bob.create_tournament("connect4")).tournament
    ann = terminal("t enter\nyes\nresign\nquit\n", name="Ann")
    await ann.sees("Ann enters")
    await bob.enter_tournament(id)
    await bob.start_tournament(id)
    await bob.ready()
    assert "Bob wins the tournament" in await ann.finished()


async def test_lists_that_are_cut_say_where_to_find_everyone(server, terminal):
    add_crowd(server, guests(257))
    ann = terminal(name="Ann")
    await ann.answers("Type a game", "standings")
    await ann.answers("There are more. `gamenight standings` lists everyone", "tonight")
    await ann.sees("There are more. `gamenight standings --tonight` lists everyone")
