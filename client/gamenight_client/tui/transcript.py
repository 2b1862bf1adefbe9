"""The news as lines, for the panels of chat and moves."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

from gamenight_client.session.news import MatchChanged, News, RoomChanged
from gamenight_protocol.messages import Announcement, Chat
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
        position = news.position
        if news.rematch:
            self.room.append(Line("A new match begins.", "result"))
        told = position.news_since(news.before, minor=False)  # or it would bury the chat
        told += [line for line in position.summary() if line not in told]
        self.room.extend(map(Line, told))
        if news.state.result:
            self.room.append(Line(position.headline(), "result"))
