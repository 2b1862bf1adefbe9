"""The news as lines, for the panels of chat and moves."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from gamenight_client.games import presenter_for
from gamenight_client.session.news import MatchChanged, News, RoomChanged
from gamenight_protocol.messages import Announcement, Chat, State
from gamenight_protocol.text import printable

KEPT_LINES = 100


@dataclass(frozen=True)
class Line:
    text: str
    kind: Literal["news", "result", "chat", "host"] = "news"
    speaker: str = ""


class Transcript:
    def __init__(self) -> None:
        self.room: deque[Line] = deque(maxlen=KEPT_LINES)
        self.lobby: deque[Line] = deque(maxlen=KEPT_LINES)

    def add(self, news: News) -> None:
        match news:
            case MatchChanged():
                self._add_match(news)
            case RoomChanged(before=None):
                self.room.clear()
            case RoomChanged():
                self.room.extend(map(Line, news.changes))
            case Chat():
                log = self.room if news.room else self.lobby
                log.append(Line(printable(news.text), "chat", printable(news.name)))
            case Announcement():
                for log in (self.room, self.lobby):
                    log.append(Line(printable(news.text), "host"))

    def _add_match(self, news: MatchChanged) -> None:
        presenter, state = presenter_for(news.room.game), news.state
        if news.rematch:
            self.room.append(Line("A new match begins.", "result"))
        told = presenter.narrate(news.before, _unslid(state) if presenter.rapid else state)
        told += [line for line in presenter.summary(state) if line not in told]
        self.room.extend(map(Line, told))
        if state.result:
            self.room.append(Line(presenter.headline(state), "result"))


def _unslid(state: State) -> State:
    """Without the latest slide: the board shows it, and told in words it would bury the chat."""
    return replace(state, view=state.view | {"last": None})
