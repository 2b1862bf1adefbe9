"""The house bots at one table: asking them for moves, and playing those after a pause."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from gamenight_protocol.records import Move
from gamenight_protocol.terms import Level, Seat
from gamenight_server.bots.strategy import Situation
from gamenight_server.core.match import BrokenRules

if TYPE_CHECKING:
    from gamenight_server.core.room import Room
    from gamenight_server.core.table import Table


@dataclass(slots=True, eq=False)
class _Thought:
    """A bot's turn. It thinks during its pause, so that the delay shows nothing."""

    situation: Situation[Any, Any, Any]
    due: float
    action: Any = None


class House:
    """It is handed its table at each call, so that the two form no cycle for the collector."""

    __slots__ = ("_room", "_thoughts")

    def __init__(self, room: "Room") -> None:
        self._room = room
        self._thoughts: dict[Seat, _Thought] = {}

    def start_turns(self, table: "Table") -> None:
        """Set each bot that is to act thinking, unless it already is, and stop the others."""
        self._thoughts = {
            seat: self._thoughts.get(seat) or self._think(table, seat, level)
            for seat in table.match.to_act
            if (level := table.lineup.levels[seat])
        }

    def end_turn(self, seat: Seat) -> None:
        self._thoughts.pop(seat, None)

    def move_if_ready(self, table: "Table", seat: Seat) -> None:
        world, thought = self._room.world, self._thoughts.get(seat)
        if thought is None or thought.action is None:
            return
        if thought.due > world.clock():
            world.alarms.set(table, thought.due)
        elif thought.action in table.match.legal[seat].value:
            table.play(Move(seat, thought.action))
        else:  # in a race, a rival's move has since ruled it out
            self.end_turn(seat)
            self.start_turns(table)

    def _think(self, table: "Table", seat: Seat, level: Level) -> _Thought:
        match, room, world = table.match, self._room, self._room.world
        luck = match.seed.derive("bot", seat, match.turns[seat])
        view, legal = match.view_of(seat), match.legal[seat].value
        situation = Situation(match.options, seat, view, legal, luck)
        pause = 0 if room.terms.practice else match.spec.bot_pause_seconds
        # Not from `luck`: the delay is public, and must say nothing about the match's seed.
        whim = 0.75 + world.random_bytes(1)[0] / 512 if pause else 0
        thought = _Thought(situation, due=world.clock() + pause * whim * world.bot_pace)
        answer = partial(self._hear, table, seat, thought)
        world.thinker.think(room.game.strategies[level], situation, answer)
        return thought

    def _hear(self, table: "Table", seat: Seat, thought: _Thought, answer: Any) -> None:
        if self._thoughts.get(seat) is not thought:
            return
        if isinstance(answer, BaseException):
            table.call_off(answer)
        elif answer not in thought.situation.legal:
            table.call_off(BrokenRules("a house bot chose an illegal action"))
        else:
            thought.action = answer
            self.move_if_ready(table, seat)
