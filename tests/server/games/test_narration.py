"""The words that the server puts in a guest's scene."""

import pytest

from gamenight_protocol.records import Move
from gamenight_server.core.match.commentary import Commentary
from gamenight_server.core.match.match import Match
from gamenight_server.games import Seed
from gamenight_server.games.game2048 import rules as game2048
from gamenight_server.games.simple21 import rules as simple21
from tests.support.scenes import RULES, Table


@pytest.mark.parametrize(
    ("hidden", "headline"),
    [
        ((10, 8, 7), "Ann wins with 20, the closest to 21 without going over."),
        ((8, 8, 7), "Nobody wins: Ann and Bob tie with 18."),
        ((12, 12, 12), "Nobody wins: everyone is over 21."),
    ],
)
def test_simple_21_says_who_won_and_why(hidden, headline):
    over = simple21.State(Seed(bytes(32)), hidden, ((10,),) * 3, (True,) * 3, None)
    assert Table("simple21", 3, state=over).now.scene.headline == headline


def alone_with(*rows):
    player = game2048.Player(rows, max(map(max, rows)))
    return Table("2048", 1, state=game2048.State(Seed(bytes(32)), False, None, (player,)))


def test_2048_congratulates_once_and_plays_on():
    table = alone_with((1024, 1024, 0), (0, 0, 0), (0, 0, 0))
    before, made = table.now, table.play({"move": "left"}).now
    assert "Congratulations" in made.news_since(before)[-1]
    assert "Congratulations" in made.scene.hint
    assert "Congratulations" not in table.play({"move": "down"}).now.news_since(made)[-1]


def test_2048_says_when_only_a_merge_is_left():
    full = alone_with((2, 2, 4), (4, 8, 16), (8, 16, 32)).now
    assert full.scene.status[-1] == full.scene.hint == "The board is full, but a merge is left."


@pytest.mark.parametrize("game", RULES)
def test_a_called_off_match_has_no_winner(game):
    table = Table(game, max(2, RULES[game].spec.min_seats))
    table.match.call_off("The game's code failed.")
    headline = "The match was called off, and counts for nobody: The game's code failed."
    assert (table.now.scene.headline, table.now.banner.title) == (headline, "Called off")
    assert not table.now.scene.summary


@pytest.mark.parametrize(("game", "seats"), [("connect4", 2), ("2048", 1), ("tictactoe", 2)])
def test_the_reason_for_a_withdrawal_is_named_once(game, seats):
    table = Table(game, seats)
    before = table.now
    table.match.play(Move(0, withdrew="timeout"))
    told = {*table.now.news_since(before), *table.now.scene.summary, table.now.scene.headline}
    assert " ".join(told).count("Ann ran out of time") == 1
    assert "withdr" not in " ".join(told)


def test_a_match_that_was_called_off_during_its_deal_has_an_empty_table():
    table = Table("simple21")
    table.match = Match(RULES["simple21"], table.match.setup)
    table.commentary = Commentary(table.match)
    table.match.call_off("Broken.")
    assert table.now.state.result.aborted
    assert list(table.now.scene.status) == table.now.news_since(None) == []
