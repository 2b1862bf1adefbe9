"""The house bots in one match: asking them for moves, and holding those back for a pause."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

from gamenight_protocol.records import NOBODY, Move
from gamenight_protocol.terms import Level, Seat
from gamenight_server.bots.strategy import RANDOM, Situation, Strategy
from gamenight_server.core.match.match import Match
from gamenight_server.core.world.journal import Lineup
from gamenight_server.core.world.timers import TimerTarget
from gamenight_server.core.world.world import World
from gamenight_server.games.guard import BrokenRules
from gamenight_server.games.steps import permitted

STAND_IN_LEVEL: Final = "normal"

log = logging.getLogger("gamenight")


@dataclass(slots=True, eq=False)
class _Thought:
    """A bot's turn. It thinks during its pause, so that the delay shows nothing."""

    strategy: Strategy
    situation: Situation[Any, Any, Any]
    due: float
    answer: Any = None
    """The action, or what the strategy raised."""


class BotTurns:
    """It makes no move itself: when one is ready, it has the timers wake the room to collect it."""

    __slots__ = (
        "_levels",
        "_match",
        "_pause_seconds",
        "_strategies",
        "_target",
        "_thoughts",
        "_world",
    )

    def __init__(
        self, world: World, target: TimerTarget, match: Match, lineup: Lineup, *, practice: bool
    ) -> None:
        self._world = world
        self._target = target
        self._match = match
        self._levels = lineup.levels
        self._pause_seconds = 0 if practice else match.spec.bot_pause_seconds * world.bot_pace
        self._strategies = world.games[match.setup.game].strategies
        self._thoughts: dict[Seat, _Thought] = {}

    @property
    def at_random(self) -> bool:
        return self._strategies is RANDOM

    def others_among(self, seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        stood_in = self._match.stood_in
        return tuple([seat for seat in seats if not (self._levels[seat] or seat in stood_in)])

    def hurry(self) -> None:
        self._pause_seconds = 0

    def start_turns(self) -> None:
        """Set each bot that is to act thinking, unless it already is, and stop the others."""
        if self._match.result:
            self._world.thinker.drop(self._match.id)
        self._thoughts = {
            seat: self._thoughts.get(seat) or self._think(seat, level)
            for seat in self._match.to_act
            if (level := STAND_IN_LEVEL if seat in self._match.stood_in else self._levels[seat])
        }

    def end_turn(self, seat: Seat) -> None:
        """After a deadline, all must think again."""
        if seat == NOBODY:
            self._thoughts.clear()
        self._thoughts.pop(seat, None)

    def due(self, seat: Seat) -> Move | BaseException | None:
        """The seat's move if it is time for that, or the fault that keeps it from making one."""
        thought = self._thoughts.get(seat)
        if thought is None or thought.answer is None:
            return None
        if isinstance(thought.answer, BaseException):
            return thought.answer
        if thought.due > self._world.clock():
            self._world.timers.set(self._target, thought.due)
            return None
        match = self._match
        action = self._checked(match.view_of(seat), match.actions_of(seat), thought.answer)
        if not isinstance(action, BaseException):
            return Move(seat, action)
        # In a race, a rival's move has since ruled it out.
        self.end_turn(seat)
        self.start_turns()
        return None

    def _checked(self, view: Any, legal: Sequence[Any], answer: Any) -> Any:
        """The action to apply, or the fault in the answer."""
        if isinstance(answer, BaseException) or answer in legal:
            return answer
        try:
            action = self._match.guards.rules.run(permitted, self._match.rules, view, (), answer)
        except Exception as fault:
            return fault
        return BrokenRules("a house bot chose an illegal action") if action is None else action

    def _think(self, seat: Seat, level: Level) -> _Thought:
        world, match, strategy = self._world, self._match, self._strategies[level]
        if not strategy.searches:
            situation = match.situation_for(seat, strategy)
        else:
            try:
                situation = match.guards.redeal.run(match.situation_for, seat, strategy)
            except Exception as fault:
                self._stop_searching(fault)
                return self._think(seat, level)
        # Not from `luck`: the delay is public, and must say nothing about the match's seed.
        jitter = 0.75 + world.random_bytes(1)[0] / 512 if self._pause_seconds else 0
        thought = _Thought(strategy, situation, due=world.clock() + self._pause_seconds * jitter)
        world.thinker.think(strategy, situation, partial(self._hear, seat, thought), match.id)
        return thought

    def _hear(self, seat: Seat, thought: _Thought, answer: Any) -> None:
        if self._thoughts.get(seat) is not thought:
            return
        if thought.strategy.searches and isinstance(answer, BaseException):
            self._stop_searching(answer)
            self._thoughts.clear()
            self.start_turns()
        else:
            thought.answer = self._checked(thought.situation.view, thought.situation.legal, answer)
            self._world.timers.fire_early(self._target)

    def _stop_searching(self, fault: BaseException) -> None:
        """The fault was in an imagined match, so the real one can go on."""
        setup = self._match.setup
        problem = "The search failed in match %d of %s, so its bots now move at random."
        log.error(problem, setup.match, setup.game, exc_info=fault)
        self._strategies = RANDOM
