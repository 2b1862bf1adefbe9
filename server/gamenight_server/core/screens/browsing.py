"""A guest's way through the club's history: where they have been, and what they were shown."""

from collections.abc import Callable
from math import inf
from typing import Final

from msgspec.structs import replace

from gamenight_protocol.commands import Open
from gamenight_protocol.screens import ClubScreen, Offer, ReplayScreen
from gamenight_server.core.screens.club import club_screen, is_tab
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.replay import replay_screen
from gamenight_server.core.screens.replays import Replays

MAX_TRAIL: Final = 20
FRESH_SECONDS: Final = 2
SPELL_SECONDS: Final = 0.005


def is_history(opened: Open | None) -> bool:
    return opened is not None and opened.screen in ("club", "replay")


def short_spell(clock: Callable[[], float]) -> Callable[[], bool]:
    """A function that tells whether there is time left. The spell begins when it is first asked."""
    until = inf

    def has_time() -> bool:
        nonlocal until
        now = clock()
        until = min(until, now + SPELL_SECONDS)
        return now < until

    return has_time


class Browsing:
    """These sheets cost far more than the lobby under them, so the last one drawn is kept."""

    def __init__(self, replays: Replays) -> None:
        self._replays = replays
        self._trail: list[Open] = []
        self._sheet: ClubScreen | ReplayScreen | None = None
        self._due_at = -inf

    @property
    def is_waiting(self) -> bool:
        """Whether it should be drawn again at the next flush."""
        return bool(self._trail) and is_history(self._trail[-1]) and self._due_at == -inf

    def follow(self, opened: Open | None) -> Open | None:
        """What to open. Closing a tournament that was reached from here leads back here."""
        trail = self._trail
        if opened is None and len(trail) > 1 and trail[-1].screen == "tournament":
            opened = trail[-2]
        if trail and opened == trail[-1]:
            return opened
        self._due_at = -inf
        if opened and (is_history(opened) or (trail and opened.screen == "tournament")):
            places = [] if is_tab(opened) else [*map(_place, trail)]
            kept = places.index(_place(opened)) if _place(opened) in places else len(places)
            self._trail = [*trail[:kept], opened][-MAX_TRAIL:]
        else:
            self.leave()
        return opened

    def leave(self) -> None:
        self._trail, self._sheet = [], None

    def sheet(self, guest: Guest, has_time: Callable[[], bool]) -> ClubScreen | ReplayScreen | None:
        if guest.world.clock() >= self._due_at and has_time():
            self.draw(guest, has_time)
        return self._sheet

    def draw(self, guest: Guest, has_time: Callable[[], bool]) -> None:
        *behind, opened = self._trail
        sheet: ClubScreen | ReplayScreen
        self._due_at = guest.world.clock() + FRESH_SECONDS
        if opened.screen == "replay":
            sheet = replay_screen(guest, opened, self._replays, has_time)
            self._due_at = -inf if sheet.loading else inf
        else:
            sheet = club_screen(guest, opened, self._trail[0].topic)
        if not is_tab(opened):
            back = Offer("back", "Back", behind[-1] if behind else Open("club"), "escape")
            sheet = replace(sheet, offers=[back, *sheet.offers])
        self._sheet = sheet


def _place(opened: Open) -> Open:
    """Turning a page, or stepping through a replay, goes nowhere new."""
    return replace(opened, page=None, round=None, step=0)
