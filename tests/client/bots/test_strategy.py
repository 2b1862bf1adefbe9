import sys

import pytest

from gamenight_client import GamenightError, State
from gamenight_client.bots.strategy import Strategy, StrategyFailed

TAKE, PASS = {"move": "take"}, {"move": "pass"}


def state():
    return State(7, ["Ann", "Bob"], 0, {"hand": [10, 4]}, [0], 0, [TAKE, PASS], None, None)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def load(source, encoding="utf-8"):
        file = tmp_path / "mine.py"
        file.write_bytes(source.encode(encoding))
        return Strategy.load(file)

    return load


@pytest.mark.parametrize(
    "source",
    [
        "def other(s): return s.legal[0]\ndef choose(s): return s.legal[1]",
        "from os.path import join\ndef _other(s): pass\ndef play(s): return {'move': 'pass'}",
        "from gamenight_protocol.games.simple21 import PASS\nchoose = lambda s: PASS",
        "def choose(s): return s.legal.pop()",
        "\ufeffdef choose(s):\r\n    return s.legal[1]\r\n",
        "def choose(s): return s.legal[1]\nif __name__ == '__main__': raise SystemExit",
    ],
)
def test_the_function_is_found_and_its_move_is_made(load, source):
    given = state()
    assert load(source).choose(given) == PASS
    assert given == state()


def test_a_strategy_can_import_its_neighbours(load, tmp_path):
    (tmp_path / "my_opening_book.py").write_text("BEST = 1")
    source = "from my_opening_book import BEST\ndef choose(s): return s.legal[BEST]"
    assert load(source).choose(state()) == PASS


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "has no function"),
        ("def a(s): pass\ndef b(s): pass", r"several functions \(a, b\)"),
        ("def choose(view, legal): pass", "must take one argument"),
        ("async def choose(s): pass", "must not be `async`"),
        ("\ndef choose(s) pass", r"(?s)line 2.*SyntaxError"),
        ("import no_such_module", r"(?s)line 1.*No module named"),
        ("raise SystemExit(0)", "cannot be loaded"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(load, source, cause):
    with pytest.raises(GamenightError, match=cause):
        load(source)


def test_a_file_that_cannot_be_read_as_text_is_named(load, tmp_path):
    with pytest.raises(GamenightError, match="Save it as UTF-8"):
        load("def choose(s): pass", "utf-16")
    with pytest.raises(GamenightError, match=r"Cannot read the strategy .*absent\.py"):
        Strategy.load(tmp_path / "absent.py")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return s.view['nope']", "KeyError: 'nope'"),
        ("s.view.clear(); raise ValueError('\\x1b[2J')", "ValueError: [2J"),
        ("return 'take'", "returned 'take', which is not a legal move"),
        ("pass", "returned None"),
        ("return object()", "returned <object"),
    ],
)
def test_a_failure_shows_the_cause_the_view_and_the_legal_moves(load, body, cause):
    with pytest.raises(StrategyFailed) as failure:
        load(f"def choose(s): {body}").choose(state())
    told = str(failure.value)
    assert cause in told
    assert "state.view = {'hand': [10, 4]}" in told
    assert f"state.legal = {[TAKE, PASS]}" in told
    assert "gamenight_client" not in told
