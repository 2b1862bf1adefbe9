"""What must hold of pauses and queues, judged from one step of a simulation to the next."""

from dataclasses import dataclass

from gamenight_server.core.world.limits import PAUSE_SECONDS


@dataclass
class Sight:
    """A room as it was after the step before."""

    turns: object
    moves: int
    paused_by: str | None
    limited_since: float | None
    waiting: set
    """The connected in the queue."""


class Fairness:
    def __init__(self, server, tally):
        self._server, self._tally = server, tally
        self._sights = {}
        self._host_paused = self._host_paused_at_commit = False

    def after_step(self):
        hub = self._server.hub
        host_paused, before, self._sights = hub.world.host_pause.active, self._sights, {}
        self._tally["paused by the host"] += host_paused
        for room in hub.lobby.rooms.values():
            seating, turns, sight = room.seating, room.rounds.running, before.get(room)
            waiting = [each for each in seating.queue.values() if each.present or not each.resting]
            assert not (waiting and seating.has_space), "somebody waits beside a free seat"
            assert seating.queue.keys() <= seating.spectators.keys()
            if sight and sight.turns:
                if (host_paused and self._host_paused) or (sight.paused_by and room.pause.by):
                    _check_standstill(sight)
                if turns is not sight.turns:
                    self._check_rotation(room, sight)
            self._sights[room] = Sight(
                turns,
                len(turns.match.moves) if turns else 0,
                room.pause.by,
                self._limited_since(room, sight),
                {player for player in seating.queue if player.present},
            )
        self._host_paused = host_paused

    def after_flush(self):
        self._host_paused_at_commit = self._host_paused

    def after_crash(self):
        paused = self._server.hub.world.host_pause.active
        assert paused == self._host_paused_at_commit, "the host's pause came back changed"
        self.restart_clocks()

    def restart_clocks(self):
        self._sights = {}

    def _limited_since(self, room, sight):
        if not room.pause.by or room.settings.tournament or len(room.seating.clients) < 2:
            return None
        if room.pause.by_host:
            return None
        since = (sight and sight.limited_since) or self._server.now
        assert self._server.now - since < 2 * PAUSE_SECONDS + 0.1, (
            "a player's pause went on too long"
        )
        return since

    def _check_rotation(self, room, sight):
        """A match has just ended."""
        self._tally["waited through a match"] += bool(sight.waiting)
        if any(player.present and player in room.seating.queue for player in sight.waiting):
            stayed = [each.name for each in room.seating.clients.values() if each.seat is not None]
            # One may stay on, so that two groups do not only ever swap.
            assert len(stayed) <= (len(sight.waiting) > 1), (
                f"{stayed} played on while another sat out again"
            )


def _check_standstill(sight):
    for move in sight.turns.match.moves[sight.moves :]:
        assert move.withdrew != "timeout", "time ran out during a pause"
        assert move.event != "deadline", "a deadline passed during a pause"
        assert not move.is_action or not sight.turns.lineup.levels[move.seat], (
            "a bot moved during a pause"
        )
