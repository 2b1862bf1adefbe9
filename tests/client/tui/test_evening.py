"""The scoreboard, the podium and tournaments on the full screen."""

import pytest

from gamenight_client.session.screens import OpenScreens
from gamenight_client.tui.drawing.scoreboard import podium, scoreboard
from gamenight_client.tui.drawing.tournament import tournament
from gamenight_protocol.messages import Screens
from gamenight_protocol.screens import Ceremony, Rank, Ranking
from gamenight_server.core.screens.standings import RECORD
from tests.support.crowd import add_crowd, guests, resigned_match
from tests.support.hosting import ADMIN_KEY
from tests.support.party import Party
from tests.support.screens import playing


async def test_a_knock_out_from_the_lobby_to_the_podium(server, connect, wire):
    bob, host = await connect("Bob"), await wire()
    async with playing(server) as ann:
        await ann.sees("No points yet")
        await ann.press("down", "down", "t")
        await ann.sees("A tournament of Connect 4")
        await ann.press("enter")
        await ann.sees("Connect 4 knock-out", "You are in")
        assert "S start" not in ann.text
        await bob.enter_tournament(1)
        await server.advance(1)
        await ann.sees("2 entrants")
        await ann.press("s")
        await ann.sees("The final", "Ann v Bob")
        await ann.press("l")
        await ann.sees("forfeits your pairing")
        await ann.press("n", "enter")
        await bob.ready()
        await ann.sees("Your turn")
        await bob.resign()
        await ann.sees("You win!", "You beat Bob", "Enter go on")
        await server.advance(6)
        await ann.sees("★ Ann", "You win the tournament")
        await ann.press("escape")
        await ann.sees("Won by Ann", " 1 Ann", " 2 Bob")
        await host.do("admin", key=ADMIN_KEY, order="new-evening")
        await ann.sees("Ann wins the evening", "360 points")


async def test_a_passer_by_opens_a_tournament_and_watches_a_table(server, connect):
    bob, cy = await connect("Bob"), await connect("[bold]Cy")
    id = (await bob.create_tournament("connect4", "swiss")).tournament
    async with playing(server) as ann:
        await ann.sees("Connect 4 Swiss")
        await ann.press("up", "enter")
        await ann.sees("Enter take part")
        for each in (bob, cy):
            await each.enter_tournament(id)
        await bob.start_tournament(id)
        await server.advance(1)
        await ann.sees("Bob v [bold]Cy", "Buch")
        await ann.press("enter")
        await ann.sees("You are", "watching.")
        assert "J " not in ann.lines[-1]
        await ann.press("l")
        await ann.sees("Enter watch")


def sheet_of(party, screen):
    """As a visitor is sent it."""
    visitor, screens = party.server.enter("Visitor", bot=True, screens={}), OpenScreens()
    visitor.ask("open", screen=screen, tournament=party.id)
    for message in visitor.heard:
        if isinstance(message, Screens):
            screens.update(message)
    visitor.hang_up()
    return screens.sheet


def text_of(lines):
    return "\n".join(line.plain for line in lines)


@pytest.mark.parametrize("format", ["knockout", "round_robin", "swiss"])
def test_the_drawings_keep_to_their_space_and_use_it(format):
    party = Party("W" * 24, "张" * 12, *(f"Player {number}" for number in range(11)))
    party.start(format)
    party.play_round()
    shown = sheet_of(party, "tournament")
    rows = [Rank(row.name, row.place, row.points, (1, 0, 0)) for row in party.scoreboard().rows]
    board = Ranking(rows, RECORD)
    drawings = [
        (tournament, shown),
        (scoreboard, board),
        (podium, Ceremony("", "", board.rows[:4])),
    ]
    for draw, data in drawings:
        for columns, rows in [(12, 2), (25, 6), (47, 18), (78, 5), (120, 9), (200, 50)]:
            lines = draw(data, columns, rows)
            assert 0 < len(lines) <= rows, (draw, columns, rows)
            assert max(line.cell_length for line in lines) <= columns, (draw, columns, rows)
    wide = "".join(line.plain for line in tournament(shown, 200, 50))
    assert all(each.name in wide for each in shown.ranking.rows)
    assert "more" not in "".join(line.plain for line in scoreboard(board, 120, 5))


def test_a_knock_out_with_no_room_for_its_bracket_shows_who_plays_whom():
    party = Party(*(f"Player {number}" for number in range(8)))
    party.start("knockout")
    drawn = "".join(line.plain for line in tournament(sheet_of(party, "tournament"), 47, 8))
    assert all(" v ".join(each.players) in drawn for each in party.tournament.rounds[0])


@pytest.mark.parametrize("size", [(47, 18), (71, 14)])
def test_a_table_shows_its_tie_breaks_and_what_they_are_called(size):
    party = Party("Ann", "Bob", "Cy", "Dee")
    party.start("swiss")
    party.play_round()
    assert "Pts Buch   SB" in (drawn := text_of(tournament(sheet_of(party, "tournament"), *size)))
    assert "Buch: Buchholz" in drawn


@pytest.mark.parametrize(("format", "reason"), [("knockout", "on seeding"), ("swiss", "½-½ draw")])
def test_a_level_pairing_gives_the_reason_for_its_result(format, reason):
    party = Party("Ann", "Bob", "Cy", "Dee")
    party.start(format)
    while not party.tournament.rounds[0][0].decided:
        party.draw(*party.pairs()[0])
    assert reason in text_of(tournament(sheet_of(party, "tournament"), 71, 14))


@pytest.mark.parametrize("size", [(71, 16), (47, 18), (47, 5), (36, 8)])
def test_a_podium_has_room_for_eight_in_first_place(size):
    winners = [Rank(f"Player {number}", 1, 2) for number in range(8)]
    lines = podium(Ceremony("", "", winners), *size)
    assert len(lines) <= size[1]
    assert all(each.name in text_of(lines) for each in winners)


async def test_long_standings_are_turned_page_by_page(server):
    add_crowd(server, guests(257))
    async with playing(server) as ann:
        await ann.sees("and over")
        await ann.press("s")
        await ann.sees("→ next page", "↓ more")
        await ann.press("right")
        await ann.sees("Guest 21", "← previous page")


async def test_a_guest_goes_from_their_page_to_a_replay_and_back(server, connect):
    async with playing(server) as ann:
        await ann.sees("M my page")
        await resigned_match(await connect("Bob"), await connect("Cy"))
        await ann.press("m")
        await ann.sees("No matches yet")
        await ann.press("2")
        await ann.sees("Season 1", "Bob")
        await ann.press("enter")
        await ann.sees("Head to head", "Won")
        await ann.press("enter")
        await ann.sees("Step 0 of 1")
        await ann.press("right")
        await ann.sees("Step 1 of 1", "because Cy resigned")
        await ann.press("escape")
        await ann.click("Connect 4   ")
        await ann.sees("Ratings in Connect 4", "?")
        await ann.press("q")
        await ann.until(lambda: ann.app.model.sheet is None)
