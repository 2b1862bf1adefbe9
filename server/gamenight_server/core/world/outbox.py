"""The messages that wait for the next flush."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gamenight_protocol.errors import CloseCode
from gamenight_server.core.world.sessions import Letter, Peer, Session


class Outbox:
    def __init__(self) -> None:
        self._queues: dict[Session, list[Letter]] = {}
        self._ahead: dict[Session, list[Letter]] = {}
        self._dismissed: list[tuple[Peer, CloseCode, str]] = []
        self._last_touches: list[Callable[[], None]] = []

    def before_delivery(self, finish: Callable[[], None]) -> None:
        self._last_touches.append(finish)

    def send(self, session: Session | None, letter: Letter) -> None:
        if session in self._queues:
            self._queues[session].append(letter)
        elif session is not None:
            self._queues[session] = [letter]

    def send_once(self, session: Session | None, letter: Letter) -> None:
        """Unless this very letter is already waiting for the session."""
        if session and not any(queued is letter for queued in self._queues.get(session, ())):
            self.send(session, letter)

    def let_sink_in(self, session: Session) -> None:
        """The client is to read what is waiting for it by itself, before it gets any more."""
        self._ahead.setdefault(session, []).extend(self._queues.pop(session, ()))

    @contextmanager
    def withholding(self, session: Session | None) -> Iterator[None]:
        """What is sent to the session meanwhile is dropped."""
        letters = self._queues.setdefault(session, []) if session else []
        earlier = len(letters)
        yield
        del letters[earlier:]

    def dismiss(self, session: Session, code: CloseCode, reason: str) -> None:
        session.dismissed = True
        self._dismissed.append((session.peer, code, reason))

    def deliver(self) -> None:
        while self._last_touches:
            self._last_touches.pop()()
        while self._ahead:
            session, letters = self._ahead.popitem()
            session.peer.send(letters)
            session.peer.wait_until_read()
        queues, self._queues = self._queues, {}
        for session, letters in queues.items():
            session.peer.send(letters)
        while self._dismissed:
            peer, code, reason = self._dismissed.pop()
            peer.close(code, reason)
