"""What the screens show: the events so far, folded into the present."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from gamenight_client import rooms
from gamenight_client.events import Event, Reconnected, Reconnecting
from gamenight_client.games import Presenter, presenter_for
from gamenight_client.party import Party
from gamenight_protocol.messages import (
    Announcement,
    Chat,
    GameInfo,
    Left,
    Room,
    Rooms,
    Standings,
    State,
    Welcome,
)
from gamenight_protocol.text import printable

KEPT_LOG_LINES = 100


@dataclass(frozen=True)
class Line:
    text: str
    kind: Literal["news", "result", "chat", "host"] = "news"
    speaker: str = ""


class Session:
    def __init__(self, party: Party, clock: Callable[[], float]) -> None:
        self.party = party
        self.client = party.client
        self.room: Room | None = None
        self.state: State | None = None
        self.lobby = Rooms((), ())
        self.standings: Standings | None = None
        self.room_log: deque[Line] = deque(maxlen=KEPT_LOG_LINES)
        self.lobby_log: deque[Line] = deque(maxlen=KEPT_LOG_LINES)
        self.reconnecting = False
        self._clock = clock
        self._turn_ends: float | None = None
        self._ready_ends: float | None = None

    @property
    def game(self) -> GameInfo:
        assert self.room is not None
        return self.client.game(self.room.game)

    @property
    def presenter(self) -> Presenter:
        return presenter_for(self.room.game if self.room else "")

    @property
    def titles(self) -> dict[str, str]:
        return {game.name: printable(game.title) for game in self.client.welcome.games}

    @property
    def running(self) -> bool:
        return self.state is not None and self.state.result is None

    @property
    def seconds_left(self) -> float | None:
        """Of the turn, or between matches, of the time to get ready."""
        end = self._turn_ends if self.running else self._ready_ends
        return None if end is None or self.reconnecting else max(0.0, end - self._clock())

    def note(self, event: Event) -> None:
        match event:
            case State():
                self._note_state(event)
            case Room():
                self._note_room(event)
            case Left():
                self.room = self.state = None
            case Welcome(room=None):
                self.room = self.state = None
                self.lobby = Rooms((), ())
            case Rooms():
                self.lobby = event
            case Standings():
                self.standings = event
            case Chat():
                log = self.room_log if event.room else self.lobby_log
                log.append(Line(printable(event.text), "chat", printable(event.name)))
            case Announcement():
                for log in (self.room_log, self.lobby_log):
                    log.append(Line(printable(event.text), "host"))
            case Reconnecting():
                self.reconnecting = True
            case Reconnected():
                self.reconnecting = False
                self.state = self.state if self.client.state else None

    def _note_room(self, room: Room) -> None:
        before, self.room = self.room, room
        self._ready_ends = self._after(room.ready_seconds_left)
        if before is None or before.room != room.room:
            self.state = None
            self.room_log.clear()
        else:
            self.room_log.extend(map(Line, rooms.room_changes(before, room)))

    def _note_state(self, state: State) -> None:
        before, self.state = self.state, state
        self._turn_ends = self._after(state.seconds_left)
        if before is not None and before.match != state.match:
            self.room_log.append(Line("A new match begins.", "result"))
        elif before is not None and before.result:
            return  # sent again on reconnecting
        news = self.presenter.narrate(before, _unslid(state) if self.presenter.rapid else state)
        self.room_log.extend(map(Line, news))
        if state.result and self.room:
            summary = [line for line in self.presenter.summary(state) if line not in news]
            self.room_log.extend(map(Line, summary))
            self.room_log.append(Line(self.presenter.headline(state), "result"))

    def _after(self, seconds: float | None) -> float | None:
        return None if seconds is None else self._clock() + seconds


def _unslid(state: State) -> State:
    """Without the latest slide: the board shows it, and told in words it would bury the chat."""
    return replace(state, view=state.view | {"last": None})
