"""The messages that wait for the next commit, and then for the disk to confirm it."""

from collections.abc import Callable
from typing import NamedTuple

from gamenight_protocol.errors import CloseCode
from gamenight_server.core.world.sessions import Payload, Peer, Session


class Batch(NamedTuple):
    """What was said between two commits."""

    queues: dict[Session, list[Payload]]
    dismissed: list[tuple[Peer, CloseCode, str]]


class Outbox:
    def __init__(self) -> None:
        self.sealed: Batch | None = None
        self._queues: dict[Session, list[Payload]] = {}
        self._dismissed: list[tuple[Peer, CloseCode, str]] = []
        self._last_touches: list[Callable[[], None]] = []
        self._unwritten: list[tuple[bytearray, Callable[[], bytes]]] = []

    def before_delivery(self, finish: Callable[[], None]) -> None:
        self._last_touches.append(finish)

    def send(self, session: Session | None, payload: Payload) -> None:
        if session in self._queues:
            self._queues[session].append(payload)
        elif session is not None:
            self._queues[session] = [payload]

    def send_later(self, session: Session, write: Callable[[], bytes]) -> None:
        """Keep a message's place, and write it in `seal`, since many are faster done in a row."""
        self.send(session, payload := bytearray())
        self._unwritten.append((payload, write))

    def count_for(self, session: Session) -> int:
        return len(self._queues.get(session, ()))

    def insert(self, session: Session, position: int, payload: Payload) -> None:
        self._queues.setdefault(session, []).insert(position, payload)

    def send_once(self, session: Session | None, payload: Payload) -> None:
        """Unless this very payload is already waiting for the session."""
        if session and not any(queued is payload for queued in self._queues.get(session, ())):
            self.send(session, payload)

    def dismiss(self, session: Session, code: CloseCode, reason: str) -> None:
        session.dismissed = True
        self._dismissed.append((session.peer, code, reason))

    def seal(self) -> None:
        """Set aside all that has been said. What is said from now on waits for another commit."""
        while self._unwritten:
            payload, write = self._unwritten.pop()
            payload += write()
        while self._last_touches:
            self._last_touches.pop()()
        self.sealed = Batch(self._queues, self._dismissed)
        self._queues, self._dismissed = {}, []

    def deliver(self) -> None:
        """Send what has been sealed."""
        batch, self.sealed = self.sealed, None
        if batch is None:
            return
        for session, payloads in batch.queues.items():
            session.peer.send(payloads)
        for peer, code, reason in batch.dismissed:
            peer.close(code, reason)
