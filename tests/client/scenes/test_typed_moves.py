import pytest

from gamenight_client.scenes.refusals import IllegalMove, NotAMove, UnfinishedMove
from gamenight_client.scenes.typed_moves import (
    how_to_move,
    read_move,
    split,
    usual_answer,
)
from gamenight_server.games import Card, Cards, Scene, Seed
from gamenight_server.games.blackjack import rules as blackjack
from gamenight_server.games.checked_scene import checked
from gamenight_server.games.game2048 import rules as game2048
from tests.support.scenes import RULES, Table, connect4


@pytest.mark.parametrize(
    ("typed", "move"), [("t", "take"), (" Take ", "take"), ("HIT!", "take"), ("pa", "pass")]
)
def test_case_spaces_and_abbreviations_are_forgiven(typed, move):
    assert read_move(Table("simple21").now.scene, typed) == {"move": move}


def test_enter_takes_the_best_count_of_aces():
    dealt = blackjack.deal(["AS", "AH", "9C", "9D"], 1, RULES["blackjack"].spec.options())
    scene = Table("blackjack", 1, state=dealt).play({"move": "stand"}).now.scene
    assert usual_answer(scene) == "[1, for 12]"
    assert [read_move(scene, typed)["high"] for typed in ("", "none", "all")] == [1, 0, 2]


@pytest.mark.parametrize("typed", ["4", "6 4", "6,4", "(6, 4)", "r6c4", "col 4 row 6", "４", "4."])
def test_a_chip_is_placed_by_column_or_by_row_and_column(typed):
    assert read_move(connect4("").now.scene, typed) == {"column": 3}


@pytest.mark.parametrize(
    ("typed", "error", "advice"),
    [
        ("1", IllegalMove, "Column 1 is full"),
        ("8", IllegalMove, "no column 8"),
        ("1 2", IllegalMove, "would land in row 6"),
        ("9" * 5000, NotAMove, "Type a column"),
        ("", NotAMove, "Type a column"),
    ],
    ids=["full", "outside", "floating", "huge", "empty"],
)
def test_a_chip_that_cannot_go_there_is_explained(typed, error, advice):
    with pytest.raises(error, match=advice):
        read_move(connect4("111111").now.scene, typed)


@pytest.mark.parametrize("typed", ["c2", "C 2", "2c", "2 3", "row 2 column 3", "6"])
def test_a_cell_is_picked_by_its_coordinates_or_its_key(typed):
    assert read_move(Table("tictactoe").now.scene, typed) == {"square": 5}


@pytest.mark.parametrize(
    ("typed", "advice"), [("a1", "cannot play at a1. Choose b1, "), ("d1", "from a1 to c3")]
)
def test_a_cell_that_cannot_be_played_is_explained(typed, advice):
    with pytest.raises(IllegalMove, match=advice):
        read_move(Table("tictactoe").play({"square": 0}).now.scene, typed)


@pytest.fixture(scope="module")
def bidding():
    """Fifteen dice, and a bid of two fours to beat."""
    return Table("liars-dice", 3).play({"move": "bid", "count": 2, "face": 4}).now.scene


@pytest.mark.parametrize("typed", ["14 3", "bid 14 3", "b 14, 3", "Bid count 14 face 3"])
def test_any_of_many_moves_is_typed_by_its_fields(bidding, typed):
    assert read_move(bidding, typed) == {"move": "bid", "count": 14, "face": 3}


@pytest.mark.parametrize(
    ("typed", "error", "advice"),
    [
        ("bid", UnfinishedMove, "Which count, 2 to 15"),
        ("14", UnfinishedMove, "Which face, 1 to 6"),
        ("2 3", IllegalMove, "face must be 5 or 6, not 3"),
        ("1 6", IllegalMove, "count must be 2 to 15, not 1"),
        ("3 3 3", NotAMove, "as in bid 2 5, or call"),
        ("look", NotAMove, "is not a move"),
    ],
)
def test_half_a_move_is_never_played(bidding, typed, error, advice):
    with pytest.raises(error, match=advice):
        read_move(bidding, typed)


def test_a_card_is_picked_by_its_short_name_or_its_long_one():
    hand = [Card("7", "hearts", action="a"), Card("2", "clubs"), Card("Q", "spades", action="b")]
    scene = checked(Scene([Cards(hand)]), ["a", "b"])
    assert how_to_move(scene) == "Type a card: 7h or qs."
    assert [read_move(scene, typed) for typed in ("QS", "q♠", "7 of Hearts")] == ["b", "b", "a"]


def test_a_line_may_hold_several_slides_and_one_that_changes_nothing_is_refused():
    player = game2048.Player(((2, 2, 4), (4, 8, 16), (8, 16, 32)), 32)
    state = game2048.State(Seed(bytes(32)), False, None, (player,))
    scene = Table("2048", 1, state=state).now.scene
    assert split(scene, "wa down\x1b[C") == ["w", "a", "down", "right"]
    assert split(scene, "say was") == ["say was"]
    with pytest.raises(IllegalMove, match="Nothing can slide up"):
        read_move(scene, "w")
