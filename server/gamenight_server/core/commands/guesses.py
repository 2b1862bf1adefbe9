"""Slowing down whoever guesses at passwords, keys or codes, without locking anyone out."""

from hmac import compare_digest

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.world import limits
from gamenight_server.core.world.rates import Allowances
from gamenight_server.core.world.sessions import Session

_WRONG_GUESSES = {ErrorCode.BAD_PASSWORD, ErrorCode.BAD_CODE, ErrorCode.NO_SUCH_ROOM}


def same_secret(given: str, expected: str) -> bool:
    return compare_digest(*(text.encode(errors="surrogateescape") for text in (given, expected)))


class Guesses:
    """A connection that guesses too often is refused for a while.

    An address that does so is only made to wait, because the right password must still work for
    the other players behind it.
    """

    def __init__(self) -> None:
        self._by_address: dict[str, Allowances] = {}

    def meet(self, session: Session, now: float) -> None:
        allowances = self._by_address.get(session.peer.address)
        if allowances and allowances.exhausted(limits.WRONG_GUESSES_PER_ADDRESS, now):
            session.peer.rest(limits.GUESSING_REST_SECONDS)

    def note(self, session: Session, refusal: Refused, now: float) -> None:
        """Every refusal comes by here, so no command's wrong guess goes uncounted."""
        if refusal.code not in _WRONG_GUESSES:
            return
        session.allowances.spend(limits.WRONG_GUESSES, now)
        address = session.peer.address
        allowances = self._by_address[address] = self._by_address.pop(address, Allowances())
        allowances.spend(limits.WRONG_GUESSES_PER_ADDRESS, now)
        if len(self._by_address) > limits.MAX_SUSPECT_ADDRESSES:
            del self._by_address[next(iter(self._by_address))]
        self.meet(session, now)
