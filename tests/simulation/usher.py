"""Holds the guests' screens, clocks and notices to what the server is really doing."""

from collections import Counter
from math import inf

from msgspec import to_builtins

from gamenight_client.session.screens import OpenScreens
from gamenight_protocol import messages
from gamenight_protocol.codec import as_sent
from gamenight_protocol.screens import BigScreen, RoomScreen
from gamenight_server.core.commands.sender import Sender
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.room import room_screen

# The commands by which a guest changes their own seat, and so needs no telling.
MOVING = {"create", "quick_match", "join", "queue", "watch", "go", "leave", "submit"}
MOVING |= {"enter_tournament", "leave_tournament", "hello"}


class Seen:
    """What one guest's connection has been sent."""

    def __init__(self):
        self.screens = OpenScreens()
        self.notices = []
        """Since the last flush."""
        self.moved_themselves = True
        self.deadlines = {}
        self.state = self.seat = self.turn = None
        self.results, self.at_table = None, False


class Usher:
    def __init__(self, server, tally):
        self.server, self.tally = server, tally

    def note_command(self, line, command):
        line.seen.moved_themselves |= command["type"] in MOVING

    def note_message(self, line, message):
        seen = line.seen
        match message:
            case messages.Screens():
                seen.screens.update(message)
                for name in message.main.keys() & {"banner", "alert"}:
                    seen.deadlines[name] = self._deadline(getattr(seen.screens.main, name))
            case messages.State(banner=banner) if banner and message.view is not None:
                seen.state, seen.deadlines["state"] = message, self._deadline(banner)
            case messages.Notice():
                seen.notices.append(message)
            case messages.Left():
                seen.state = None

    def after_flush(self, line):
        seen, player = line.seen, line.session.player
        room = self.server.hub.lobby.room_of.get(player)
        if not isinstance(seen.screens.main, BigScreen):
            self._check_up_to_date(line, room)
            self._check_clocks(seen, player, room)
        self._check_notices(seen, player, room)
        seen.notices, seen.moved_themselves = [], False

    def _deadline(self, banner):
        """When the clock that waits for this guest ends, if one does and says what it costs."""
        clock = banner and banner.clock
        return self.server.now + clock.seconds_left if clock and clock.own and clock.text else inf

    def _check_up_to_date(self, line, room):
        shown = line.seen.screens.main
        assert isinstance(shown, RoomScreen) == bool(room), "on the wrong screen"
        if room is None or (room.rounds.running and not room.settings.turn_seconds):
            return  # These go by a timer.
        if line.session.hidden and room.time.absence.allowance_of(line.session.player) < 1:
            return  # Their Pause has lapsed with the time, on a page that is out of sight.
        guest = Guest.of(Sender(self.server.hub.evening, line.session, line.session.player), {}, {})
        due = _timeless(as_sent(room_screen(guest, room)))
        for name, value in _timeless(to_builtins(shown, builtin_types=(bytes,))).items():
            assert as_sent(value) == due[name], (
                f"a stale screen: {name} is {value}, not {due[name]}"
            )

    def _check_clocks(self, seen, player, room):
        costs = []
        if room and (member := room.seating.clients.get(player)):
            pairing, turns = (
                self.server.hub.evening.tournaments.pairing_at(room),
                room.rounds.running,
            )
            if not (member.ready or (pairing and pairing.decided)):
                costs.append(("banner", room.deadlines.for_ready))
            for time in turns.times_left(self.server.now) if turns else ():
                if time.seat == member.seat:
                    assert seen.screens.main.banner is None, "a banner hides the turn's clock"
                    costs.append(("state", self.server.now + time.seconds))
        directors = self.server.hub.evening.tournaments.of(player)
        calls = [director.tables.calls.get(player) for director in directors]
        costs.append(("alert", min((c.deadline for c in calls if c and c.busy), default=inf)))
        for where, deadline in costs:
            if self.server.now < deadline < inf:
                # A message is worded at its step, which may be a long wait before its flush.
                assert seen.deadlines.get(where, inf) < inf, f"a clock is not shown in the {where}"
                self.tally[f"clock in the {where}"] += 1

    def _check_notices(self, seen, player, room):
        personal = [each.text for each in seen.notices if each.kind == "personal"]
        numbers = [each.number for each in seen.notices if each.kind != "turn"]
        assert numbers == sorted(set(numbers)), "notices came twice, or out of order"
        seating = room and room.seating
        seat = room and (room.code, player in seating.clients, player in seating.queue)
        if seat != seen.seat and not seen.moved_themselves and not self._was_cleared(seen, room):
            assert personal, f"{seen.seat} became {seat} without a notice"
            self.tally["notices of a seat"] += 1
        state = seen.state
        turn = (state.match, state.turn) if room and state and state.legal else None
        if turn and turn != seen.turn and not (seen.turn and state.scene.get("rapid")):
            calls = [each for each in seen.notices if each.text == "Your turn."]
            assert calls or seen.moved_themselves, f"a turn came without a notice: {turn}"
            self.tally["notices of a turn"] += 1
        results = self._results(player)
        if seen.results is not None and results - seen.results and not seen.moved_themselves:
            assert personal, f"no notice of {results - seen.results}"
            self.tally["notices of a pairing"] += 1
        # A call warns of a forfeit, and is made again each time that its clock starts anew.
        news = [text for text in personal if not text.endswith("or you forfeit.")]
        of_pairings = Counter(text for text in news if " beat" in text or "forfeit" in text)
        assert max(of_pairings.values(), default=0) <= len(results) + 1, f"told twice: {personal}"
        seen.seat, seen.turn, seen.results = seat, turn, results
        seen.at_table = bool(room and room.settings.tournament)

    def _was_cleared(self, seen, room):
        """A tournament tells of a pairing's end once, and not again when it clears the table."""
        return seen.at_table and room is None

    def _results(self, player):
        return {
            (director.id, number)
            for director in self.server.hub.evening.tournaments.of(player)
            if (entrant := director.tournament.entrant(player.id)) and not entrant.left
            for number, round in enumerate(director.tournament.rounds)
            for pairing in round
            if pairing.decided and director.tournament.entrants.index(entrant) in pairing.seeds
        }


def _timeless(value):
    if isinstance(value, dict):
        return {name: _timeless(each) for name, each in value.items() if "seconds" not in name}
    return [_timeless(each) for each in value] if isinstance(value, list | tuple) else value
