"""Keeping each guest's screens up to date, by sending the fields that have changed."""

import logging
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from math import inf
from typing import Any

from msgspec import Raw
from msgspec.structs import astuple

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import Open, Viewing
from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Screens
from gamenight_protocol.screens import Banner, MainScreen, Screen, Sheet
from gamenight_protocol.text import excerpt
from gamenight_server.core.commands.sender import Sender
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.room.room import Room
from gamenight_server.core.screens.big import Stage
from gamenight_server.core.screens.browsing import Browsing, is_history, short_spell
from gamenight_server.core.screens.form import form_screen
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.lobby import BUSY_FIELDS, lobby_screen
from gamenight_server.core.screens.replays import Replays
from gamenight_server.core.screens.room import room_screen
from gamenight_server.core.screens.standings import podium_screen
from gamenight_server.core.screens.tournament import tournament_screen
from gamenight_server.core.world import limits
from gamenight_server.core.world.rates import Allowances
from gamenight_server.core.world.sessions import Session

log = logging.getLogger("gamenight")


@dataclass(slots=True)
class _Viewer:
    sender: Sender
    viewing: Viewing
    podium_seen: int
    position: int
    """Where its screens go among the messages of this flush: first, but after a `welcome`."""
    browsing: Browsing
    place: Room | None = None
    greeted: bool = False
    main: dict[str, int] = field(default_factory=dict)
    """The hash of each field as it was last sent, as in `sheet`."""
    sheet: dict[str, int] = field(default_factory=dict)
    stage: Stage | None = None


