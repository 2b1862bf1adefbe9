"""Entrants who come back after an outage, and play their tournaments between naps."""

from tests.simulation.actors import Actor


class Entrant(Actor):
    def __init__(self, luck, player, token):
        super().__init__(luck, [], competitive=True)
        self.name, self.bot, self.token, self.is_guest = player.name, player.bot, token, False

    def next_command(self):
        """None while they are waiting for somebody else."""
        room = self.room
        if room is None or self.line.session.hidden:
            return None
        if room.tournament is None:
            return {"type": "leave"}
        if room.paused:
            return None
        if self.on_turn:
            return self.legal_move()
        unready = [seat.name for seat in room.seats if not (seat.ready or seat.level)]
        if room.phase != "waiting" or self.name not in unready:
            return None
        return {"type": "ping", "hidden": True} if self._one_in(3) else {"type": "ready"}
