"""What a scene says, fed by the real rules."""

import random

import pytest
from msgspec.structs import replace

from gamenight_client.scenes.moves import Moves
from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import Position
from gamenight_client.scenes.typed_moves import question, read_move
from gamenight_protocol.messages import State
from gamenight_protocol.screens import Banner
from gamenight_server.games.blackjack import rules as blackjack
from gamenight_server.games.rules import defines
from tests.support.scenes import NAMES, RULES, Table, connect4


def typeable(scene):
    """What could be typed for each move, from the scene alone."""
    moves = Moves(scene)
    yield from (choice.words[0] for choice in moves.possible)
    yield from (str(s.column + 1) if moves.drop_columns else s.name for s in moves.spots)
    for form in moves.forms:
        yield from (" ".join(map(str, [c.label, *c.fields.values()])) for c in form.choices)


WITHOUT_DEADLINES = [game for game, rules in RULES.items() if not defines(rules, "deadline")]
"""Each front end's `test_party_games` and `test_card_games` play the others."""


@pytest.mark.parametrize("game", WITHOUT_DEADLINES)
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
                assert seen.scene.status
                assert picture(seen.scene, unicode=False).plain.isascii()
        assert table.seen_by(0).scene.headline.endswith(".")


@pytest.mark.parametrize("game", ["simple21", "blackjack", "connect4", "tictactoe", "liars-dice"])
def test_whoever_comes_back_is_told_what_they_missed_and_nothing_twice(game):
    table = Table(game, seed=1)
    first = last = table.seen_by(None)
    one_by_one = []
    missed = 2 if game == "connect4" else 4  # Then Connect 4 waits for whoever is away.
    while table.match.to_act and len(table.match.moves) < missed:
        table.play(table.now.state.legal[{"blackjack": -1, "liars-dice": 1}.get(game, 0)])
        one_by_one += table.seen_by(None).news_since(last)
        last = table.seen_by(None)
    assert len(one_by_one) >= min(missed, 3)
    assert last.news_since(first) == one_by_one
    assert table.seen_by(None).news_since(last) == []


def test_the_dealers_hidden_card_is_drawn_as_a_back():
    dealt = blackjack.deal(["TS", "AH", "9C", "KD"], 1, RULES["blackjack"].spec.options())
    drawn = picture(Table("blackjack", 1, state=dealt).now.scene, unicode=False)
    assert drawn.plain.splitlines()[2:4] == ["|9  | |###|", "|  C| |###|"]


def test_chips_and_the_winning_line_need_no_colour():
    won = connect4("1122334").now
    rows = picture(won.scene, unicode=False).plain.splitlines()
    assert rows[5:7] == ["5 | B  B  B  .  .  .  . |", "6 |[R][R][R][R] .  .  . |"]
    assert won.scene.headline == "Ann (red) wins with 4 chips in row 6."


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
        assert len([line for line in watched.scene.status if "highest tile" in line]) == 3
        table.play(table.now.state.legal[0])
    assert picture(table.seen_by(None).scene).plain.count("┌") == 3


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
def test_no_scene_or_view_can_control_the_terminal(scene):
    view, legal = {f"{ESCAPE}pile": [ESCAPE, {"a": None}]}, [{"say": ESCAPE}]
    banner = Banner("turn", ESCAPE)
    seen = Position(State(1, NAMES, 0, view, [0], 0, legal, None, None, (), scene, banner))
    shown = [
        seen.banner.title,
        *seen.scene.status,
        *seen.news_since(None),
        seen.scene.hint,
        picture(seen.scene).plain,
    ]
    assert "\x1b" not in "".join(shown)
    assert "[bold]" in "".join(shown) or scene is not HOSTILE


def test_a_scene_from_a_newer_server_is_said_once_to_need_an_upgrade():
    state = replace(Table("simple21").now.state, scene={"table": [{"node": "hologram"}]})
    first, second = Position(state), Position(state)
    assert "Upgrade gamenight" in "".join(first.news_since(None))
    assert second.news_since(first) == []
