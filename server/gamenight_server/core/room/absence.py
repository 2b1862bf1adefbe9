"""Being away is no decision to lose, so it spends a person's allowance before their timer.

While the room waits for someone who is away, all that is left of their allowance is added to their
deadline. `settle` takes back the part that they have not used.
"""

from math import inf
from typing import NamedTuple

from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.world.limits import ALLOWANCE_SECONDS, SECONDS_ON_RETURN
from gamenight_server.core.world.sessions import Player


class _Extension(NamedTuple):
    since: float
    seconds: float
    turn: int | None
    """The number of the move that it was given for. None if it was for getting ready."""


class Absence:
    __slots__ = ("_extensions", "_ready_until", "_seating", "_spent", "anyone")

    def __init__(self, seating: Seating) -> None:
        self.anyone = False
        """Whether a seated client was away when `extend` was last called."""
        self._seating = seating
        self._spent: dict[Player, float] = {}
        self._extensions: dict[Member, _Extension] = {}
        self._ready_until = inf

    def allowance_of(self, player: Player) -> float:
        """As of the last `settle`. Pausing spends it too."""
        return ALLOWANCE_SECONDS - self._spent.get(player, 0)

    def away(self) -> dict[Player, Member]:
        """The seated people who are away. A program that is gets no allowance."""
        clients = self._seating.clients.items()
        return {player: member for player, member in clients if not (player.present or player.bot)}

    def anyone_has_run_out(self) -> bool:
        return any(self.allowance_of(player) < 1 for player in self.away())

    def spend(self, player: Player, seconds: float) -> None:
        spent = self._spent.get(player, 0) + seconds
        self._spent[player] = max(min(spent, ALLOWANCE_SECONDS), -ALLOWANCE_SECONDS)

    def renew(self) -> None:
        self._spent.clear()
        self.drop_extensions()

    def drop_extensions(self) -> None:
        """The deadlines that they were added to are gone."""
        self._extensions.clear()

    def extend(self, turns: Turns | None, deadlines: Deadlines, now: float, *, ready: bool) -> None:
        """Call `settle` first. With `ready`, the time for getting ready is extended too."""
        self.anyone = not self._seating.all_present
        if turns and (self.anyone or turns.away) and not turns.match.spec.private_turns:
            away = (each.seat for each in self._seating.clients.values() if not each.present)
            turns.away = [seat for seat in away if seat is not None and seat in turns.match.legal]
        for player, member in self.away().items() if self.anyone else ():
            seconds = self.allowance_of(player)
            if turns and member.seat is not None and turns.is_timed(member.seat):
                self._extensions[member] = _Extension(now, seconds, turns.match.turns[member.seat])
                turns.postpone(member.seat, seconds)
            elif ready and deadlines.for_ready < inf and not member.ready:
                self._extensions[member] = _Extension(now, seconds, None)
        if self._extensions and not turns:
            deadlines.postpone_ready(max(each.seconds for each in self._extensions.values()))
            self._ready_until = deadlines.for_ready

    def settle(self, turns: Turns | None, deadlines: Deadlines, now: float) -> None:
        if not self._extensions:
            return
        unused_for_ready = 0.0
        for member, (since, seconds, turn) in self._extensions.items():
            used, seat = min(now - since, seconds), member.seat
            if member.player:
                self.spend(member.player, used)
            if turn is None:
                unused_for_ready = max(unused_for_ready, seconds - used)
            elif turns and seat is not None and turns.is_timed(seat, turn):
                turns.postpone(seat, used - seconds)
        if deadlines.for_ready == self._ready_until:
            deadlines.postpone_ready(-unused_for_ready)
        self._extensions.clear()

    def time_to_look(self, turns: Turns, player: Player, now: float) -> None:
        """Someone who is back with only a moment left gets a little more, from their allowance."""
        seat = self._seating.member(player).seat
        if seat is not None and turns.is_timed(seat) and not player.bot:
            wanted = min(SECONDS_ON_RETURN, turns.turn_seconds) - (
                turns.seconds_left(seat, now) or 0
            )
            if (seconds := min(wanted, self.allowance_of(player))) > 0:
                self.spend(player, seconds)
                turns.postpone(seat, seconds)
