import threading

import pytest

from gamenight_server.catalog import BUILT_IN
from gamenight_server.conformance import suite
from gamenight_server.plugins import load_file
from tests.support.rules import REPOSITORY

SOURCE = (REPOSITORY / "examples" / "spoof.py").read_text()


@pytest.fixture
def spoof_with(tmp_path):
    """The example game with one fault put in, and its file."""

    def load(old, new):
        assert old in SOURCE
        file = tmp_path / "faulty.py"
        file.write_text(f"import random\n{SOURCE.replace(old, new)}")
        return load_file(file)[0], file

    return load


def failures(findings):
    return {name: found.detail for name, found in findings.items() if found.status == "failed"}


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_every_built_in_game_keeps_every_promise(game):
    is_slow = game.name == "2048" or game.info.deadlines
    findings = suite.check(game.rules, matches=3 if is_slow else 8)
    if game.random_bots:
        assert findings.pop(suite.BOTS).status == "skipped"
    not_ok = {name: found for name, found in findings.items() if found.status != "ok"}
    assert not not_ok
    assert not failures(findings)


FAULTS = {
    "claims one view for all, and has several": (
        "view=View,",
        "view=View, one_view=True,",
        ("Views survive the wire", "`one_view`"),
    ),
    "shows every hand": (
        "None if state.waiting else state.coins",
        "state.coins",
        (suite.SECRET, "`all_coins` was"),
    ),
    "shows spectators a hand": (
        "None if viewer is None else state.coins[viewer]",
        "state.coins[viewer or 0]",
        (suite.SECRET, "A spectator's view changes"),
    ),
    "leaks through a harmless-looking number": (
        "state.most_coins * len(state.coins)",
        "10 + sum(state.coins)",
        (suite.SECRET, "`highest_possible` was"),
    ),
    "has a redeal that does nothing": (
        "replace(state, coins=coins)",
        "state",
        (suite.SECRET, "never changed"),
    ),
    "deals with the random module": (
        'seed.below(options.most_coins + 1, "coins", seat)',
        "random.randrange(30)",
        (suite.EXACT, "gave another state"),
    ),
    "never ends": (
        "return replace(state, guesses=guesses, waiting=state.waiting[1:])",
        "return state",
        (suite.ENDS, "not over after 10,000 moves"),
    ),
    "offers no action": (
        "if total not in view.guesses",
        "if view.guesses[0] is None",
        (suite.ENDS, "no legal action"),
    ),
    "raises": ("total = sum(state.coins)", "total = 1 // 0", (suite.ENDS, "`result` at line")),
    "gives a malformed result": ('else "loss"', 'else "lose"', (suite.ENDS, "win, loss or draw")),
    "forgets to give the rematch its options": (
        "    def redeal(",
        "    def rematch_options(self, options, seed): pass\n    def redeal(",
        (suite.ENDS, "`rematch_options` must give Options"),
    ),
    "lists an action of the wrong type": (
        "[Action(total) for",
        "[Action(total + 0.0) for",
        ("Every listed action applies", "cannot be sent"),
    ),
    "ignores a withdrawal out of turn": (
        "if other != seat)",
        "if other != seat or other != state.waiting[0])",
        ("Withdrawal works at any point", "has withdrawn, yet"),
    ),
    "has a view that belies its type": (
        "your_coins: int | None",
        "your_coins: int",
        ("Views survive the wire", "your_coins"),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_suite_catches_a_game_that(spoof_with, fault):
    old, new, (promise, words) = FAULTS[fault]
    rules, _ = spoof_with(old, new)
    assert words in failures(suite.check(rules, matches=5))[promise]


def test_the_suite_catches_a_game_that_depends_on_the_order_of_a_set(spoof_with):
    rules, file = spoof_with(
        '"coins", seat) for seat in range(seats)',
        '*set("abcdefgh"), seat) for seat in range(seats)',
    )
    assert not failures(suite.check(rules, matches=5))
    assert "another process" in failures(suite.check(rules, matches=5, file=file))[suite.EXACT]


def test_the_suite_outwaits_a_game_that_never_returns(spoof_with):
    rules, _ = spoof_with("coins = tuple(seed.below", "self.gate.wait(); coins = tuple(seed.below")
    rules.gate = threading.Event()
    findings = suite.check(rules, matches=1, timeout_seconds=0.3)
    rules.gate.set()
    assert "still busy" in failures(findings)[suite.ENDS]
    assert findings[suite.SECRET].status == "skipped"
