"""The scoreboard, the podium and tournaments on the full screen."""

import pytest

from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.scoreboard import podium, scoreboard
from gamenight_client.tui.drawing.tournament import tournament
from tests.support.crowd import add_crowd, guests
from tests.support.hosting import ADMIN_KEY
from tests.support.party import Party
from tests.support.screens import playing


async def test_a_knock_out_from_the_lobby_to_the_podium(server, connect, wire):
    bob, host = await connect("Bob"), await wire()
    async with playing(server) as ann:
        await ann.sees("No points yet")
        await ann.press("down", "down", "t", "enter")
        await ann.sees("Connect 4 knock-out", "You are in")
        await ann.press("s")
        await ann.sees("needs two entrants")
        await bob.enter_tournament(1)
        await ann.sees("2 entrants")
        await ann.press("s")
        await ann.sees("The final, best of 1", "Ann v Bob")
        await ann.press("l")
        await ann.sees("forfeits your pairing")
        await ann.press("n", "enter")
        await bob.ready()
        await ann.sees("Your turn")
        await bob.resign()
        await ann.sees("Ann beats Bob. Enter goes on.")
        await server.advance(6)
        await ann.sees("★ Ann", "You are in place 1")
        await ann.press("escape")
        await ann.sees("won by Ann", " 1 Ann", " 2 Bob")
        await host.do("admin", key=ADMIN_KEY, order="new-evening")
        await ann.sees("Ann wins the evening", "2 points")


async def test_a_passer_by_opens_a_tournament_and_watches_a_table(server, connect):
    bob, cy = await connect("Bob"), await connect("[bold]Cy")
    id = (await bob.create_tournament("connect4", "swiss")).tournament
    async with playing(server) as ann:
        await ann.sees("Connect 4 Swiss")
        await ann.press("up", "enter")
        await ann.sees("Press Enter to take part")
        for each in (bob, cy):
            await each.enter_tournament(id)
        await bob.start_tournament(id)
        await ann.sees("Bob v [bold]Cy", "Buch")
        await ann.press("enter")
        await ann.sees("You are watching")
        assert "J " not in ann.lines[-1]
        await ann.press("l")
        await ann.sees("Enter watches a table")


@pytest.mark.parametrize("format", ["knockout", "round_robin", "swiss"])
def test_the_drawings_keep_to_their_space_and_use_it(format):
    party = Party("W" * 24, "张" * 12, *(f"Player {number}" for number in range(11)))
    party.start(format)
    party.play_round()
    shown, board = party.tournament, party.scoreboard()
    drawings = [(tournament, shown), (scoreboard, board), (podium, board.rows[:4])]
    for draw, data in drawings:
        for columns, rows in [(12, 2), (25, 6), (47, 18), (78, 5), (120, 9), (200, 50)]:
            lines = draw(data, columns, rows)
            assert 0 < len(lines) <= rows, (draw, columns, rows)
            assert max(line.cell_length for line in lines) <= columns, (draw, columns, rows)
    wide = "".join(line.plain for line in tournament(shown, 200, 50))
    assert all(each.name in wide for each in shown.standings)
    assert "more" not in "".join(line.plain for line in scoreboard(board, 120, 5))


def test_a_knock_out_with_no_room_for_its_bracket_shows_who_plays_whom():
    party = Party(*(f"Player {number}" for number in range(8)))
    party.start("knockout")
    drawn = "".join(line.plain for line in tournament(party.tournament, 47, 8))
    assert all(" v ".join(each.players) in drawn for each in party.tournament.rounds[0])


async def test_lists_that_are_cut_end_by_saying_that_there_are_more(server, connect):
    add_crowd(server, guests(257))
    ann = await connect("Ann")
    board, standings = await ann.scoreboard(), await ann.standings()
    assert "and over 253 more" in scoreboard(board, 30, 5)[-1].plain
    assert "and more" in scoreboard(board, 30, 258)[-1].plain
    assert "There are more" in lists.standings(standings, {}, 80)[-1].plain
