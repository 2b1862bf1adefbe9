"""What the flags ask for, and how either front end carries it out.

async with plan.connect(plan.name or ask_for_name(plan.usual_name)) as party:
    await plan.carry_out(party)
    async for event in party: ...
"""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from gamenight_client import identities
from gamenight_client.address import Address
from gamenight_client.client import Client
from gamenight_client.party import Party
from gamenight_protocol.messages import GameInfo, Room
from gamenight_protocol.options import parse_options
from gamenight_protocol.terms import Level
from gamenight_protocol.text import clean_name

Arrival: TypeAlias = Literal["resumed", "joined", "matched", "solo", "lobby"]
"""Back in the old seat, in the room asked for, in a quick match, at a solo table, or nowhere."""


@dataclass(frozen=True, kw_only=True)
class Plan:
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
    tls_ca: Path | None = None
    solo: bool = False
    """The server is this command's own, so nobody else will come."""
    people: int = 1
    """How many share the keyboard."""
    seeded: bool = False
    home: Path | None = None
    """Where tokens, and the best scores of solo play, are kept. None: keep nothing."""
    server_key: str | None = None
    """What tokens are filed under, for a server whose address changes from run to run."""
    on_client: Sequence[Callable[[Client], object]] = ()
    """Called with each client before it connects, to add observers."""

    @property
    def hot_seat(self) -> bool:
        return self.people > 1

    @property
    def resumable(self) -> bool:
        """Whether quitting keeps the match for next time, rather than giving it up."""
        return self.solo and self.home is not None

    @property
    def usual_name(self) -> str:
        """The name to offer when asking for one."""
        return identities.usual_name(self._tokens)

    @asynccontextmanager
    async def connect(self, *names: str) -> AsyncIterator[Party]:
        """Connect everyone at this keyboard. Those without a name become "Player 2" and so on."""
        names += tuple(f"Player {n + 1}" for n in range(len(names), self.people))
        async with AsyncExitStack() as stack:
            clients = [
                self._client(clean_name(name), stack, guest=place > 0)
                for place, name in enumerate(names)
            ]
            scores = self.home / "best-scores.json" if self.solo and self.home else None
            party = Party(clients, entropy=not self.seeded, scores_file=scores)
            for client in clients:
                await stack.enter_async_context(client)
            yield await stack.enter_async_context(party)

    async def carry_out(self, party: Party) -> Arrival:
        """Go where the flags say. A running match comes first. Nobody is made ready."""
        client = party.client
        game = client.game(self.game) if self.game else None
        options = parse_options(game.options, self.options) if game else {}
        if client.room is not None:
            if self._stays(party, client.room, game, options):
                return "resumed"
            await party.leave()
        if self.room:
            await client.join(self.room.strip())
            return "joined"
        if game is None:
            return "lobby"
        if self.solo:
            await self.open_table(party, game.name, options=options)
            return "solo"
        await client.quick_match(
            game.name, options=options, seats=self.seats, bots=self.bots or 0, level=self.level
        )
        return "matched"

    def usual_bots(self, game: GameInfo) -> int:
        """At a solo table, where each further person takes a bot's place."""
        return max(0, game.house_bots + 1 - self.people) if self.bots is None else self.bots

    async def open_table(
        self,
        party: Party,
        game: str,
        *,
        options: dict[str, Any] | None = None,
        bots: int | None = None,
        level: Level | None = None,
    ) -> Room:
        """Seat the party and its house bots in a room of their own, without a turn timer."""
        await party.leave()
        info = party.client.game(game)
        people = len(party.clients)
        bots = self.usual_bots(info) if bots is None else bots
        room = await party.client.create(
            info.name,
            options=parse_options(info.options, self.options) if options is None else options,
            seats=people + bots,
            bots=bots,
            level=level or self.level,
            turn_seconds=0,
            unlisted=True,
        )
        for guest in party.clients[1:]:
            await guest.join(room.room)
        return room

    @property
    def _tokens(self) -> Path | None:
        return self.home / "identities" if self.home else None

    def _client(self, name: str, stack: AsyncExitStack, *, guest: bool) -> Client:
        server = self.server_key or str(self.address)
        identity = stack.enter_context(identities.claim(self._tokens, server, name, guest=guest))
        client = Client(
            self.address,
            name=identity.name,
            token=identity.token,
            password=self.password,
            tls_ca=self.tls_ca,
        )
        client.observers.append(identity.observe)
        for prepare in self.on_client:
            prepare(client)
        return client

    def _stays(
        self, party: Party, room: Room, game: GameInfo | None, options: dict[str, Any]
    ) -> bool:
        if self.solo:
            together = all(each.room and each.room.room == room.room for each in party.clients)
            return party.playing and together
        if party.playing:
            return True
        if self.room:
            return self.room.strip().upper() == room.room
        return game is None or (game.name == room.game and options.items() <= room.options.items())
