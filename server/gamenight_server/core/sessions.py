"""Connections as the core sees them, and the messages that wait for the next flush."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self, TypeAlias

from msgspec.structs import astuple

from gamenight_protocol.errors import CloseCode
from gamenight_server.core.journal import StoredPlayer
from gamenight_server.core.rates import Allowances

Letter: TypeAlias = bytes | bytearray
"""An encoded message. A bytearray holds its place in the queue, and is filled before the flush."""


class Peer(Protocol):
    """The transport's side of a connection. None of these calls back into the core."""

    address: str

    def send(self, letters: Sequence[Letter]) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...

    def rest(self, seconds: float) -> None:
        """Read nothing more from this connection for a while."""


@dataclass(slots=True, eq=False)
class Session:
    peer: Peer
    player: "Player | None" = None
    is_host: bool = False
    dismissed: bool = False
    """The core no longer listens to it, and closes it at the next flush."""
    allowances: Allowances = field(default_factory=Allowances)


@dataclass(slots=True, eq=False)
class Player:
    """Only the roster writes to one. Which room they are in, the lobby knows."""

    id: int
    token_hash: bytes
    name: str
    bot: bool
    muted: bool = False
    kicked: bool = False
    """Counts as a newcomer until let in again, so that a lock keeps them out."""
    session: Session | None = None

    @classmethod
    def restore(cls, stored: StoredPlayer) -> Self:
        return cls(*astuple(stored))

    def stored(self) -> StoredPlayer:
        return StoredPlayer(self.id, self.token_hash, self.name, self.bot, self.muted, self.kicked)


class Outbox:
    def __init__(self) -> None:
        self._queues: dict[Session, list[Letter]] = {}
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

    def dismiss(self, session: Session, code: CloseCode, reason: str) -> None:
        session.dismissed = True
        self._dismissed.append((session.peer, code, reason))

    def deliver(self) -> None:
        while self._last_touches:
            self._last_touches.pop()()
        queues, self._queues = self._queues, {}
        for session, letters in queues.items():
            session.peer.send(letters)
        while self._dismissed:
            peer, code, reason = self._dismissed.pop()
            peer.close(code, reason)
