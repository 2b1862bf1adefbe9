"""Telling the people in a room, in the right order: a `room` always comes ahead of a `state`."""

from collections.abc import Callable

from gamenight_protocol import messages
from gamenight_protocol.codec import encode
from gamenight_protocol.terms import Seat
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.absence import Absence
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world.sessions import Payload, Player, Session
from gamenight_server.core.world.world import World


class Broadcast:
    """However much changes in a room at once, it is described once.

    The first change puts an empty payload in everyone's queue. That is filled in as late as can be:
    before a message that depends on it, or else before the queues are delivered.
    """

    __slots__ = (
        "_absence",
        "_clock",
        "_notices",
        "_outbox",
        "_placeholder",
        "_seating",
        "_situation",
    )

    def __init__(self, world: World, seating: Seating, absence: Absence) -> None:
        self._absence = absence
        self._outbox = world.outbox
        self._notices = world.notices
        self._clock = world.clock
        self._seating = seating
        self._situation: object = None
        self._placeholder: tuple[bytearray, Callable[[], messages.Room]] | None = None

    def room(self, describe: Callable[[], messages.Room], newcomer: Player | None = None) -> None:
        """The room has changed. A newcomer was not there for the changes so far."""
        if self._placeholder is None:
            self._placeholder = (payload := bytearray(), describe)
            crowded = self._seating.crowded
            for player in self._seating.everyone():
                self._send_about_room(player, payload, at_once=not crowded)
            self._outbox.before_delivery(self._fill_in)
        elif newcomer and (session := newcomer.session):
            self._notices.redraw(session)
            if session.raw:
                self._outbox.send_once(session, self._placeholder[0])

    def note_situation(self, situation: object) -> None:
        """A crowd's screens follow its comings and goings slowly, and only this at once."""
        if situation != self._situation:
            self._situation = situation
            self.redraw()

    def redraw(self) -> None:
        """Something has changed that only the guests' screens show."""
        for player in self._seating.everyone():
            self._notices.redraw(player.session)

    def match(self, turns: Turns) -> None:
        if self._placeholder:
            self._fill_in()
        seating, match, now = self._seating, turns.match, self._clock()
        if match.spec.private_turns:
            self._match_to_those_it_changes_for(turns)
            return
        seconds_left, racing = turns.seconds_left(None, now), len(match.to_act) > 1
        for player, member in seating.clients.items():
            if (session := player.session) is None:
                continue
            if session.viewing:
                self.match_to(player, turns)
                continue
            own = turns.seconds_left(member.seat, now) if racing else seconds_left
            if session.scenes and not match.is_plug_in:
                # A plug-in's scene may be slow or fail, so it must not wait for the shared flush.
                self._outbox.send_later(session, match.snapshot(member.seat, own))
            else:
                self._outbox.send(session, match.state_for(member.seat, own, session.scenes))
        if seating.spectators:
            self._match_to_spectators(turns)

    def _match_to_those_it_changes_for(self, turns: Turns) -> None:
        """The very arrival of a message must not tell that somebody else has moved."""
        for player in self._seating.everyone():
            seat, session = self._seating.member(player).seat, player.session
            if session and session.shown != turns.shown_to(seat):
                self.match_to(player, turns)

    def _match_to_spectators(self, turns: Turns) -> None:
        shared: dict[tuple[bool, bool, bool], bytes] = {}
        for player, member in self._seating.spectators.items():
            if member.seat is not None:  # They played in this match, and then lost their seat.
                self.match_to(player, turns)
            elif session := player.session:
                wishes = (session.viewing is None, session.scenes, session.raw)
                if wishes not in shared:
                    shared[wishes] = self._state(session, turns, None)
                self._outbox.send(session, shared[wishes])

    def match_to(self, player: Player, turns: Turns) -> None:
        self._fill_in()
        if session := player.session:
            seat = self._seating.member(player).seat
            self._outbox.send(session, self._state(session, turns, seat))
            session.shown = turns.shown_to(seat) if turns.match.spec.private_turns else None
            if session.viewing:
                self._call_to_move(player, session, turns, seat)

    def call_back_to_play(self, turns: Turns) -> None:
        """A pause is over. Whoever is to move may have walked off during it."""
        for player, member in self._seating.clients.items():
            if member.seat in turns.match.legal:
                self._notices.call(player, "Your turn.")

    def goodbye(self, player: Player, left: messages.Left) -> None:
        """Call this while the player is still in the room, as they must last see it."""
        self._fill_in()
        self._send_about_room(player, encode(left))

    def _state(self, session: Session, turns: Turns, seat: Seat | None) -> bytes:
        now = self._clock()
        if session.viewing:
            player = session.player
            allowance = self._absence.allowance_of(player) if player and not player.bot else 0
            return turns.narrated_state(seat, now, view=session.raw, allowance=allowance)
        return turns.match.state_for(seat, turns.seconds_left(seat, now), session.scenes)

    def _call_to_move(
        self, player: Player, session: Session, turns: Turns, seat: Seat | None
    ) -> None:
        """Once for each turn. It is urgent unless the turn follows straight on their own move."""
        match, before = turns.match, session.called_to
        if seat is None or seat not in match.legal:
            session.called_to = None
            return
        session.called_to = (match.id, match.turns[seat])
        goes_on = before is not None and before[0] == match.id
        if before != session.called_to and not (goes_on and turns.commentary.scene(seat).rapid):
            self._notices.call(player, "Your turn.", urgent=not goes_on)

    def _send_about_room(self, player: Player, payload: Payload, *, at_once: bool = True) -> None:
        if session := player.session:
            if session.viewing:
                self._notices.redraw(session, at_once=at_once)
            if session.raw:
                self._outbox.send(session, payload)

    def _fill_in(self) -> None:
        if self._placeholder:
            (payload, describe), self._placeholder = self._placeholder, None
            payload += encode(describe())
