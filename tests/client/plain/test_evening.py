"""The scoreboard, the podium and tournaments in the line client."""

import re

import pytest

from tests.support.crowd import add_crowd, guests, resigned_match
from tests.support.hosting import ADMIN_KEY


async def test_a_tournament_from_the_lobby_to_the_podium(server, terminal, connect, wire):
    ann, bob, host = terminal(name="Ann"), await connect("Bob"), await wire()
    await ann.answers("Type a game", "t enter")
    await ann.answers("No tournament is open", "t new connect 4 round robin best_of=3")
    await ann.sees("Friends can type: t enter 1")
    assert (await bob.enter_tournament(1)).format == "round_robin"
    await ann.answers("Bob enters", "t start")
    for question in ("Press Enter when you are ready", "Press Enter to play match 2"):
        await ann.answers(question, "")
        await bob.ready()
        await ann.sees("Connect 4, with")
        await bob.resign()
    await ann.sees(r"(?s)You beat Bob 2-0.*You win the tournament")
    await server.advance(6)
    await ann.answers("Tonight: Ann 560, Bob 0", "t")
    await ann.sees(r"1\. Ann, 2 points: points among equals")
    await host.do("admin", key=ADMIN_KEY, order="new-evening")
    await ann.sees(r"Ann wins the evening\.\n.*\n  1\. Ann, 560 points")


@pytest.mark.parametrize("name", ["Bob", "cy"])
async def test_a_ruling_takes_the_name_of_either_player(terminal, connect, name):
    ann, bob, cy = terminal(name="Ann"), await connect("Bob"), await connect("Cy")
    await ann.answers("Type a game", "t new connect4 round robin best_of=1")
    await ann.answers("Friends can type", "t leave")
    await ann.sees("Ann withdraws")
    await bob.enter_tournament(1)
    await cy.enter_tournament(1)
    await ann.answers("Cy enters", "t start")
    await ann.answers("Bob plays Cy", f"t replay {name}")
    await ann.answers("Have Bob and Cy play again", "yes")
    await ann.answers("play their pairing again", f"t draw {name}")
    await ann.answers("Give Bob and Cy a draw", "yes")
    await ann.sees("by a ruling")


async def test_a_script_keeps_its_lines_until_it_is_seated(terminal, connect):
    bob = await connect("Bob")
    id = (await bob.create_tournament("connect4")).tournament
    ann = terminal("t enter\nyes\nresign\nquit\n", name="Ann")
    await ann.sees("Ann enters")
    await bob.enter_tournament(id)
    await bob.start_tournament(id)
    await bob.ready()
    assert "Bob wins the tournament" in await ann.finished()


async def test_long_lists_are_turned_page_by_page(server, terminal):
    add_crowd(server, guests(41))
    ann = terminal(name="Ann")
    await ann.answers("Type a game", "standings")
    await ann.answers("Guest 20: Best score 22", "tonight")
    await ann.answers("Type club and then next", "club next")
    await ann.answers("Tonight, page 2", "club next")
    await ann.sees(r"1\. Guest 41: Won 1")


async def test_a_member_s_page_leads_to_a_replay_and_back(terminal, connect):
    await resigned_match(await connect("Bob"), await connect("Cy"))
    script = "club\nclub bob\nclub 1\nclub last\nclub back\nclub nobody\nme\nquit\n"
    text = await terminal(script, name="Ann").finished()
    told = [
        "Season 1:",
        "Cy: Ahead 1",
        "step 0 of 1",
        "Cy resigned",
        "Bob:",
        "not on this page",
        "Ann:",
    ]
    assert re.search(".*".join(told), text, re.DOTALL), text


async def test_a_pause_of_the_tournament_is_confirmed(terminal):
    script = "t new connect4\nt bot\nt start\nt pause\nt pause\nt resume\nquit\n"
    text = await terminal(script, name="Ann").finished()
    assert re.search("(?s)Ann has paused .*It is paused already.*The pause is over", text)


async def test_after_a_cancellation_the_open_tournament_is_the_one_meant(terminal):
    script = "t new connect4\nt bot\nt new simple21\nt cancel\nt start\nquit\n"
    text = await terminal(script, name="Ann").finished()
    assert re.search("(?s)Simple 21 knock-out: The tournament was cancelled.*You play Manny", text)


async def test_a_tournament_asks_a_script_only_for_its_game_and_format(terminal):
    text = await terminal("t new\nconnect4\nladder\nrobin\nt\nquit\n", name="Ann").finished()
    assert re.search("(?s)not 'ladder'.*Tournament 1: Connect 4 round robin", text)


async def test_the_next_match_of_a_pairing_is_named_and_no_result_is_told_twice(terminal, connect):
    ann, bob = terminal(name="Ann"), await connect("Bob")
    await ann.answers("Type a game", "t new connect4 best_of=3")
    await ann.sees("t enter 1")
    await bob.enter_tournament(1)
    await ann.answers("Bob enters", "t start")
    await ann.answers("Press Enter when", "")
    await bob.ready()
    await ann.sees("Connect 4, with")
    await bob.resign()
    await ann.sees(
        r"You win! Because Bob resigned.\n\+300 points, for 300 tonight.\n"
        r"Match 2 of 3 is next. You take match 1. You lead 1-0.\n"
    )
