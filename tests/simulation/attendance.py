"""Keeps its own account of who was away for how long, and holds each loss to it."""

from collections import Counter

from gamenight_server.core.world.limits import ALLOWANCE_SECONDS, READY_SECONDS, SECONDS_ON_RETURN


class Attendance:
    def __init__(self, server, tally):
        self._server, self._tally = server, tally
        self._spent = Counter()
        """By room, round and player: at least as much as they have spent of their allowance."""
        self._thought = Counter()
        """By match, seat and turn: for how long the player was there."""
        self._looked = Counter()
        """By room, round and player: for how long the player was there, and could get ready."""
        self._matches, self._places = [], []
        self._forfeits = set()
        self._no_shows = set()
        """Each tournament and player who has forfeited in it, and has not been back since."""

    def note_return(self, player):
        if room := self._server.hub.lobby.room_of.get(player):
            self._spent[room.code, room.rounds.finished, player.id] += SECONDS_ON_RETURN

    def note_arrival(self, player):
        self._no_shows = {each for each in self._no_shows if each[1] != player.id}

    def after_flush(self):
        """Only a no-show may be marked as one, since that forfeits a round without any wait."""
        for id, director in self._server.hub.evening.tournaments.open.items():
            entrants = director.tournament.entrants
            for number, round in enumerate(director.tournament.rounds):
                for seed in (seed for pairing in round for seed in pairing.forfeited):
                    if (id, number, seed) not in self._forfeits:
                        self._no_shows.add((id, entrants[seed].player))
            for entrant in entrants:
                if entrant.missed:
                    assert (id, entrant.player) in self._no_shows, "a no-show is back in vain"
        self._note_forfeits()

    def after_crash(self):
        """An arrival may have been lost with the last commit."""
        for id, director in self._server.hub.evening.tournaments.open.items():
            self._no_shows |= {(id, e.player) for e in director.tournament.entrants if e.missed}
        self._note_forfeits()

    def _note_forfeits(self):
        self._forfeits = {
            (id, number, seed)
            for id, director in self._server.hub.evening.tournaments.open.items()
            for number, round in enumerate(director.tournament.rounds)
            for pairing in round
            for seed in pairing.forfeited
        }

    def before_waiting(self, seconds):
        self._matches, self._places = [], []
        for room in self._server.hub.lobby.rooms.values():
            for player in (*room.seating.clients, *room.seating.queue):
                key = room.code, room.rounds.finished, player.id
                self._looked[key] += seconds if player.present else 0
                if not player.bot:
                    self._places.append((room, player, key))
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
        self._check_timeouts()
        for room, player, key in self._places:
            is_open = self._server.hub.lobby.rooms.get(room.code) is room
            if is_open and not (player in room.seating.clients or player in room.seating.queue):
                self._check_lost_place(room, player, key)

    def _check_lost_place(self, room, player, key):
        if room.settings.tournament:
            was_late = self._looked[key] + max(self._spent[key] - ALLOWANCE_SECONDS, 0)
            assert was_late >= READY_SECONDS - 0.1, "somebody forfeited by being away"
            self._tally["forfeits on time"] += 1
        elif len(room.seating.spectators) < self._server.hub.world.max_spectators:
            assert player.present, "somebody lost their place by being away"

    def _check_timeouts(self):
        for match, people, moves, turn_seconds, attended in self._matches:
            for move in match.moves[moves:]:
                # Nobody sends anything during a wait, so a person's move is one made for them.
                is_theirs = move.seat in people and not match.has_withdrawn(move.seat)
                if not (move.withdrew == "timeout" or (move.is_action and is_theirs)):
                    continue
                assert attended, "a clock ran while nobody was there"
                if move.seat not in people:
                    continue
                if self._spent[people[move.seat]] >= ALLOWANCE_SECONDS:
                    self._tally["allowances spent"] += 1
                    continue
                if move.is_action:
                    continue  # Its turn may have been shortened by earlier time-outs.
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
