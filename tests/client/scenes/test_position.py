"""What a scene says, fed by the real rules."""

import random

import pytest
from msgspec.structs import replace

from gamenight_client.scenes.moves import Moves
from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import Position
from gamenight_client.scenes.typed_moves import question, read_move
from gamenight_protocol.messages import State
from gamenight_protocol.records import Move
from gamenight_server.core.match.match import Match
from gamenight_server.games import Seed
from gamenight_server.games.blackjack import rules as blackjack
from gamenight_server.games.game2048 import rules as game2048
from gamenight_server.games.simple21 import rules as simple21
from tests.support.scenes import NAMES, RULES, Table, connect4


def typeable(scene):
    """What could be typed for each move, from the scene alone."""
    moves = Moves(scene)
    yield from (choice.words[0] for choice in moves.possible)
    yield from (str(s.column + 1) if moves.drop_columns else s.name for s in moves.spots)
    for form in moves.forms:
        yield from (" ".join(map(str, [c.label, *c.fields.values()])) for c in form.choices)


@pytest.mark.parametrize("game", RULES)
def test_every_state_of_a_match_can_be_told_drawn_and_answered(game):
    options = {"2048": {"size": 3, "move_limit": 20}, "liars-dice": {"dice": 2}}.get(game, {})
    for seed in range(3):
        table, luck = Table(game, seed=seed, **options), random.Random(seed)
        while table.match.to_act:
            seat = table.match.to_act[0]
            before = table.seen_by(seat)
            typed = [read_move(before.scene, words) for words in typeable(before.scene)]
            assert sorted(typed, key=repr) == sorted(before.state.legal, key=repr)
            assert question(before.scene)
            table.play(luck.choice(typed))
            assert table.seen_by(seat).news_since(before)
            for viewer in (0, None):
                seen = table.seen_by(viewer)
                assert seen.status()
                assert picture(seen.scene, unicode=False).plain.isascii()
        assert table.seen_by(0).headline().endswith(".")


@pytest.mark.parametrize("game", ["simple21", "blackjack", "connect4", "tictactoe", "liars-dice"])
def test_whoever_comes_back_is_told_what_they_missed_and_nothing_twice(game):
    table = Table(game, seed=1)
    first = last = table.seen_by(None)
    one_by_one = []
    while table.match.to_act and len(table.match.moves) < 4:
        table.play(table.now.state.legal[{"blackjack": -1, "liars-dice": 1}.get(game, 0)])
        one_by_one += table.seen_by(None).news_since(last)
        last = table.seen_by(None)
    assert len(one_by_one) > 2
    assert last.news_since(first) == one_by_one
    assert table.seen_by(None).news_since(last) == []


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
    assert Table("simple21", 3, state=over).now.headline() == headline


def test_the_dealers_hidden_card_is_drawn_as_a_back():
    dealt = blackjack.deal(["TS", "AH", "9C", "KD"], 1, RULES["blackjack"].spec.options())
    drawn = picture(Table("blackjack", 1, state=dealt).now.scene, unicode=False)
    assert drawn.plain.splitlines()[2:4] == ["|9  | |###|", "|  C| |###|"]


def test_chips_and_the_winning_line_need_no_colour():
    won = connect4("1122334").now
    rows = picture(won.scene, unicode=False).plain.splitlines()
    assert rows[5:7] == ["5 | B  B  B  .  .  .  . |", "6 |[R][R][R][R] .  .  . |"]
    assert won.headline() == "Ann (red) wins with 4 chips in row 6."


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
    assert full.status()[-1] == full.scene.hint == "The board is full, but a merge is left."


def test_2048_tells_a_slide_only_to_who_made_it_and_only_where_there_may_be_no_picture():
    table = Table("2048")
    before = table.now
    table.play(before.state.legal[0])
    assert "appears in row" in table.seen_by(0).news_since(before)[0]
    assert table.seen_by(0).news_since(before, minor=False) == []
    assert table.seen_by(0).news_since(table.seen_by(1)) == []


def test_those_who_watch_a_race_see_scores_and_then_every_board():
    table = Table("2048", 3, move_limit=1)
    while table.match.to_act:
        watched = table.seen_by(None)
        assert not picture(watched.scene)
        assert len([line for line in watched.status() if "highest tile" in line]) == 3
        table.play(table.now.state.legal[0])
    assert picture(table.seen_by(None).scene).plain.count("┌") == 3


@pytest.mark.parametrize("game", RULES)
def test_a_called_off_match_has_no_winner(game):
    table = Table(game)
    table.match.call_off("The game's code failed.")
    headline = "The match was called off, and counts for nobody: The game's code failed."
    assert (table.now.headline(), table.now.summary(), table.now.own_outcome()) == (
        headline,
        [],
        "",
    )


@pytest.mark.parametrize(("game", "seats"), [("connect4", 2), ("2048", 1), ("tictactoe", 2)])
def test_the_reason_for_a_withdrawal_is_named_once(game, seats):
    table = Table(game, seats)
    before = table.now
    table.match.play(Move(0, withdrew="timeout"))
    told = {*table.now.news_since(before), *table.now.summary(), table.now.headline()}
    assert " ".join(told).count("Ann ran out of time") == 1
    assert "withdr" not in " ".join(told)


ESCAPE = "\x1b[2J[bold]"
HOSTILE = {
    "table": [
        {"node": "grid", "rows": [[{"text": ESCAPE}]]},
        {
            "node": "group",
            "title": ESCAPE,
            "nodes": [{"node": "cards", "cards": [{"rank": ESCAPE}]}],
        },
    ],
    "news": [{"number": 1, "text": ESCAPE}],
    "choices": [{"action": {"say": ESCAPE}, "label": ESCAPE}],
}


@pytest.mark.parametrize("scene", [HOSTILE, None, {"table": [{"node": "hologram"}]}, "nonsense"])
def test_no_scene_or_view_can_control_the_terminal_or_keep_a_move_from_being_made(scene):
    view, legal = {f"{ESCAPE}pile": [ESCAPE, {"a": None}]}, [{"say": ESCAPE}]
    seen = Position(State(1, NAMES, 0, view, [0], 0, legal, None, None, scene=scene))
    shown = [
        *seen.status(),
        *seen.news_since(None),
        question(seen.scene),
        picture(seen.scene).plain,
    ]
    assert "\x1b" not in "".join(shown)
    assert "[bold]" in "".join(shown) or scene is not HOSTILE
    assert [read_move(seen.scene, words) for words in typeable(seen.scene)] == legal


def test_a_scene_from_a_newer_server_is_said_once_to_need_an_upgrade():
    state = replace(Table("simple21").now.state, scene={"table": [{"node": "hologram"}]})
    first, second = Position(state), Position(state)
    assert "Upgrade gamenight" in "".join(first.news_since(None))
    assert second.news_since(first) == second.status() == []


def test_a_match_that_was_called_off_during_its_deal_has_an_empty_table():
    table = Table("simple21")
    table.match = Match(RULES["simple21"], table.match.setup)
    table.match.call_off("Broken.")
    assert table.now.state.result.aborted
    assert table.now.status() == table.now.news_since(None) == []
