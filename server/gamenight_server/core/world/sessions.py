"""Connections and their players, as the core sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self, TypeAlias

from msgspec.structs import astuple

from gamenight_protocol.commands import Open, Viewing
from gamenight_protocol.errors import CloseCode
from gamenight_server.core.world.budgets import Budget
from gamenight_server.core.world.journal import StoredPlayer
from gamenight_server.core.world.limits import WRONG_GUESSES
from gamenight_server.core.world.rates import Allowances

Payload: TypeAlias = bytes | bytearray
"""An encoded message. A bytearray holds its place in the queue, and is filled before the flush."""


class Peer(Protocol):
    """The transport's side of a connection. None of these calls back into the core."""

    address: str
    budget: Budget
    """Its address's, until it is billed to a player."""

    def send(self, payloads: Sequence[Payload]) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...

    def rest(self, seconds: float) -> None:
        """Read nothing more from this connection for a while."""

    def bill_to(self, player: int) -> None:
        """From now on, what this connection costs comes out of the budget of the player."""


@dataclass(slots=True, eq=False)
class Session:
    peer: Peer
    player: "Player | None" = None
    is_host: bool = False
    scenes: bool = False
    """Whether it has asked for them."""
    viewing: Viewing | None = None
    """Set if it has asked for screens."""
    raw: bool = True
    """Whether it gets `room`, `left` and each state's `view`."""
    hidden: bool = False
    """Whether its page has said that it is out of sight."""
    silent: bool = False
    """Whether it has stopped answering pings, though it is not yet given up."""
    shown: object = None
    """In a game of private turns, which state it was last sent."""
    called_to: tuple[int, int] | None = None
    """The match and the turn that it was last told to move in."""
    dismissed: bool = False
    """The core no longer listens to it, and closes it at the next flush."""
    allowances: Allowances = field(default_factory=Allowances)

    def show(self, screen: Open | None) -> None:
        """Open that sheet on a guest's screen, or with None, close whichever is open."""
        if self.viewing:
            self.viewing.opened = screen

    def check_may_guess(self, now: float) -> None:
        """Whatever compares a password, key or code with the true one asks this first."""
        if self.allowances.exhausted(WRONG_GUESSES, now):
            raise WRONG_GUESSES.refusal()


@dataclass(slots=True, eq=False)
class Player:
    """The roster looks after each. The lobby knows which room they are in."""

    id: int
    token_hash: bytes
    name: str
    bot: bool
    muted: bool = False
    kicked: bool = False
    """Counts as a newcomer until let in again, so that a lock keeps them out."""
    session: Session | None = None
    accepted: tuple[str, ...] = ()
    """The games whose rules they have accepted."""
    only_looks: bool = False
    """A program that was let past a ban on its address, and so may not play or chat."""

    @property
    def present(self) -> bool:
        session = self.session
        return session is not None and not (session.hidden or session.silent)

    @property
    def program_session(self) -> Session | None:
        """Their connection, unless it gets screens in place of programs' messages."""
        return self.session if self.session and not self.session.viewing else None

    @classmethod
    def restore(cls, stored: StoredPlayer) -> Self:
        return cls(*astuple(stored))

    def stored(self) -> StoredPlayer:
        return StoredPlayer(self.id, self.token_hash, self.name, self.bot, self.muted, self.kicked)
