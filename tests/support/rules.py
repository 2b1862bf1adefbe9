"""Playing a game's rules directly, and the outside references that they must agree with."""

from pathlib import Path

import pytest

from gamenight_server.games import Seed
from gamenight_server.plugins import load_file

REPOSITORY = Path(__file__).parents[2]


def example_file(name):
    """`searched_dice` is the last release's Liar's Dice, a plug-in that has no bots of its own."""
    if name == "searched_dice":
        return REPOSITORY / "tests" / "releases" / "32ec28f" / "examples" / "liars_dice.py"
    return REPOSITORY / "examples" / f"{name}.py"


def example(name):
    return load_file(example_file(name))[0]


def example_with(folder, name, old, new):
    """A copy of an example's file, with one passage changed."""
    source = example_file(name).read_text()
    assert old in source
    file = folder / f"changed_{name}.py"
    file.write_text(source.replace(old, new))
    return file


def seed(number=0):
    return Seed(b"tests").derive(number)


def start(rules, seats, number=0, round=0, **options):
    return rules.start(rules.spec.read_options(options), seats, seed(number), round)


def play(rules, state, *actions):
    """Each action is made by the seat whose turn it is, and must be legal."""
    for action in actions:
        assert action in legal(rules, state)
        state = rules.apply(state, rules.to_act(state)[0], action)
    return state


def legal(rules, state):
    return list(rules.legal_actions(rules.view(state, rules.to_act(state)[0])))


def reference_lines(name):
    file = REPOSITORY.parent / "shared" / "reference" / name
    if not file.exists():
        pytest.skip(f"the outside reference ../shared/reference/{name} is absent")
    return file.read_text().splitlines()
