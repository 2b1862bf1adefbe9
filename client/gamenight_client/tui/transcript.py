"""What has happened and what has been said where the guest is, as lines."""

from collections import deque

from textual.content import Content

from gamenight_client.session.news import MatchChanged, News, ScreenChanged
from gamenight_client.tui.drawing.layout import MUTED
from gamenight_protocol.messages import Notice
from gamenight_protocol.screens import RoomScreen

KEPT_LINES = 100


class Transcript:
    """Chat is kept apart, so that no run of moves can push it out."""

    def __init__(self) -> None:
        self.events: deque[Content] = deque(maxlen=KEPT_LINES)
        self.chat: deque[Notice] = deque(maxlen=KEPT_LINES)
        self._room: str | None = None

    def add(self, news: News) -> None:
        match news:
            case MatchChanged():
                self._add_match(news)
            case ScreenChanged(main=main, chat=history) if history is not None:
                from_host = [line for line in self.chat if line.kind == "host"]
                self.chat.clear()
                self.chat.extend(sorted([*from_host, *history], key=lambda line: line.number))
                room = main.room if isinstance(main, RoomScreen) else None
                if room != self._room:  # After a reconnection it is the same, and its moves stay.
                    self.events.clear()
                self._room = room
            case Notice(kind="chat" | "host"):
                self.chat.append(news)
            case Notice(kind="news"):
                self.events.append(Content.styled(news.text, MUTED))
            case Notice(kind="personal"):
                self.events.append(Content(news.text))

    def _add_match(self, news: MatchChanged) -> None:
        scene, told = news.position.scene, news.position.news_since(news.before, minor=False)
        told += [line for line in scene.summary or () if line not in told]
        self.events.extend(Content.styled(line, MUTED) for line in told)
        if news.state.result:
            self.events.append(Content.styled(scene.headline, "bold"))
