"""Telling guests what has happened, and keeping it for those who are not there to hear."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from re import Pattern

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Notice
from gamenight_server.core.world import limits
from gamenight_server.core.world.outbox import Outbox
from gamenight_server.core.world.sessions import Player, Session


@dataclass(slots=True)
class _Inbox:
    notices: deque[Notice] = field(default_factory=lambda: deque(maxlen=limits.MAX_NOTICES_KEPT))
    last_sent: int = 0


class Notices:
    """Only connections that have asked for screens are sent any."""

    def __init__(self, outbox: Outbox, calendar: float) -> None:
        self.last_number = int(calendar * 1_000_000)
        """It starts from the time, so that the numbers go on rising after a restart."""
        self.outdated: dict[Session, None] = {}
        """The connections whose screens are to be drawn again at the next flush."""
        self.slightly_outdated: dict[Session, None] = {}
        """Those whose screens can wait for a second."""
        self._outbox = outbox
        self._inboxes: dict[int, _Inbox] = {}
        self._from_host: deque[Notice] = deque(maxlen=limits.MAX_NOTICES_KEPT)

    def redraw(self, session: Session | None, *, at_once: bool = True) -> None:
        if session and session.viewing:
            (self.outdated if at_once else self.slightly_outdated)[session] = None

    def next_number(self) -> int:
        self.last_number += 1
        return self.last_number

    def tell(self, player: Player, text: str, *, urgent: bool = False) -> None:
        """Something has happened to this player. If they are away, they hear of it on return."""
        notice = Notice(self.next_number(), "personal", text, urgent=urgent)
        self.send([player], notice)
        self.redraw(player.session)
        if player.bot:
            return
        inbox = self._inboxes[player.id] = self._inboxes.pop(player.id, _Inbox())
        inbox.notices.append(notice)
        if player.session:
            inbox.last_sent = notice.number
        if len(self._inboxes) > limits.MAX_INBOXES:
            del self._inboxes[next(iter(self._inboxes))]

    def call(self, player: Player, text: str, *, urgent: bool = True) -> None:
        """The player is waited for. This is not kept, since their screen says so while it lasts.

        It takes no new number, so that the numbers tell others nothing of who is being called.
        """
        if player.session and player.session.viewing:
            self.send([player], Notice(self.last_number, "turn", text, urgent=urgent))

    def report(self, players: Iterable[Player], text: str) -> None:
        """News of others, for those who are there to see it."""
        if guests := [player for player in players if player.session and player.session.viewing]:
            self.send(guests, Notice(self.next_number(), "news", text))

    def announce(self, players: Iterable[Player], text: str) -> None:
        """From the host, for everyone."""
        self._from_host.append(notice := Notice(self.next_number(), "host", text))
        self.send(everyone := list(players), notice)
        for player in everyone:
            self.redraw(player.session)

    def send(self, players: Iterable[Player], notice: Notice) -> None:
        message = encode(notice)
        for player in players:
            if player.session and player.session.viewing:
                self._outbox.send(player.session, message)

    def forget(self, player: Player, names: Pattern[str]) -> None:
        """Keep nothing that is for them, or has one of their names."""
        self._inboxes.pop(player.id, None)
        for kept in (self._from_host, *(inbox.notices for inbox in self._inboxes.values())):
            for notice in [each for each in kept if names.search(each.text)]:
                kept.remove(notice)

    def send_missed(self, player: Player, seen: int | None) -> None:
        """A sleeping phone's socket swallows messages, so only the guest knows what was `seen`."""
        inbox = self._inboxes.get(player.id) or _Inbox()
        kept = [*inbox.notices] if seen is None else [*inbox.notices, *self._from_host]
        for notice in sorted(kept, key=lambda notice: notice.number):
            if notice.number > (inbox.last_sent if seen is None else seen):
                self.send([player], notice)
        inbox.last_sent = self.last_number


class ChatLog:
    """The last lines that were said in one place."""

    __slots__ = ("lines",)

    def __init__(self) -> None:
        self.lines: tuple[Notice, ...] = ()

    def add(self, notices: Notices, speaker: Player, text: str) -> Notice:
        line = Notice(notices.next_number(), "chat", text, speaker.name)
        self.lines = (*self.lines[1 - limits.MAX_CHAT_LINES_KEPT :], line)
        return line

    def forget(self, names: Pattern[str]) -> None:
        self.lines = tuple(n for n in self.lines if not names.search(f"{n.speaker} {n.text}"))
