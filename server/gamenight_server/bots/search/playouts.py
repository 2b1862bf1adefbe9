"""The search's simulated matches: what they cost, how their moves are chosen, and their rewards.

Moves are chosen by move-average sampling (MAST): an action's *prior* is its mean reward so far,
in whatever position it was made.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from random import Random
from typing import Any, Final, TypeAlias

from gamenight_protocol.codec import as_sent, encode
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.bots.search.estimates import Estimator
from gamenight_server.bots.strategy import Situation
from gamenight_server.games.rules import AnyRules, defines

Worth: TypeAlias = Sequence[float]
"""What the end of a match is worth to each seat."""
Played: TypeAlias = tuple[Seat, bytes]
"""A seat and its action, encoded because not every action can be hashed."""

WORTH: Final[dict[Outcome, float]] = {"win": 1.0, "draw": 0.5, "loss": 0.0}
SCORE_WORTH: Final = 0.2
"""The most that a score adds or takes away, so that it never outweighs an outcome."""
MODEST_SCORE: Final = 100
UNTRIED: Final = WORTH["draw"]

MAX_PLAYOUT_MOVES: Final = 150
RANDOM_SHARE: Final = 0.25
"""This share of a playout's moves is random. The rest are those with the best prior."""

# The time that rules take cannot be counted alike on every machine, so their size stands for it.
# A move costs a unit of work for each value in the bot's view, within these bounds.
MIN_WORK_PER_MOVE: Final = 35
MAX_WORK_PER_MOVE: Final = 200
LISTED_ACTIONS_PER_UNIT: Final = 4


class Playouts:
    """Moves made through this use up `work_left`, and update each action's prior."""

    def __init__(self, rules: AnyRules, situation: Situation[Any, Any, Any], work: int) -> None:
        self.work_left = work
        self._rules = rules
        size = _size(as_sent(situation.view))
        self._work_per_move = min(max(size, MIN_WORK_PER_MOVE), MAX_WORK_PER_MOVE)
        seat, seats = situation.seat, situation.seats
        self._bot_first = [*range(seat, seats), *range(seat)]
        self._estimator = (
            Estimator(rules, situation) if defines(rules, "estimate_for_bot") else None
        )
        self._random = Random(0)
        self._tries: Counter[Played] = Counter()
        self._priors: defaultdict[Seat, dict[bytes, float]] = defaultdict(dict)

    def restart_luck(self, number: int) -> None:
        self.work_left -= MIN_WORK_PER_MOVE
        self._random.seed(number)

    def mover(self, to_act: Sequence[Seat]) -> Seat:
        """In a race, anyone may be the quickest."""
        return to_act[self._below(len(to_act))] if len(to_act) > 1 else to_act[0]

    def legal(self, view: Any) -> Sequence[Any]:
        actions = tuple(self._rules.legal_actions(view))
        if not actions:
            raise ValueError("a seat is to act, but has no legal action")
        self.work_left -= len(actions) // LISTED_ACTIONS_PER_UNIT
        return actions

    def apply(self, state: Any, seat: Seat, action: Any) -> Any:
        self.work_left -= self._work_per_move
        return self._rules.apply(state, seat, action)

    def priors(self, seat: Seat, keys: Iterable[bytes]) -> list[float]:
        """How each action has turned out for the seat, in whatever position it was made."""
        return list(map(self._priors[seat].get, keys, repeat(UNTRIED)))

    def finish(self, state: Any, played: list[Played]) -> Worth:
        """Play on from the moves already `played`, adding to them."""
        rules = self._rules
        while to_act := rules.to_act(state):
            if self._estimator and (worth := self._estimator.worth(state)):
                return worth
            if len(played) >= MAX_PLAYOUT_MOVES:
                return self._judge_unfinished(state)
            seat = self.mover(to_act)
            actions = self.legal(rules.view(state, seat))
            action = actions[self._choose(seat, actions)]
            played.append((seat, encode(action)))
            state = self.apply(state, seat, action)
        return self.worth(state)

    def learn(self, played: Iterable[Played], worth: Worth) -> None:
        for seat, key in played:
            self._tries[seat, key] += 1
            mean = self._priors[seat].get(key, UNTRIED)
            self._priors[seat][key] = mean + (worth[seat] - mean) / (self._tries[seat, key] + 1)

    def worth(self, ended: Any) -> Worth:
        outcomes, scores = self._rules.result(ended)
        # In other games a high score may be a bad thing, and all that counts is who wins.
        if len(outcomes) == 1 or self._rules.spec.keeps_best_scores:
            return [
                WORTH[outcome] + SCORE_WORTH * score / (abs(score) + MODEST_SCORE)
                for outcome, score in zip(outcomes, scores, strict=True)
            ]
        return [WORTH[outcome] for outcome in outcomes]

    def _choose(self, seat: Seat, actions: Sequence[Any]) -> int:
        any_one = self._below(len(actions))
        if self._random.random() < RANDOM_SHARE:
            return any_one
        priors = self.priors(seat, map(encode, actions))
        best = max(priors)
        return any_one if priors[any_one] == best else priors.index(best)

    def _below(self, bound: int) -> int:
        # `Seed` is too slow here. Of `Random`'s methods, only this one repeats on every Python.
        return int(self._random.random() * bound)

    def _judge_unfinished(self, state: Any) -> Worth:
        """Judge a match by having everyone withdraw, which favours any leader.

        Where whoever leaves first simply loses, taking both orders evens that out.
        """
        one = self._after_leaving(state, self._bot_first)
        other = self._after_leaving(state, reversed(self._bot_first))
        return [(a + b) / 2 for a, b in zip(one, other, strict=True)]

    def _after_leaving(self, state: Any, seats: Iterable[Seat]) -> Worth:
        for seat in seats:
            if self._rules.to_act(state):
                self.work_left -= self._work_per_move
                state = self._rules.withdraw(state, seat)
        return self.worth(state)


def _size(value: Any) -> int:
    """How many plain values it holds. A board may be a string, so letters count."""
    if isinstance(value, dict):
        return sum(map(_size, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    return len(value) if isinstance(value, str | bytes) else 1
