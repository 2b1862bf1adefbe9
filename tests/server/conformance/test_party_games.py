"""Each check that party games need, shown to fail on the example with one fault put in."""

import shutil
import time
from collections import deque
from functools import partial

import pytest

from gamenight_server.conformance import suite
from gamenight_server.conformance.plan import plan
from gamenight_server.conformance.watching import Stuck, outcome_of
from gamenight_server.plugins import load_file
from tests.support.records import run_command
from tests.support.rules import REPOSITORY, example, example_with


@pytest.fixture
def herd_with(tmp_path):
    shutil.copy(REPOSITORY / "examples" / "herd.txt", tmp_path)
    return lambda old, new: example_with(tmp_path, "herd", old, new)


def failures(rules, matches=3):
    findings = suite.check(rules, matches)
    return {name: found.detail for name, found in findings.items() if found.status == "failed"}


TYPED = "Action(typed_text(action.answer, MOST_CHARACTERS))"
FAULTS = {
    "stays in its phase": (
        "            return replace(state, showing=True)",
        "            return state",
        suite.ENDS,
        "another phase",
    ),
    "gives no time": ("SHOWING_SECONDS = 6", "SHOWING_SECONDS = 0", suite.ENDS, "up to a day"),
    "ranks too few": (
        "Verdict.by_score(state.banked)",
        "Verdict(*Verdict.by_score(state.banked), [1])",
        suite.ENDS,
        "a place",
    ),
    "cannot do with a small pack": (
        "for (prompt,) in items",
        "for (prompt,) in (*items, items[1])",
        suite.ENDS,
        "a pack of 1",
    ),
    "tells whose turn it is": ("private_turns=True,", "", suite.SECRET, "`private_turns`"),
    "hurries once some have answered": (
        'state.seconds, "Then the',
        '5 + state.answers.count(None), "Then the',
        suite.SECRET,
        "The deadline changes",
    ),
    "asks a seat because of a secret": (
        "if seat not in state.gone)",
        "if seat not in state.gone and 'this' not in state.answers)",
        suite.SECRET,
        "own turn",
    ),
    "sends a prompt that is not on show yet": (
        "if view.prompt else []",
        "if shown else []",
        suite.ITEMS,
        "before their scene",
    ),
    "takes any text": (TYPED, "action", suite.OPEN, "`typed_text`"),
    "changes a text each time": (
        TYPED,
        "Action(typed_text(action.answer, 30) + '!')",
        suite.OPEN,
        "as it stands",
    ),
    "trips over an empty text": (
        TYPED,
        f"action.answer[0] and {TYPED}",
        suite.OPEN,
        "IndexError in `open_move`",
    ),
    "has a form for another field": (
        'TextInput("answer"',
        'TextInput("text"',
        suite.OPEN,
        "form sends",
    ),
    "has a bot that types too much": (
        "    def strike(",
        "    def choose_for_bot(self, turn):\n        return Action('moo' * 99)\n\n    def strike(",
        suite.BOTS,
        "or an open move",
    ),
    "cannot strike": ("def strike", "def unused", suite.STRUCK, "a muted guest"),
    "names an author who is not there": (
        " and 1 <= number <= len(state.answers)",
        "",
        suite.STRUCK,
        "`author` must",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_suite_catches_a_party_game_that(herd_with, fault):
    old, new, promise, words = FAULTS[fault]
    file = herd_with(old, new)
    file.write_text(file.read_text().replace("max_seats=30", "max_seats=4"))
    assert words in failures(load_file(file)[0])[promise]


def test_the_example_keeps_every_promise_and_is_played_with_every_kind_of_step():
    rules = example("herd")
    assert not failures(rules)
    trials = list(plan(rules, 3))
    for trial in trials:
        trial.play()
    moves = [step.move for trial in trials for step in trial.steps]
    assert {move.event for move in moves} == {None, "deadline", "struck"}
    assert any(move.milliseconds and move.action.answer for move in moves)
    assert len(set(trials[1].names)) == trials[1].seats == 30


def test_a_game_whose_secrets_were_not_tested_passes_only_after_saying_so(tmp_path):
    file = example_with(tmp_path, "spoof", "def redeal", "def unused")
    code, said = run_command("check", file, "--matches", 2)
    warning, verdict = said.splitlines()[-2:]
    assert code == 0
    assert warning.startswith("NOT TESTED: whether Spoof keeps its secrets")
    assert verdict.startswith("Passed the other checks")


class Slow(type(example("herd"))):
    def wait(self, seconds):
        time.sleep(seconds)


def test_work_that_is_slow_but_goes_on_is_not_called_stuck():
    rules = Slow()
    assert outcome_of(partial(deque, map(rules.wait, [0.02] * 30), 0), rules, 0.3) == deque()
    assert isinstance(outcome_of(partial(rules.wait, 30), rules, 0.1), Stuck)
