"""Who organises a tournament once its organiser has gone."""

from collections.abc import Mapping
from math import inf

from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.world import limits
from gamenight_server.core.world.sessions import Player


class Succession:
    def __init__(self, tournament: Tournament, players: Mapping[int | None, Player]) -> None:
        self.deadline = inf
        """When it passes to the heir. If there is none by then, it is cancelled."""
        self._tournament, self._players = tournament, players
        self._patience = inf

    def heir(self) -> Player | None:
        """The first person on the list who is here. A program would never start it."""
        players = (
            self._players.get(each.player) for each in self._tournament.entrants if not each.left
        )
        return next((each for each in players if each and each.session and not each.bot), None)

    def restart_clock(self) -> None:
        self.deadline = self._patience = inf

    def update(self, now: float, *, paused: bool) -> None:
        patience = inf if paused else self._seconds_to_wait()
        if patience != self._patience:
            self.deadline, self._patience = now + patience, patience

    def _seconds_to_wait(self) -> float:
        stored = self._tournament.stored
        organiser = self._players.get(stored.organiser)
        if stored.phase == "finished" or (organiser and organiser.session):
            return inf
        may_return = organiser is not None and not organiser.kicked
        if may_return and self._tournament.is_on_hold:
            return inf  # The next round waits for their word, which may come next week.
        wait = limits.OWNER_AWAY_SECONDS if may_return else 0
        if self.heir():
            return wait
        if stored.phase == "playing":
            return inf
        is_empty = self._players.keys() <= {stored.organiser}
        return wait if is_empty else limits.ABANDONED_SECONDS
