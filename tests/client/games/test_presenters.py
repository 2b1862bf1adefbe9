"""Presenters, fed by the real rules."""

import random

import msgspec
import pytest

from gamenight_client.games import IllegalMove, NotAMove, presenter_for
from gamenight_client.games.generic import Generic
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Result
from gamenight_server.catalog import BUILT_IN
from gamenight_server.games import Seed, blackjack, game2048, simple21

RULES = {game.name: game.rules for game in BUILT_IN}
NAMES = ["Ann", "Bob", "Cy"]


def on_the_wire(value):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value))


def shown(game, position, seats=2, seat=0, **fields):
    rules = RULES[game]
    view, to_act = rules.view(position, seat), rules.to_act(position)
    verdict = None if to_act else rules.result(position)
    result = verdict and Result(verdict.outcomes, verdict.scores, b"", [])
    legal = rules.legal_actions(view) if seat in to_act else []
    state = State(
        1, NAMES[:seats], seat, on_the_wire(view), to_act, 0, on_the_wire(legal), 9, result
    )
    return msgspec.structs.replace(state, **fields)


def start(game, seats=2, seed=0, **options):
    rules = RULES[game]
    return rules.start(rules.spec.read_options(options), seats, Seed(bytes([seed]) * 32), 0)


def after(game, position, *actions):
    rules = RULES[game]
    for action in actions:
        position = rules.apply(position, rules.to_act(position)[0], rules.spec.read_action(action))
    return position


def connect4(columns):
    return after("connect4", start("connect4"), *({"column": int(c) - 1} for c in columns))


@pytest.mark.parametrize("generic", [False, True])
@pytest.mark.parametrize("game", RULES)
def test_every_state_of_a_match_can_be_told_drawn_and_answered(game, generic):
    presenter, rules = Generic() if generic else presenter_for(game), RULES[game]
    for seed in range(5):
        position = start(game, seed=seed, **({"size": 3} if game == "2048" else {}))
        while to_act := rules.to_act(position):
            state = shown(game, position, seat=to_act[0])
            moves = presenter.moves(state)
            assert [move.action for move in moves] == state.legal
            assert [presenter.parse(state, move.words[0]) for move in moves] == state.legal
            keys = [key for move in moves for key in move.keys]
            assert len(keys) == len(set(keys))
            position = after(game, position, random.Random(repr(state)).choice(state.legal))
            assert presenter.narrate(state, shown(game, position, seat=to_act[0]))
            for viewer in (0, None):
                seen = shown(game, position, seat=viewer)
                assert presenter.status(seen)
                assert presenter.picture(seen, unicode=False).plain.isascii()
        assert presenter.result(shown(game, position))[-1].endswith(".")


@pytest.mark.parametrize(
    ("typed", "move"), [("t", "take"), (" Take ", "take"), ("HIT", "take"), ("pa", "pass")]
)
def test_case_spaces_and_abbreviations_are_forgiven(typed, move):
    state = shown("simple21", start("simple21"))
    assert presenter_for("simple21").parse(state, typed) == {"move": move}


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
    assert presenter_for("simple21").headline(shown("simple21", over, 3)) == headline


def test_enter_takes_the_best_count_of_aces():
    dealt = blackjack.deal(["AS", "AH", "9C", "9D"], 1, RULES["blackjack"].spec.options())
    state = shown("blackjack", after("blackjack", dealt, {"move": "stand"}), 1)
    presenter = presenter_for("blackjack")
    assert "[1, for 12]" in presenter.question(state)
    assert [presenter.parse(state, typed)["high"] for typed in ("", "none", "all")] == [1, 0, 2]


def test_the_dealers_hidden_card_is_drawn_as_a_back():
    dealt = blackjack.deal(["TS", "AH", "9C", "KD"], 1, RULES["blackjack"].spec.options())
    picture = presenter_for("blackjack").picture(shown("blackjack", dealt, 1), unicode=False)
    assert picture.plain.splitlines()[2:4] == ["|9  | |###|", "|  C| |###|"]


@pytest.mark.parametrize("typed", ["4", "6 4", "6,4", "(6, 4)", "r6c4", "col 4 row 6", "４"])
def test_a_chip_is_placed_by_column_or_by_row_and_column(typed):
    assert presenter_for("connect4").parse(shown("connect4", connect4("")), typed) == {"column": 3}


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
        presenter_for("connect4").parse(shown("connect4", connect4("111111")), typed)


def test_chips_and_the_winning_line_need_no_colour():
    state = shown("connect4", connect4("1122334"))
    rows = presenter_for("connect4").picture(state, unicode=False).plain.splitlines()
    assert rows[5:7] == ["5 | B  B  B  .  .  .  . |", "6 |[R][R][R][R] .  .  . |"]
    assert presenter_for("connect4").headline(state) == "Ann (red) wins with 4 chips in row 6."


def alone_with(*rows):
    player = game2048.Player(rows, max(map(max, rows)))
    return game2048.State(Seed(bytes(32)), False, None, (player,))


def test_2048_congratulates_once_and_plays_on():
    presenter = presenter_for("2048")
    positions = [alone_with((1024, 1024, 0), (0, 0, 0), (0, 0, 0))]
    for move in ("left", "down"):
        positions.append(after("2048", positions[-1], {"move": move}))
    before, made, later = (shown("2048", position, 1) for position in positions)
    assert "Congratulations" in presenter.narrate(before, made)[-1]
    assert "Congratulations" not in presenter.narrate(made, later)[-1]


def test_2048_says_when_only_a_merge_is_left():
    state = shown("2048", alone_with((2, 2, 4), (4, 8, 16), (8, 16, 32)), 1)
    assert presenter_for("2048").status(state)[-1] == "The board is full, but a merge is left."
    with pytest.raises(IllegalMove, match="Nothing can slide up"):
        presenter_for("2048").parse(state, "w")


@pytest.mark.parametrize("game", RULES)
def test_a_called_off_match_has_no_winner(game):
    result = Result(["draw", "draw"], [0, 0], b"", [], aborted="The game's code failed.")
    state = shown(game, start(game), result=result)
    assert presenter_for(game).result(state) == [
        "The match was called off, and counts for nobody: The game's code failed."
    ]
    assert not presenter_for(game).own_outcome(state)


def test_the_result_says_who_withdrew():
    position = RULES["connect4"].withdraw(connect4("4"), 1)
    state = shown("connect4", position, withdrawn=[Withdrawal(1, "timeout")])
    assert presenter_for("connect4").result(state)[0] == "Bob ran out of time."


def test_a_plug_ins_view_cannot_control_the_terminal():
    view, legal = {"\x1b[2Jpile": ["\x1b[H", {"a": None}]}, [{"say": "\x1b[2J"}]
    state = State(1, NAMES, 0, view, [0], 0, legal, None, None)
    presenter = presenter_for("unheard-of")
    assert "\x1b" not in "".join([*presenter.status(state), presenter.question(state)])


def test_2048_tells_no_move_when_the_screen_passes_to_another_player():
    dealt = start("2048")
    moved = after("2048", dealt, shown("2048", dealt).legal[0])
    narrate = presenter_for("2048").narrate
    assert "appears in row" in narrate(shown("2048", dealt), shown("2048", moved))[0]
    assert narrate(shown("2048", moved, seat=1), shown("2048", moved, seat=0)) == []
