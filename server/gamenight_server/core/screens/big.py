"""The big screen. The server chooses which matches, tournament and podium it features."""

from dataclasses import dataclass
from math import inf

from gamenight_protocol.limits import MAX_ENTRANTS
from gamenight_protocol.screens import Banner, BigScreen, Board, Ceremony, TournamentScreen
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room
from gamenight_server.core.screens import alert, lobby, room_banner
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.standings import last_evening, tonight
from gamenight_server.core.screens.tournament import tournament_screen
from gamenight_server.core.world.limits import MAX_LISTED
from gamenight_server.core.world.sessions import Session

RESULT_SECONDS = 8
IDLE_SECONDS = 120
"""A match without a turn timer may stand still all night, so it then makes way for another."""
TOURNAMENT_SECONDS = 20
"""For each in turn, if there are several."""
PODIUM_SECONDS = 60
"""For so long, the end of an evening comes before all else."""


@dataclass(slots=True)
class _Featured:
    room: Room
    turns: Turns
    """It outlasts the room, since players often leave the moment that they have seen a result."""
    sent: object = None
    moved_at: float = 0


class Stage:
    """The matches that one big screen is showing, each until its result has been seen."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._featured: list[_Featured] = []
        self._last_shown: dict[str, float] = {}

    def screen(self, guest: Guest, capacity: int) -> BigScreen:
        now = guest.world.clock()
        listed = guest.shared("listed", lambda: guest.lobby.listing.rooms(MAX_LISTED))
        for each in self._featured:  # A result must be noticed first, so that it is then held.
            self._send_state(guest, each, now)
        is_evenings_end = now < guest.evening.ended_at + PODIUM_SECONDS
        playing = [room for room in listed if room.rounds.running]
        self._choose(playing, 0 if is_evenings_end else capacity, now)
        for each in self._featured:
            self._send_state(guest, each, now)
        tournament = _tournament(guest, now, beside=self._featured)
        ceremony = _ceremony(guest, now, tournament, beside=self._featured)
        inviting = (
            room for room in listed if not (room.rounds.running or room.settings.tournament)
        )
        open_rooms = [room for room in inviting if room.seating.has_space][: lobby.MOST_ROOMS]
        return BigScreen(
            alert=alert.host_pause(guest),
            boards=[_board(each) for each in self._featured],
            tournament=None if is_evenings_end else tournament,
            ceremony=ceremony,
            tonight=tonight(guest),
            rooms=[lobby.room_row(guest, room, []) for room in open_rooms],
            people=lobby.names_of_people(guest),
            offers=(),
        )

    def _choose(self, playing: list[Room], capacity: int, now: float) -> None:
        """A tournament's tables go first, and then the rooms that have waited longest."""
        last_shown = self._last_shown = {
            r.code: self._last_shown.get(r.code, -inf) for r in playing
        }
        held = [each for each in self._featured if not _is_over(each, now)][:capacity]
        waiting = [room for room in playing if all(room is not each.room for each in held)]
        waiting.sort(key=lambda room: (not room.settings.tournament, last_shown[room.code]))
        for room in waiting:
            idle = [each for each in held if now >= each.moved_at + IDLE_SECONDS]
            if len(held) == capacity and idle:
                held.remove(idle[0])
            if len(held) < capacity and room.rounds.running:
                held.append(_Featured(room, room.rounds.running, moved_at=now))
                last_shown[room.code] = now
        self._featured = held

    def _send_state(self, guest: Guest, featured: _Featured, now: float) -> None:
        turns = featured.turns
        position = turns.shown_to(None)
        if position != featured.sent:
            featured.sent, featured.moved_at = position, now
            guest.world.outbox.send(self._session, turns.narrated_state(None, now, view=False))


def _is_over(featured: _Featured, now: float) -> bool:
    return featured.turns.match.result is not None and now >= featured.moved_at + RESULT_SECONDS


def _board(featured: _Featured) -> Board:
    room, match = featured.room, featured.turns.match
    paused = "" if match.result else room_banner.paused_by(room)
    return Board(
        room.code, match.spec.title, match.id, Banner("paused", paused) if paused else None
    )


def _tournament(guest: Guest, now: float, beside: list[_Featured]) -> TournamentScreen | None:
    """Those under way take turns. The last to end stays for as long as nothing else is played."""
    summaries = lobby.tournament_summaries(guest)
    ids = [each.tournament for each in summaries if each.phase == "playing"]
    ids = ids or [each.tournament for each in summaries if each.phase == "entering"]
    if ids:
        id = ids[int(now / TOURNAMENT_SECONDS) % len(ids)]
    elif won := [each.tournament for each in summaries if each.winners]:
        id = max(won)
        if any(each.room.settings.tournament != id for each in beside):
            return None
    else:
        return None
    return tournament_screen(guest, id, rows=MAX_ENTRANTS)


def _ceremony(
    guest: Guest, now: float, tournament: TournamentScreen | None, beside: list[_Featured]
) -> Ceremony | None:
    if now < guest.evening.ended_at + PODIUM_SECONDS:
        return last_evening(guest)
    if beside:
        return None
    if tournament:
        return tournament.ceremony
    return None if tonight(guest).rows else last_evening(guest)
