"""Sees all that goes into and out of a simulated server, and asserts what must hold."""

import logging
from collections import Counter
from functools import cache
from hashlib import sha256

from gamenight_protocol import messages, text
from gamenight_protocol.codec import as_sent
from gamenight_protocol.fairness import Seed, commitment_to
from gamenight_protocol.screens import Banner
from tests.simulation.attendance import Attendance
from tests.simulation.doorkeeper import Doorkeeper
from tests.simulation.fairness import Fairness
from tests.simulation.history import History
from tests.simulation.referee import Referee
from tests.simulation.usher import Usher
from tests.support.hosting import ADMIN_KEY

name_key = cache(text.name_key)


class BotFault(Exception):
    """The one exception that a simulation provokes, and so the only one that may be logged."""


class Witness(logging.Handler):
    def __init__(self, server):
        super().__init__()
        self.server = server
        self.tally = Counter()
        self.referee = Referee(server, self.tally)
        self.doorkeeper = Doorkeeper(server, self.tally)
        self._usher = Usher(server, self.tally)
        self.attendance = Attendance(server, self.tally)
        self.histories = {}
        """By match id, for as long as a match can change or be shown."""
        self.rooms = {}
        """As they stand now."""
        self._fairness = Fairness(server, self.tally)
        self._committed_rooms = {}
        self._commitments = {}
        self._match_ids = set()
        self._tokens = {}
        self._acts_sent = set()
        self._acts_accepted = set()
        self._complaints = []

    def emit(self, record):
        line = record.getMessage()
        fault = record.exc_info and record.exc_info[1]
        if record.levelno > logging.INFO and not isinstance(fault, BotFault):
            self._complaints.append(f"the server logged: {self.format(record)}")
        if any(token in line for token in (*self._tokens, ADMIN_KEY)):
            self._complaints.append(f"a token or key was logged: {line}")

    def note_command(self, line, command):
        self.tally["commands"] += 1
        self._usher.note_command(line, command)
        if command["type"] == "act" and (player := line.session.player):
            self._acts_sent.add(
                (player.id, command["match"], command["turn"], str(command["action"]))
            )
        if "id" in command and not line.session.dismissed:
            line.unanswered[command["id"]] = command

    def after_step(self, *, refused=False):
        assert not self._complaints, self._complaints[0]
        before, rooms = self.rooms, self.server.hub.lobby.rooms
        for room in rooms.values():
            if room.rounds.latest and room.rounds.latest.match.setup.match not in self.histories:
                self._note_match(room)
        moved = sum(self._check_new_moves(history) for history in self.histories.values())
        self._fairness.after_step()
        self.rooms = {code: _essence(room) for code, room in rooms.items()}
        assert not (refused and (moved or self.rooms != before)), "an error changed something"

    def after_flush(self, lines):
        """The hub has committed, and has written to these lines."""
        hub = self.server.hub
        self.after_step()  # tournaments open and close their tables at a flush
        secrets = [room.rounds.secret for room in hub.lobby.rooms.values()]
        for room in hub.lobby.rooms.values():
            if room.rounds.running:
                secrets.append(
                    Seed.of_match(room.rounds.secret, room.rounds.running.match.setup.entropies).key
                )
        for line in lines:
            self._check_payloads(line, secrets)
        self.referee.after_flush(self.histories)
        self.doorkeeper.after_flush()
        self.attendance.after_flush()
        names = [name_key(player.name) for line in lines if (player := line.session.player)]
        assert len(names) == len(set(names)), f"two who are connected share a name: {names}"
        shown = {
            room.rounds.latest.match.setup.match
            for room in hub.lobby.rooms.values()
            if room.rounds.latest
        }
        for match, history in list(self.histories.items()):
            self._match_ids.add(match)
            if history.committed < len(history.moves) and (match in shown or not history.practice):
                stored = history.stored_moves(self.server.database)
                assert stored == history.moves, "a move that was shown is not in the journal"
            history.committed = len(history.moves)
            if match not in shown:
                assert history.match.result, f"match {match} vanished without an end"
                self.tally[f"{history.setup.game} ended"] += 1
                del self.histories[match]
        self._committed_rooms = self.rooms
        self._fairness.after_flush()

    def token_of(self, player):
        """None if the welcome that held it was lost."""
        hashes = {sha256(token.encode()).digest(): token for token in self._tokens}
        return hashes.get(player.token_hash)

    def after_sleep(self):
        self._fairness.restart_clocks()

    def after_crash(self):
        """All that was committed is back, and nothing else."""
        rooms = self.server.hub.lobby.rooms
        assert rooms.keys() <= self._committed_rooms.keys(), "a closed room came back"
        for code, committed in self._committed_rooms.items():
            if committed["clients"]:  # without any it may close, having lost its spectators
                assert code in rooms, f"room {code} was lost"
                changes = {
                    k: (v, committed[k])
                    for k, v in _essence(rooms[code]).items()
                    if v != committed[k]
                }
                assert not changes, f"room {code} came back changed: {changes}"
        self.doorkeeper.after_crash()
        self._fairness.after_crash()
        self.attendance.after_crash()
        closed = self._committed_rooms.keys() - rooms.keys()
        self.referee.after_crash([each for each in self.histories.values() if each.code in closed])
        earlier, self.histories = self.histories, {}
        for room in rooms.values():
            if room.rounds.latest:
                history = earlier[room.rounds.latest.match.setup.match]
                history.go_back_to_the_commit()
                history.match = room.rounds.latest.match
                assert as_sent(history.match.setup) == as_sent(history.setup), (
                    "a match was dealt anew"
                )
                assert as_sent(history.match.moves) == as_sent(history.moves), "a move was lost"
                self.histories[history.setup.match] = history
                self.tally["matches recovered"] += bool(room.rounds.running)
        self.after_step()

    def _note_match(self, room):
        setup = room.rounds.latest.match.setup
        assert setup.match not in self._match_ids, "a match id was used twice"
        assert room.settings.min_seats <= len(setup.players) <= room.settings.max_seats
        self.histories[setup.match] = History(room)

    def _check_new_moves(self, history):
        if len(history.moves) == len(history.match.moves):
            return False
        for move, turn in history.catch_up():
            self.tally[move.withdrew or move.event or "moves"] += 1
            if move.is_action and (player := history.players.get(move.seat)):
                act = (player.id, history.setup.match, turn, str(move.action))
                if act not in self._acts_sent:
                    problem = f"a move was applied twice, or never sent: {move}"
                    assert history.is_made_by_the_house(move), problem
                    self.tally["made for a player"] += 1
        return True

    def _check_payloads(self, line, secrets):
        for payload, message in line.take_payloads():
            assert not any(secret in payload for secret in secrets), f"a secret is in {message}"
            if type(message) is messages.Welcome:
                self._check_welcome(line, message)
                payload = payload.replace(message.token.encode(), b"")
            if type(message) not in (messages.State, messages.Ok):
                assert not any(token.encode() in payload for token in self._tokens), (
                    "a token leaked"
                )
            self.doorkeeper.check_payload(message)
            self._usher.note_message(line, message)
            match message:
                case messages.State(view=None, banner=Banner()):
                    self._check_featured(message)
                case messages.State():
                    self._check_state(line, message)
                case messages.Room():
                    line.room = message
                case messages.Left():
                    line.room = line.state = None
                case messages.Report():
                    self.referee.note_report(message)
                case messages.Ok() | messages.Error():
                    self._check_answer(line, message)
        assert not line.unanswered, f"never answered: {line.unanswered}"
        if line.session.player:
            self._check_up_to_date(line, line.session.player)
            if line.session.viewing:
                self._usher.after_flush(line)

    def _check_welcome(self, line, welcome):
        line.name, line.player_id = welcome.name, line.greeted_as.id
        assert sha256(welcome.token.encode()).digest() == line.greeted_with
        first_owner = self._tokens.setdefault(welcome.token, line.player_id)
        assert first_owner == line.player_id or line.player_id in self.doorkeeper.heirs

    def _check_featured(self, state):
        assert (state.seat, list(state.legal)) == (None, []), "a big screen got a seat's state"
        self.tally["featured"] += 1

    def _check_state(self, line, state):
        history = self.histories[state.match]
        assert state.seat in (None, history.seat_of(line.player_id)), "another seat's view was sent"
        assert line.room, "a state came before its room"
        earliest = max(history.committed, line.places.get(state.match, 0))
        line.places[state.match], line.state = history.place_of(state, earliest), state
        commitment = commitment_to(history.setup.secret)
        assert self._commitments.setdefault(commitment, state.match) == state.match, "an old secret"
        if state.result:
            assert state.result.secret == history.setup.secret
            assert line.room.phase == "waiting"
            assert line.room.commitment != commitment
        else:
            assert (line.room.phase, line.room.commitment) == ("playing", commitment)

    def _check_answer(self, line, answer):
        code = getattr(answer, "code", "ok")
        assert code != "internal", "a command got `internal`"
        self.tally[code] += 1
        if answer.id is None:
            return
        assert answer.id in line.unanswered, f"answered twice: {answer}"
        command = line.unanswered.pop(answer.id)
        self.tally[f"{command['type']} {code}"] += 1
        if command["type"] == "act" and code == "ok":
            history, turn = self.histories[command["match"]], command["turn"]
            act = (command["match"], line.player_id, turn)
            assert act not in self._acts_accepted, f"a move was applied twice: {command}"
            self._acts_accepted.add(act)
            made = history.actions_of(history.seat_of(line.player_id))
            assert made[turn : turn + 1] == [command["action"]], "an accepted move was not made"

    def _check_up_to_date(self, line, player):
        room = self.server.hub.lobby.room_of.get(player)
        assert (line.room and line.room.room) == (room and room.code), "in another room than told"
        if room is None:
            return
        told, seating = line.room, room.seating
        assert list(told.seats) == [member.info() for member in seating.seats], "stale seats"
        assert (told.phase, told.spectators) == (room.phase, len(seating.spectators))
        assert told.spectators <= self.server.hub.world.max_spectators, "too many spectators"
        assert told.commitment == commitment_to(room.rounds.secret)
        if seating.clients:
            players = [player.name for player in (*seating.clients, *seating.queue)]
            assert told.owner in players, "an absent owner"
        assert list(told.queue) == [member.info() for member in seating.queue.values()]
        assert (told.game, told.paused) == (room.settings.game, room.pause.active)
        if room.rounds.running:
            match, state = room.rounds.running.match, line.state
            assert state, "a running match was not shown"
            assert (state.match, state.seat) == (match.setup.match, seating.member(player).seat)
            place = line.places[state.match]
            if match.spec.private_turns:  # Then a move that changes nothing for them is not sent.
                place = self.histories[state.match].place_of(state, len(match.moves))
            assert place == len(match.moves), "a move was not shown"


def _essence(room):
    """All of a room that must outlast a crash, and that a refused command must leave alone."""
    seating, table = room.seating, room.rounds.latest
    return {
        "settings": room.settings,
        "seats": [(member.name, member.stored()) for member in seating.seats],
        "clients": len(seating.clients),
        "watching": [player.id for player in seating.spectators if not player.bot],
        "queue": [member.stored() for member in seating.queue.values()],
        "pause": room.pause.stored(),
        "owner": seating.owner and seating.owner.id,
        "deal": (room.rounds.finished, room.rounds.secret),
        "match": table and (table.match.setup.match, len(table.match.moves), room.phase),
    }
