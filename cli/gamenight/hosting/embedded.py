"""A server inside the command's own process, as `play` and `bot` have."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from gamenight_client import Address
from gamenight_server.core.world.game import Game
from gamenight_server.server import Server
from gamenight_server.settings import Settings

LOOPBACK = "127.0.0.1"


class Access(NamedTuple):
    address: Address
    password: str


@asynccontextmanager
async def embedded_server(
    games: Sequence[Game], *, seed: int | None, bot_pace: float, data: Path | None = None
) -> AsyncIterator[Access]:
    # Loopback is open to everyone who has an account on this computer.
    password = secrets.token_urlsafe()
    settings = Settings(
        data=data,
        bind=LOOPBACK,
        port=0,
        games=games,
        password=password,
        makes_certificate=False,
        seed=seed,
        bot_pace=bot_pace,
    )
    async with Server(settings) as server:
        yield Access(Address(LOOPBACK, server.port, plain=True), password)