class Viewers:
    """A room's screen is drawn when something happens there. The busier ones go by a timer."""

    def __init__(self, evening: Evening) -> None:
        self._world = evening.lobby.world
        self._viewers: dict[Session, _Viewer] = {}
        self._lasting: dict[Any, Any] = {}
        self._replays = Replays(self._world)
        self._allowances = Allowances()
        self._timed: dict[float, dict[Session, float]] = {}
        """By interval: when each is next drawn, the earliest first."""

    def add(self, sender: Sender, viewing: Viewing) -> None:
        """Call this just after the `welcome`."""
        notices, session = self._world.notices, sender.session
        seen = min(viewing.seen or notices.last_number, notices.last_number)
        position = self._world.outbox.count_for(session)
        self._viewers[session] = _Viewer(sender, viewing, seen, position, Browsing(self._replays))
        notices.redraw(session)
        notices.send_missed(sender.player, viewing.seen)
        has_missed_nothing = self._world.outbox.count_for(session) == position
        if viewing.room and sender.room is None and has_missed_nothing:
            # A restart forgets the notice that gave the reason, and a new server never had one.
            notices.tell(sender.player, f"You are no longer in room {excerpt(viewing.room)}.")

    def forget(self, session: Session) -> None:
        if self._viewers.pop(session, None):
            self._stop_timer(session)

    def prepare(self, session: Session) -> None:
        """Call this after an `open`. A costly sheet is drawn now, so that its guest pays for it."""
        viewer = self._viewers.get(session)
        if viewer and is_history(viewer.viewing.opened):
            viewer.browsing.follow(viewer.viewing.opened)
            guest = Guest.of(viewer.sender, {}, self._lasting)
            try:
                viewer.browsing.draw(guest, short_spell(self._world.clock))
            except Refused:
                viewer.viewing.opened = None
                raise

    def send_changes(self) -> None:
        """Call this before each flush, once nothing more will change."""
        notices = self._world.notices
        if not (notices.outdated or notices.slightly_outdated or self._viewers):
            return
        now, cache = self._world.clock(), dict[Any, Any]()
        while notices.slightly_outdated:
            session, _ = notices.slightly_outdated.popitem()
            if session in self._viewers:
                self._start_timer(session, limits.LISTING_INTERVAL_SECONDS, now)
        sessions, notices.outdated = notices.outdated | dict.fromkeys(self._due(now)), {}
        has_time = short_spell(self._world.clock)
        for session in sessions:
            self._stop_timer(session)
            if (viewer := self._viewers.get(session)) and session.player:
                try:
                    self._send(viewer, cache, now, has_time)
                except Exception:  # It must not keep everybody else's moves from being sent.
                    log.exception("A screen could not be drawn.")

    def _due(self, now: float) -> list[Session]:
        due: list[Session] = []
        for interval, sessions in sorted(self._timed.items()):
            for session, when in sessions.items():
                if when > now or len(due) == limits.MAX_TIMED_SCREENS_AT_ONCE:
                    break
                if interval == limits.LISTING_INTERVAL_SECONDS:
                    # Thousands in the lobby take turns, so that drawing it leaves time for moves.
                    if self._allowances.exhausted(limits.TIMED_SCREENS, now):
                        break
                    self._allowances.spend(limits.TIMED_SCREENS, now)
                due.append(session)
        return due

    def _start_timer(self, session: Session, interval: float, now: float) -> None:
        """All fall due together, so that they share the work."""
        self._timed.setdefault(interval, {}).setdefault(session, (now // interval + 1) * interval)

    def _stop_timer(self, session: Session) -> None:
        for sessions in self._timed.values():
            sessions.pop(session, None)

    def _send(
        self, viewer: _Viewer, cache: dict[Any, Any], now: float, has_time: Callable[[], bool]
    ) -> None:
        sender, viewing, world = viewer.sender, viewer.viewing, self._world
        guest, room = Guest.of(sender, cache, self._lasting), sender.room
        arrived = room is not viewer.place or not viewer.greeted
        _turn_sheet(viewer, guest)
        viewing.opened = viewer.browsing.follow(viewing.opened)
        had_sheet = bool(viewer.sheet)
        main, sheet = _main_screen(viewer, guest), _sheet(viewer, guest, has_time)
        is_covered = sheet and guest.in_a_crowd and not arrived
        message = Screens(
            _changes(main, viewer.main, BUSY_FIELDS if is_covered else ()),
            _changes(sheet, viewer.sheet) if sheet else None,
            Viewing(viewing.opened, viewing.room, world.notices.last_number, viewing.receipts),
            (room or sender.lobby).chat.lines if arrived else None,
        )
        if sheet is None:
            viewer.sheet.clear()
        if arrived or message.main or message.sheet or had_sheet != bool(sheet):
            world.outbox.insert(sender.session, viewer.position, encode(message))
        viewer.place, viewer.greeted, viewer.position = room, True, 0
        if viewer.browsing.is_waiting:
            world.notices.redraw(sender.session)
        if (interval := _interval(guest, viewing.opened)) < inf:
            self._start_timer(sender.session, interval, now)


def _turn_sheet(viewer: _Viewer, guest: Guest) -> None:
    """Close the sheet of a guest who has moved, and open one that they should see."""
    viewing, room, left = viewer.viewing, guest.room, viewer.place
    if viewing.opened and viewing.opened.screen == "big":
        return
    if (code := room.code if room else None) != viewing.room:
        viewer.browsing.leave()
        tournament = left.settings.tournament if left and not room else None
        viewing.room, viewing.opened = code, Open("tournament", tournament) if tournament else None
    is_busy = room is not None and room.is_playing(guest.player)
    if viewer.podium_seen < guest.evening.podium_notice and not is_busy:
        viewer.podium_seen, viewing.opened = guest.evening.podium_notice, Open("podium")


def _main_screen(viewer: _Viewer, guest: Guest) -> MainScreen:
    if (opened := viewer.viewing.opened) and opened.screen == "big":
        viewer.stage = viewer.stage or Stage(viewer.sender.session)
        return viewer.stage.screen(guest, opened.boards)
    viewer.stage = None
    return room_screen(guest, guest.room) if guest.room else lobby_screen(guest)


def _sheet(viewer: _Viewer, guest: Guest, has_time: Callable[[], bool]) -> Sheet | None:
    """One that can no longer be shown, such as a form that would be refused, is closed."""
    try:
        match opened := viewer.viewing.opened:
            case Open(screen="lobby"):
                return lobby_screen(guest)
            case Open(screen="tournament"):
                id = guest.evening.tournaments.meant_by(guest.player, opened.tournament)
                return tournament_screen(guest, id, opened.round, opened.page or 1)
            case Open(screen="club" | "replay"):
                return viewer.browsing.sheet(guest, has_time)
            case Open(screen="podium"):
                return podium_screen(guest)
            case Open(screen="form"):
                return form_screen(guest, opened)
    except Refused:
        viewer.viewing.opened = None
    return None


def _changes(screen: Screen, sent: dict[str, int], held: Container[str] = ()) -> dict[str, Any]:
    """The fields that differ from those `sent`, which it brings up to date. The `held` wait."""
    changes = {}
    if sent.get("kind") != hash(kind := encode(screen.__struct_config__.tag)):
        sent.clear()
        changes["kind"], sent["kind"] = Raw(kind), hash(kind)
    for name, value in zip(screen.__struct_fields__, astuple(screen), strict=True):
        if name in held and name in sent:
            continue
        digest = hash(encoded := encode(value))
        # A clock that reads the same as before has been started again.
        if sent.get(name) != digest or (type(value) is Banner and value.clock):
            changes[name], sent[name] = Raw(encoded), digest
    return changes


def _interval(guest: Guest, opened: Open | None) -> float:
    screen, room = opened.screen if opened else None, guest.room
    if screen == "big":
        return limits.BIG_SCREEN_INTERVAL_SECONDS
    if room is None or screen in ("lobby", "tournament"):
        return limits.LISTING_INTERVAL_SECONDS
    # Whether the owner of an untimed match may remove a rival depends on how long they take.
    untimed = room.rounds.running and not room.settings.turn_seconds
    if untimed and room.seating.owner is guest.player and len(room.seating.clients) > 1:
        return limits.LISTING_INTERVAL_SECONDS
    return inf
