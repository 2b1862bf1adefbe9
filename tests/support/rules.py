"""Playing a game's rules directly, and the outside references that they must agree with."""

from pathlib import Path

import pytest

from gamenight_server.games import Seed

REPOSITORY = Path(__file__).parents[2]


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
