"""Moves of several picks, and amounts, as they are typed."""

import pytest
from msgspec.structs import replace

from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.refusals import GuessedMove, IllegalMove, NotAMove, UnfinishedMove
from gamenight_client.scenes.typed_forms import BadInput
from gamenight_client.scenes.typed_moves import read_move
from gamenight_server.games import (
    Cards,
    Choice,
    Form,
    Group,
    NumberInput,
    PickInput,
    Scene,
    card_picture,
)
from gamenight_server.games.checked_scene import checked
from tests.support.rules import example, start
from tests.support.scenes import Table

CHESS = example("chess_game")
HAND = [replace(card_picture(card), value=card) for card in ("TH", "8S", "JS", "AS")]
PASSING = Scene([Cards(HAND, fan=True)], form=Form("Pass left", [PickInput("cards", "Cards", 3)]))
PRESETS = {"Half pot": 60, "Pot": 120, "All in": 2000}
RAISE = Form("Raise", [NumberInput("to", "Raise to", 40, 2000, PRESETS)])
BETTING = checked(Scene(choices=[Choice("call", "Call 20")], form=RAISE), ["call"])
# White can promote on g8, and take on c3 with the pawn or the bishop. The pawn on e4 has one move.
STUDY = "k7/6P1/8/8/4P3/2n5/1P1B4/4K2R w K - 0 1"


@pytest.fixture(scope="module")
def board():
    return Table(CHESS, state=replace(start(CHESS, 2), fens=(STUDY,))).now.scene


@pytest.mark.parametrize(
    "typed", ["as js 8s", "pass A♠, J♠, 8♠", "pass left AS JS and 8S", "ace of spades js 8s"]
)
def test_three_cards_are_passed_on_one_line(typed):
    assert read_move(PASSING, typed) == {"cards": ["AS", "JS", "8S"]}


@pytest.mark.parametrize(
    ("typed", "error", "advice"),
    [
        ("as th", UnfinishedMove, "Picked: the ace of spades and the 10 of hearts. Which 1 more"),
        ("as as js", IllegalMove, "the ace of spades twice"),
        ("2c as js", IllegalMove, "cannot pick 2c. Choose from 10h 8s js as"),
        ("as js 8s 10h", IllegalMove, "Pick 3, not 4"),
        ("ask", NotAMove, "as in 8s js as"),
        ("say it was as bad as that", NotAMove, "is not a move"),
    ],
)
def test_a_wrong_selection_is_explained(typed, error, advice):
    with pytest.raises(error, match=advice):
        read_move(PASSING, typed)


@pytest.mark.parametrize(
    ("typed", "chips"),
    [("250", 250), ("r 250", 250), ("Raise to 1,500", 1500), ("bet pot", 120), ("all-in", 2000)],
)
def test_a_bet_is_a_number_or_a_preset_with_or_without_its_verb(typed, chips):
    assert read_move(BETTING, typed) == {"to": chips}


@pytest.mark.parametrize(
    ("typed", "error"),
    [("2", BadInput), ("25o", BadInput), ("raise", UnfinishedMove), ("look", NotAMove)],
)
def test_what_is_no_bet_neither_bets_nor_calls(typed, error):
    with pytest.raises(error):
        read_move(BETTING, typed)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        *(
            (typed, "e4e5")
            for typed in ("e4e5", "E4 E5", "e4-e5", "m e4 e5", "move from e4 to e5", "e5")
        ),
        *((typed, "g7g8n") for typed in ("g7g8n", "g7 g8 knight", "g8=N")),
        ("Bxc3", "d2c3"),
        ("o-o", "e1g1"),
    ],
)
def test_a_piece_is_moved_by_its_cells_or_by_the_games_own_words(board, typed, move):
    assert read_move(board, typed) == {"move": move}


@pytest.mark.parametrize(
    ("typed", "error", "advice"),
    [
        ("e4", GuessedMove, "Do you mean e4 e5"),
        ("b2", UnfinishedMove, "From b2 to where"),
        ("g7g8", UnfinishedMove, "Which piece: queen, rook, bishop or knight"),
        ("e4e6", IllegalMove, "cannot move from e4 to e6. Choose e5"),
        ("bxc3", NotAMove, "from where to where"),
    ],
)
def test_half_a_move_on_a_board_is_never_played(board, typed, error, advice):
    with pytest.raises(error, match=advice):
        read_move(board, typed)


def test_a_trick_is_told_on_one_line():
    trick = [Group(name, [Cards([card])]) for name, card in zip(("Ann", "Bob"), HAND, strict=False)]
    assert picture(Scene(trick)).plain == "Ann: 10♥   Bob: 8♠"


def test_black_has_the_board_from_its_own_side_also_in_ascii():
    lines = picture(Table(CHESS).seen_by(1).scene, unicode=False).plain.splitlines()
    assert ["".join(lines[n].split()) for n in (0, 1, 8)] == [
        "hgfedcba",
        "1|RNBKQBNR|",
        "8|rnbkqbnr|",
    ]


@pytest.mark.parametrize(("fan", "mark"), [(True, "10♥  [8♠]"), (False, "│* ♠│")])
def test_a_card_that_the_game_has_marked_shows_it_without_colour(fan, mark):
    assert (
        mark in picture(Scene([Cards([HAND[0], replace(HAND[1], emphasis="last")], fan=fan)])).plain
    )
