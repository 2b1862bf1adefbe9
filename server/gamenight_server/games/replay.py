"""A recorded match, played again through the rules: for recovery, `replay` and `verify` alike."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.fairness import Seed
from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import NOBODY, Move, Setup
from gamenight_protocol.text import excerpt
from gamenight_server.games import steps
from gamenight_server.games.facts import resigners_among
from gamenight_server.games.rules import AnyRules, defines, is_shipped, plays_version
from gamenight_server.games.verdict import Verdict


class BrokenRecord(GamenightError):
    """The record is no match that these rules could have produced."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"The record breaks the rules: {problem}")


def replay(rules: AnyRules, setup: Setup, moves: Iterable[Move]) -> Iterator[Any]:
    """The state after the deal, and after each move. Nothing in the record is taken on trust."""
    if setup.shipped != is_shipped(rules):
        whose = "gamenight's own game" if setup.shipped else "a plug-in"
        raise GamenightError(
            f"That match was played with {whose}, and this computer has another game called "
            f"{setup.game}. Give `--plugin` only for a match that a plug-in played."
        )
    if not plays_version(rules, setup.rules_version):
        raise GamenightError(
            f"That match was played under version {setup.rules_version} of the rules of "
            f"{rules.spec.title}, and this computer has version {rules.spec.version}. "
            "Install the release of the game that it was played with."
        )
    step, withdrawn = "the deal", set[int]()
    try:
        state = _deal(rules, setup)
        yield state
        for number, move in enumerate(moves, start=1):
            step = f"move {number}"
            state = _advance(rules, state, move, len(setup.players), withdrawn)
            if move.withdrew:
                withdrawn.add(move.seat)
            yield state
    except GamenightError as error:
        raise BrokenRecord(f"{step} is impossible. {error}") from None
    except Exception as error:
        problem = excerpt(f"{type(error).__name__}: {error}")
        raise GamenightError(f"The game's own code failed at {step}: {problem}.") from error


def verdict(rules: AnyRules, setup: Setup, state: Any, withdrawn: Iterable[Withdrawal]) -> Verdict:
    """Of a match that is over, by the version of the rules that it was played under."""
    resigners = resigners_among(withdrawn) if len(setup.players) > 1 else ()
    if resigners and setup.rules_version == rules.spec.version:
        return rules.result_without(state, resigners)
    return rules.result(state)


def _deal(rules: AnyRules, setup: Setup) -> Any:
    spec, seats = rules.spec, len(setup.players)
    if not spec.min_seats <= seats <= spec.max_seats:
        raise GamenightError(f"{spec.title} cannot be played by {seats}.")
    if len(setup.entropies) != seats:
        raise GamenightError(f"There are {len(setup.entropies)} entropies for {seats} seats.")
    seed = Seed.of_match(setup.secret, setup.entropies)
    return steps.deal(
        rules, spec.read_options(setup.options), seats, seed, setup.round, setup.items
    )


def _advance(rules: AnyRules, state: Any, move: Move, seats: int, withdrawn: set[int]) -> Any:
    if not (move.seat == NOBODY if move.event == "deadline" else 0 <= move.seat < seats):
        raise GamenightError("It is made by a seat that the match does not have.")
    if steps.is_over(rules, state):
        raise GamenightError("The match was already over.")
    deadline = rules.deadline(state)
    if move.event == "deadline" and deadline is None:
        raise GamenightError("There was no deadline then.")
    if not move.is_action:
        return steps.advance(rules, state, move)
    if deadline is None:
        is_timely = move.milliseconds is None
    else:
        is_timely = 0 <= (move.milliseconds or 0) <= math.ceil(1000 * deadline.seconds)
    if not is_timely:
        raise GamenightError("Its time lies outside the phase.")
    action = _checked_action(rules, state, move, withdrawn)
    return steps.advance(rules, state, Move(move.seat, action, milliseconds=move.milliseconds))


def _checked_action(rules: AnyRules, state: Any, move: Move, withdrawn: set[int]) -> Any:
    on_turn = move.seat in rules.to_act(state)
    if move.seat in withdrawn:
        may_move = on_turn and rules.spec.stand_ins
    else:
        may_move = on_turn or defines(rules, "open_move")
    if not may_move:
        raise GamenightError("It is made out of turn.")
    try:
        action = rules.spec.read_action(move.action)
    except GamenightError:
        raise GamenightError(f"{excerpt(repr(move.action))} is no action of this game.") from None
    view = rules.view(state, move.seat)
    if steps.permitted(rules, view, rules.legal_actions(view) if on_turn else (), action) == action:
        return action
    raise GamenightError(f"{excerpt(repr(move.action))} was not legal then.")
