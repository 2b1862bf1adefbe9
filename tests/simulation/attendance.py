"""Keeps its own account of who was away for how long, and holds each loss on time to it."""

from collections import Counter

from gamenight_server.core.world.limits import ALLOWANCE_SECONDS, SECONDS_ON_RETURN


class Attendance:
    def __init__(self, server, tally):
        self._server, self._tally = server, tally
        self._spent = Counter()
        """By room, round and player: at least as much as they have spent of their allowance."""
        self._thought = Counter()
        """By match, seat and turn: for how long the player was there."""
        self._matches = []

    def note_return(self, player):
        if room := self._server.hub.lobby.room_of.get(player):
            self._spent[room.code, room.rounds.finished, player.id] += SECONDS_ON_RETURN

    def before_waiting(self, seconds):
        self._matches = []
        for room in self._server.hub.lobby.rooms.values():
            clients, turns = room.seating.clients, room.rounds.running
            keys = {player: (room.code, room.rounds.finished, player.id) for player in clients}
            for player, member in clients.items():
                if not player.present or room.pause.by == player.name:
                    self._spent[keys[player]] += seconds
                if turns and member.seat in turns.match.to_act and player.present:
                    turn = turns.match.turns[member.seat]
                    self._thought[turns.match.id, member.seat, turn] += seconds
            if turns:
                people = {clients[p].seat: keys[p] for p in clients if not p.bot}
                seen = len(turns.match.moves), turns.turn_seconds, self._is_attended(room)
                self._matches.append((turns.match, people, *seen))

    def after_waiting(self):
        for match, people, moves, turn_seconds, attended in self._matches:
            for move in match.moves[moves:]:
                if move.withdrew != "timeout":
                    continue
                assert attended, "a clock ran while nobody was there"
                if move.seat not in people:
                    continue
                if self._spent[people[move.seat]] >= ALLOWANCE_SECONDS:
                    self._tally["allowances spent"] += 1
                    continue
                thought = self._thought[match.id, move.seat, match.turns[move.seat]]
                assert thought >= turn_seconds - 0.1, "somebody lost time by being away"

    def _is_attended(self, room):
        director = self._server.hub.evening.tournaments.open.get(room.settings.tournament)
        if director is None:
            return any(player.present for player in room.seating.clients)
        # A tournament takes note of comings and goings at the next flush.
        everyone = director.players.values()
        has_missed = any(each.missed or each.left for each in director.tournament.entrants)
        return director.due or has_missed or any(player.present for player in everyone)
