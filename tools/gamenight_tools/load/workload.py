"""What a load test is asked to do, and how its clients are seated to do it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any

from gamenight_client.connection.address import Address
from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import CannotConnect
from gamenight_client.connection.trust import KnownCertificates
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS, REHEARSAL_QUERY
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import parse_options
from gamenight_protocol.terms import Level
from gamenight_protocol.text import excerpt

PATIENCE_SECONDS = 15.0
SLOWEST_CONNECTS_PER_SECOND = 500
GUEST_SECONDS_PER_MOVE = 5
WAKING_SECONDS = 200e-6  # Waking one client takes well under this.


@dataclass(frozen=True, kw_only=True)
class Workload:
    game: str
    clients: int
    seconds: float
    rate: float | None = None
    ramp: float = 0
    workers: int = 1
    spectators: int = 0
    churn: float = 0
    bot: Path | None = None
    options: Sequence[str] = ()
    players: int | None = None
    bots: int = 0
    level: Level = "normal"
    scenes: bool = False
    guests: bool = False
    tournament: int = 0
    """This many of the guests enter a Swiss."""
    everyone: bool = False
    max_p99_ms: float | None = None
    max_errors: int | None = None
    max_bytes_per_second: float | None = None

    @property
    def connections(self) -> int:
        return self.clients + self.spectators

    @property
    def pace(self) -> float | None:
        """Moves a second in all, or None for flat out. People never play flat out."""
        return self.rate or (self.clients / GUEST_SECONDS_PER_MOVE if self.guests else None)

    @property
    def slowest_pace(self) -> float:
        """Any slower, and guests would think until their turns ran out."""
        return self.clients / (DEFAULT_TURN_SECONDS / 2) if self.guests else 0


@dataclass(frozen=True)
class Target:
    address: Address
    password: str | None = None
    tls_ca: Path | None = None
    certificates: KnownCertificates = field(default_factory=KnownCertificates)

    def for_guests(self) -> "Target":
        """Return the server's rehearsal, reached as a browser reaches it."""
        path, _, query = self.address.path.partition("?")
        query = "&".join(filter(None, (query, REHEARSAL_QUERY)))
        return replace(
            self, address=replace(self.address, plain=True, path=f"{path or '/'}?{query}")
        )

    def client(self, name: str) -> Client:
        return Client(
            self.address,
            name=name,
            password=self.password,
            tls_ca=self.tls_ca,
            certificate=self.certificates,
            bot=True,
            patience_seconds=PATIENCE_SECONDS,
            keepalive_seconds=None,
        )


@dataclass(frozen=True)
class RoomPlan:
    game: str
    options: dict[str, Any]
    seats: int
    clients: int
    """House bots take the other seats."""
    level: Level
    spectators: int = 0
    number: int = 0
    deadlines: bool = False
    private_turns: bool = False


@dataclass(frozen=True)
class RunPlan:
    workload: Workload
    target: Target
    rooms: Sequence[RoomPlan]
    """Guests find their own tables, and take only the games and their options from these."""
    games: Sequence[GameInfo] = ()

    @property
    def workers(self) -> int:
        return min(self.workload.workers, len(self.rooms))

    @property
    def interval_seconds(self) -> float | None:
        """In a paced run, one room's moves are this far apart."""
        return len(self.rooms) / self.workload.rate if self.workload.rate else None

    @property
    def lead_seconds(self) -> float:
        """A paced run opens its window this long after the start, which wakes every client."""
        clients = self.workload.connections / self.workers
        return clients * WAKING_SECONDS if self.workload.rate and not self.workload.guests else 0

    @cached_property
    def turn_seconds(self) -> float | None:
        """Return None for the server's usual turn timer, or 0 if our own pace could run it out."""
        wait = (self.interval_seconds or 0) * max(room.seats for room in self.rooms)
        wait += self.workload.connections / SLOWEST_CONNECTS_PER_SECOND
        return None if wait < DEFAULT_TURN_SECONDS / 2 else 0


async def plan_run(workload: Workload, target: Target) -> RunPlan:
    """Ask the server for its games, and try a room of each, so that a mistake is reported once."""
    if workload.guests:
        target = target.for_guests()
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            async with target.client("load") as client:
                rooms = await _try_rooms(workload, client)
    except TimeoutError:
        problem = f"The server at {target.address} stopped answering."
        raise CannotConnect("timeout", problem) from None
    if client.certificate:  # The workers expect the same one, and so need no files.
        target = replace(target, certificates=KnownCertificates(client.certificate))
    return RunPlan(workload, target, rooms, _games(workload, client))


def _games(workload: Workload, client: Client) -> Sequence[GameInfo]:
    every = workload.game.strip().lower() == "all"
    return client.welcome.games if every else [client.game(workload.game)]


async def _try_rooms(workload: Workload, client: Client) -> list[RoomPlan]:
    games = _games(workload, client)
    if workload.tournament and not any(game.min_seats <= 2 <= game.max_seats for game in games):
        raise GamenightError("--tournament needs a game that two can play.")
    rooms = plan_rooms(workload, games)
    for room in {room.game: room for room in rooms}.values():
        await client.create(room.game, options=room.options, unlisted=True, practice=True)
        await client.leave()
    return rooms


def plan_rooms(workload: Workload, games: Sequence[GameInfo]) -> list[RoomPlan]:
    """Seat every client, a room of each game in turn, and spread the spectators over them."""
    if len(games) == 1:
        _check_seats(workload, games[0])
    options = _options_by_game(workload.options, games)
    rooms: list[RoomPlan] = []
    unseated = workload.clients
    for game in cycle(games):
        if not unseated:
            break
        seats = min(max(workload.players or workload.bots + 1, game.min_seats), game.max_seats)
        bots = min(workload.bots, seats - 1)
        clients = min(seats - bots, unseated)
        unseated -= clients
        # A bot that only makes up the last room's numbers should cost the server next to nothing.
        level = workload.level if workload.bots else "easy"
        seats = max(clients + bots, game.min_seats)
        room = RoomPlan(game.name, options[game.name], seats, clients, level)
        rooms.append(replace(room, deadlines=game.deadlines, private_turns=game.private_turns))
    each, extra = divmod(workload.spectators, len(rooms))
    return [
        replace(room, number=number, spectators=each + 1 if number < extra else each)
        for number, room in enumerate(rooms)
    ]


def _check_seats(workload: Workload, game: GameInfo) -> None:
    least, most, title = game.min_seats, game.max_seats, excerpt(game.title)
    if workload.players and not least <= workload.players <= most:
        allowed = least if least == most else f"from {least} to {most}"
        raise GamenightError(f"--players must be {allowed} for {title}.")
    seats = workload.players or most
    if workload.bots >= seats:
        raise GamenightError(
            f"--bots can be at most {seats - 1} here: a client needs one of the {seats} seats."
        )


def _options_by_game(pairs: Sequence[str], games: Sequence[GameInfo]) -> dict[str, dict[str, Any]]:
    """Each option goes to the games that have it."""
    options: dict[str, dict[str, Any]] = {game.name: {} for game in games}
    for pair in pairs:
        refusals = []
        for game in games:
            try:
                options[game.name] |= parse_options(game.options, [pair])
            except Refused as refusal:
                refusals.append(f"{excerpt(game.title)}: {refusal}")
        if len(refusals) == len(games):
            raise GamenightError("\n".join(refusals))
    return options
