"""Tells each event as it comes, in sentences and pictures."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.text import Text

from gamenight_client import rooms
from gamenight_client.client import Client
from gamenight_client.events import Event, Reconnected, Reconnecting
from gamenight_client.games import Presenter, presenter_for
from gamenight_client.plain.screen import Screen
from gamenight_client.wording import counted, listed
from gamenight_protocol.messages import (
    Announcement,
    Chat,
    Error,
    Left,
    Room,
    Rooms,
    State,
    Welcome,
)

WARNING_SECONDS = 10
GRACE_SECONDS = 0.5
MAX_NEW_ROOMS_TOLD = 3


class Narrator:
    """With `solo` it says nothing of rooms, as there is nobody to invite or to wait for.

    An `onlooker` cannot type, and is not offered a seat.
    """

    def __init__(
        self,
        screen: Screen,
        client: Client,
        *,
        solo: bool = False,
        hot_seat: bool = False,
        onlooker: bool = False,
        best_score: Callable[[], int | None] = lambda: None,
    ) -> None:
        self._screen = screen
        self._client = client
        self._solo = solo
        self._hot_seat = hot_seat
        self._onlooker = onlooker
        self._best_score = best_score
        self._room: Room | None = None
        self._state: State | None = None
        self._state_told_at = 0.0
        self._listed: set[str] | None = None
        self._drawn = Text()
        self._awaited = ""
        self._warning: asyncio.TimerHandle | None = None

    @property
    def presenter(self) -> Presenter:
        return presenter_for(self._room.game if self._room else "")

    def title(self, game: str) -> str:
        return next((each.title for each in self._client.welcome.games if each.name == game), game)

    def tell(self, event: Event) -> None:
        match event:
            case State():
                self._tell_state(event)
            case Room():
                self._tell_room(event)
            case Rooms():
                self._tell_new_rooms(event)
            case Left():
                self._forget_room("" if self._solo else rooms.leaving(event))
            case Welcome(room=None) if self._room:
                self._forget_room(f"You are no longer in room {self._room.room}.")
            case Chat():
                where = "chat" if event.room else "lobby"
                self._screen.say(f"[{where}] {event.name}: {event.text}", style="cyan")
            case Announcement():
                self._screen.say(f"[host] {event.text}", style="bold")
            case Error():
                self._screen.say(event.message)
            case Reconnecting():
                self._screen.say(f"{event.reason.rstrip('.')}. Reconnecting...", style="bold")
            case Reconnected():
                anew = " The server no longer knew you, so you start afresh."
                self._screen.say("Reconnected." + anew * event.fresh_start)

    def describe_room(self, room: Room) -> None:
        variant = f" ({room.variant})" if room.variant else ""
        timer = f"{room.turn_seconds:g} seconds a turn" if room.turn_seconds else "no turn timer"
        watching = f" {counted(room.spectators, 'spectator')}." if room.spectators else ""
        self._screen.say(
            f"Room {room.room}: {self.title(room.game)}{variant}, {timer}.{watching}",
            f"Seated: {listed(rooms.describe_seat(room, seat) for seat in room.seats)}.",
        )

    def describe_table(self, state: State) -> None:
        self._draw(state, again=True)
        self._screen.say(*self.presenter.status(state), self._best())

    def seconds_left(self) -> float | None:
        """Of the turn in the latest state."""
        if self._state is None or self._state.seconds_left is None:
            return None
        return max(0.0, self._state.seconds_left - (time.monotonic() - self._state_told_at))

    def close(self) -> None:
        if self._warning:
            self._warning.cancel()

    def _forget_room(self, why: str) -> None:
        self._room = self._state = self._listed = None
        self.close()
        self._screen.say(why)

    def _tell_new_rooms(self, lobby: Rooms) -> None:
        if self._room is None and self._listed is not None:
            new = [room for room in lobby.rooms if room.room not in self._listed]
            for room in new[:MAX_NEW_ROOMS_TOLD]:
                self._screen.say(f"New room {rooms.describe_listing(room, self.title(room.game))}")
        self._listed = {room.room for room in lobby.rooms}

    def _tell_room(self, room: Room) -> None:
        before, self._room = self._room, room
        if before is None or before.room != room.room:
            before = self._state = None
            self._awaited = ""
        if self._solo:
            return
        if before is None:
            self._screen.paragraph()
            self.describe_room(room)
        else:
            self._screen.say(*rooms.room_changes(before, room))
        seat = rooms.seat_of(room, self._client.name)
        unseated = seat is None and (before is None or rooms.seat_of(before, self._client.name))
        if unseated and not self._onlooker:
            self._screen.say("You are watching. Type join to take a seat.")
        if room.phase == "waiting" and (before is None or before.phase == "waiting"):
            self._tell_delay(before, room)

    def _tell_delay(self, before: Room | None, room: Room) -> None:
        seat = rooms.seat_of(room, self._client.name)
        if seat is None or seat.ready or len(room.seats) < room.min_seats:
            self._await(rooms.waiting_for(room))
        seconds = room.ready_seconds_left
        if seconds is None:
            self.close()
        elif before is None or before.ready_seconds_left is None:
            # In a quick match everyone is ready within the moment, and need not be hurried.
            self._later(GRACE_SECONDS, partial(self._count_down, seconds - GRACE_SECONDS))

    def _count_down(self, seconds: float) -> None:
        self._screen.say(rooms.countdown(max(seconds, 0)))
        self._warn(seconds, rooms.countdown(WARNING_SECONDS))

    def _tell_state(self, state: State) -> None:
        before, self._state = self._state, state
        self._state_told_at = time.monotonic()
        if before is None or before.match != state.match:
            before, self._drawn, self._awaited = None, Text(), ""
            self._announce(state)
        elif before.result:
            return  # sent again after a reconnection
        news = self.presenter.narrate(before, state)
        self._screen.say(*news)
        if state.result:
            self._tell_result(state, just_told=news)
        elif not state.legal:
            self._tell_others_turn(before, state)
        elif state.seconds_left is not None:
            self._warn(state.seconds_left, f"{WARNING_SECONDS} seconds left to move.")

    def _announce(self, state: State) -> None:
        self.close()
        title = self.title(self._room.game) if self._room else "A match"
        lead = "The last match of " if state.result and self._room and not self._solo else ""
        self._screen.paragraph()
        self._screen.say(f"{lead}{title}, with {listed(state.players)}.", style="bold")

    def _tell_others_turn(self, before: State | None, state: State) -> None:
        self.close()
        if self._solo:
            return
        if before is None:
            self.describe_table(state)
        elif state.seat is None or before.legal:
            self._draw(state)
        self._await(self.presenter.whose_turn(state))

    def _tell_result(self, state: State, just_told: list[str]) -> None:
        presenter = self.presenter
        self.close()
        self._awaited = ""
        self._screen.paragraph()
        self._draw(state, again=True)
        self._screen.say(*(line for line in presenter.summary(state) if line not in just_told))
        own = "" if self._hot_seat else presenter.own_outcome(state)
        self._screen.say(f"{presenter.headline(state)} {own}", style="bold")
        self._screen.say(self._best())
        if self._room and self._room.round > 1 and not (self._solo and self._best()):
            self._screen.say(rooms.tally(self._room))

    def _draw(self, state: State, *, again: bool = False) -> None:
        screen = self._screen
        picture = self.presenter.picture(state, unicode=screen.unicode, width=screen.width)
        if again or picture != self._drawn:
            screen.show(picture)
        self._drawn = picture
        if again:
            self._awaited = ""

    def _best(self) -> str:
        best = None if self._hot_seat else self._best_score()  # it would be the first player's
        return "" if best is None else f"Best score: {best}."

    def _await(self, sentence: str) -> None:
        if sentence != self._awaited:
            self._awaited = sentence
            self._screen.say(sentence, style="dim")

    def _warn(self, seconds_left: float, sentence: str) -> None:
        self.close()
        if math.ceil(seconds_left) > WARNING_SECONDS:
            self._later(seconds_left - WARNING_SECONDS, partial(self._alert, sentence))

    def _later(self, seconds: float, tell: Callable[[], None]) -> None:
        def unless_unheard() -> None:
            with suppress(OSError):  # the next line that is written ends the client for that
                tell()

        self.close()
        self._warning = asyncio.get_running_loop().call_later(seconds, unless_unheard)

    def _alert(self, sentence: str) -> None:
        if self._client.connected:
            self._screen.say(sentence, style="bold")
            self._screen.ring()
