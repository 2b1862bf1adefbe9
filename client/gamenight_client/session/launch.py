"""What the flags ask for, and the connections that it takes."""

import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path

from gamenight_client.connection.address import Address
from gamenight_client.connection.client import Client
from gamenight_client.connection.keyring import Keyring, new_secret
from gamenight_client.connection.recognising import Route
from gamenight_client.connection.trust import KnownCertificates
from gamenight_client.saved import identities
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_protocol.commands import Viewing
from gamenight_protocol.terms import Level


@dataclass(frozen=True, kw_only=True)
class Launch:
    address: Address
    name: str | None = None
    """None: ask for it."""
    room: str | None = None
    game: str | None = None
    options: Sequence[str] = ()
    """As typed, such as `size=5`."""
    seats: int | None = None
    bots: int | None = None
    """None: the game's usual company at a solo table, and no bots elsewhere."""
    level: Level = "normal"
    password: str | None = field(default=None, repr=False)
    code: str | None = field(default=None, repr=False)
    """For taking over as a player from another device."""
    secret: str = field(default_factory=new_secret, repr=False)
    """By this the server knows each try at signing in for the same guest's."""
    tls_ca: Path | None = None
    certificates: KnownCertificates = field(default_factory=KnownCertificates)
    solo: bool = False
    """The server is this command's own, so nobody else will come."""
    people: int = 1
    """How many share the keyboard."""
    seeded: bool = False
    home: Path | None = None
    """Where tokens, and the best scores of solo play, are kept. None: keep nothing."""
    server_key: str | None = None
    """What tokens are filed under, for a server whose address changes from run to run."""
    way_back: str = "Run the same command to return to it."
    """This is said to someone who quits and keeps their seat."""
    on_client: Sequence[Callable[[Client], object]] = ()
    """Called with each client before it connects, to add observers."""

    @property
    def resumable(self) -> bool:
        """Whether quitting keeps the match for next time, rather than giving it up."""
        return self.solo and self.home is not None

    @property
    def usual_name(self) -> str:
        """The name to offer when asking for one."""
        return identities.usual_name(self._tokens)

    async def check_address(self) -> None:
        """Fail before asking for a name, not after."""
        if self.name is None and not self.solo:
            route = Route(self.address, self.tls_ca, self.certificates)
            await route.look(has_secret=bool(self.password or self.code))

    @asynccontextmanager
    async def connect(
        self, names: Sequence[str], clock: Callable[[], float] = time.monotonic
    ) -> AsyncIterator[Model]:
        """Connect everyone at this keyboard."""
        async with AsyncExitStack() as stack:
            clients = [self._client(name, stack, guest=n > 0) for n, name in enumerate(names)]
            scores = self.home / "best-scores.json" if self.solo and self.home else None
            yield await stack.enter_async_context(
                Model(LocalPlayers(clients), clock, scores).connect()
            )

    @property
    def _tokens(self) -> Path | None:
        return self.home / "identities" if self.home else None

    def _keyring(self, name: str, stack: AsyncExitStack, *, guest: bool) -> Keyring | None:
        if self._tokens is None:
            return None
        place, own = self.server_key or self.address.place, self.solo
        keyring = identities.SavedKeyring(self._tokens, place, name, guest=guest, own=own)
        return stack.enter_context(closing(keyring))

    def _client(self, name: str, stack: AsyncExitStack, *, guest: bool) -> Client:
        client = Client(
            self.address,
            name=name,
            keyring=self._keyring(name, stack, guest=guest),
            code=self.code,
            secret=None if self.solo or guest else self.secret,
            password=self.password,
            tls_ca=self.tls_ca,
            certificate=self.certificates,
            screens=Viewing(receipts=True),
        )
        for prepare in self.on_client:
            prepare(client)
        return client
