import pytest

from gamenight_server.conformance import suite
from gamenight_server.plugins import load_file
from tests.support.rules import example_with


def findings_of(file):
    return suite.check(load_file(file)[-1], matches=3)


def open_game_that_keeps(folder, kept):
    """Tic-tac-toe, with a state that holds one more thing than its view."""
    file = example_with(folder, "tictactoe", "class TicTacToe", "class Open")
    file.write_text(
        f"""{file.read_text()}
import functools, types
class Keeper(Open):
    def start(self, options, seats, seed, round): return (Board(turn=0), {kept})
    def to_act(self, state): return Open().to_act(state[0])
    def view(self, state, viewer): return state[0]
    def apply(self, state, seat, mark): return (Open().apply(state[0], seat, mark), state[1])
    def withdraw(self, state, seat): return (Open().withdraw(state[0], seat), state[1])
    def result(self, state): return Open().result(state[0])
"""
    )
    return file


@pytest.mark.parametrize(
    ("kept", "words"),
    [
        ("seed", "holds a seed"),
        ("seed.derive('later')", "holds a seed"),
        ("[{'deep': (types.SimpleNamespace(seeds={seed.derive(1)}),)}]", "holds a seed"),
        ("functools.partial(seed.below, 6)", "holds a seed"),
        ("seed.key", "holds a seed"),
        ("lambda: seed", "cannot be sent"),
        ("tuple(seed.shuffled(range(52)))", "two deals look the same"),
    ],
)
def test_a_game_may_not_claim_to_hide_nothing_while_it_keeps(tmp_path, kept, words):
    finding = findings_of(open_game_that_keeps(tmp_path, kept))[suite.SECRET]
    assert finding.status == "failed"
    assert words in finding.detail


def test_chance_that_is_in_plain_sight_from_the_start_hides_nothing(tmp_path):
    file = example_with(tmp_path, "tictactoe", "round % 2", "seed.below(2)")
    assert {finding.status for finding in findings_of(file).values()} == {"ok"}


def own_strategy(body):
    return "def redeal", f"def choose_for_bot(self, turn):\n        {body}\n    def redeal"


FAULTS = {
    "redeals all but the seed": ("searched_dice", (", seed=seed)", ")"), "left the match's seed"),
    "redeals to a state that cannot be played": (
        "searched_dice",
        (", seed=seed)", ", seed=None)"),
        "AttributeError in `<genexpr>`",
    ),
    "estimates one seat only": (
        "searched_dice",
        ("return state.dice_left\n", "return state.dice_left[:1]\n"),
        "a finite number for each seat",
    ),
    "chooses an illegal move": ("spoof", own_strategy("return Action(99)"), "Action(guess=99)"),
    "chooses nothing at one level": (
        "spoof",
        own_strategy("return None if turn.level == 'hard' else turn.legal[0]"),
        "The hard bot in seat",
    ),
    "raises when it chooses": ("spoof", own_strategy("1 / 0"), "in `choose_for_bot` at line"),
    "remembers its last choice": (
        "spoof",
        own_strategy("self.n = getattr(self, 'n', 0) + 1; return turn.legal[self.n % 2]"),
        "two different moves",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_suite_catches_a_game_that(tmp_path, fault):
    name, change, words = FAULTS[fault]
    finding = findings_of(example_with(tmp_path, name, *change))[suite.BOTS]
    assert finding.status == "failed"
    assert words in finding.detail


def test_a_sound_strategy_passes(tmp_path):
    file = example_with(tmp_path, "spoof", *own_strategy("return turn.luck.choice(turn.legal)"))
    assert findings_of(file)[suite.BOTS].status == "ok"


def test_the_author_is_told_how_to_get_better_bots_than_random_ones(tmp_path):
    finding = findings_of(example_with(tmp_path, "spoof", "def redeal", "def unused"))[suite.BOTS]
    assert finding.status == "skipped"
    assert "`hides_nothing`, `redeal` or `choose_for_bot`" in finding.detail
