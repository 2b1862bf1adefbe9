"""Keeping many connections up to date with one message, at a pace that holds no table up."""

from collections.abc import Callable, Iterable
from functools import partial

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Message
from gamenight_server.core.world import limits
from gamenight_server.core.world.rates import Allowances
from gamenight_server.core.world.sessions import Session
from gamenight_server.core.world.timers import RESOLUTION_SECONDS
from gamenight_server.core.world.world import World


class Audience:
    """A few are told at once. Many are told in turn, and each skips to what is then the latest."""

    def __init__(
        self,
        world: World,
        describe: Callable[[], Message],
        members: Callable[[], Iterable[Session | None]] = tuple,
    ) -> None:
        """`members` are told without having asked to follow."""
        self.followers: dict[Session, None] = {}
        self._world = world
        self._describe = describe
        self._members = members
        self._payload: bytearray | None = None
        self._payload_bytes = 0
        self._told: set[Session] = set()
        """Those who have the present payload."""
        self._queue: list[Session] = []
        self._outdated = False
        self._busy_until = 0.0
        self._allowances = Allowances()

    @property
    def up_to_date(self) -> bool:
        return not (self._outdated or self._queue)

    def changed(self) -> None:
        self._outdated = True
        if self._payload:  # an empty one is yet to be written, and will have this change too
            self._payload = None
            self._told.clear()

    def tell(self, session: Session | None) -> None:
        """The message is written once, as things stand at the flush, however many ask for it."""
        if self._payload is None:
            self._payload = bytearray()
            self._world.outbox.before_delivery(partial(self._write, self._payload))
        if session:
            self._told.add(session)
            self._world.outbox.send(session, self._payload)

    def answer(self, session: Session, *, follow: bool, instead: Message | None = None) -> None:
        """Sends the shared message, or `instead` one that is for this session alone."""
        if instead is None:
            self.tell(session)
        else:
            self._world.outbox.send(session, encode(instead))
            self._told.discard(session)  # This answer lacks any change made before the flush.
        if follow:
            self.followers[session] = None
        else:
            self.followers.pop(session, None)

    def forget(self, session: Session) -> None:
        self.followers.pop(session, None)
        self._told.discard(session)
        if session in self._queue:
            self._queue.remove(session)

    def catch_up(self) -> None:
        """Call this before each flush."""
        if self.up_to_date:
            return
        now = self._world.clock()
        if not self._queue:
            self._line_up(now)
        self._busy_until = max(self._busy_until, now)
        while self._queue and self._busy_until < now + RESOLUTION_SECONDS:
            if (session := self._queue.pop()) not in self._told and not session.dismissed:
                self.tell(session)
                self._busy_until += self._payload_bytes / limits.UPDATE_BYTES_PER_SECOND

    def _line_up(self, now: float) -> None:
        everyone = list(filter(None, self.followers | dict.fromkeys(self._members())))
        if not everyone:
            self._outdated = False
        elif not self._allowances.exhausted(limits.UPDATES, now):
            self._allowances.spend(limits.UPDATES, now)
            self._queue, self._outdated = everyone[::-1], False

    def _write(self, payload: bytearray) -> None:
        payload += encode(self._describe())
        self._payload_bytes = len(payload)
