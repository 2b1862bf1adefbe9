"""A strategy's matches: against house bots on an embedded server, or against whoever comes."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from gamenight.bot.thinking import within_limits, without_limits
from gamenight.home import home
from gamenight.trusting import saved_certificates
from gamenight_client import Address, Client
from gamenight_client.bots.autoplay import Choose, Scorecard, play_matches
from gamenight_client.saved.identities import SavedKeyring
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import MAX_NAME_CHARACTERS
from gamenight_protocol.options import parse_options
from gamenight_protocol.terms import FORMATS, Level
from gamenight_protocol.text import printable

PATIENCE_SECONDS = 60
LEAVING_SECONDS = 2


@dataclass(frozen=True, kw_only=True)
class BotRun:
    file: Path
    address: str | None
    room: str | None
    tournament: int | None
    game: str
    matches: int
    name: str | None
    players: int | None
    bots: int | None
    level: Level
    options: Sequence[str]
    seed: int | None
    move_seconds: float | None
    password: str | None
    tls_ca: Path | None
    plugins: Sequence[Path]

    def play(self) -> None:
        if self.room and not self.address:
            raise GamenightError("--room needs the address of the server that has the room.")
        if self.tournament is not None and (self.room or not self.address):
            raise GamenightError("--tournament needs the address of its server, and no --room.")
        if self.address and (self.plugins or self.seed is not None):
            raise GamenightError("--seed and --plugin work only without an address.")
        scorecard = Scorecard()
        if self.move_seconds is None:
            strategy = without_limits(self.file, _say)
        else:
            strategy = within_limits(self.file, _say, self.move_seconds)
        try:
            with strategy as choose:
                asyncio.run(self._play(choose, scorecard))
        finally:
            if scorecard.scores:
                _say(str(scorecard))

    async def _play(self, choose: Choose, scorecard: Scorecard) -> None:
        async with AsyncExitStack() as stack:
            address, password = await self._server(stack)
            name = self.name or printable(self.file.stem)[:MAX_NAME_CHARACTERS] or "Bot"
            client = Client(
                address,
                name=name,
                keyring=self._keyring(name, stack),
                password=password,
                bot=True,
                tls_ca=self.tls_ca,
                certificate=saved_certificates(),
                patience_seconds=PATIENCE_SECONDS,
            )
            await stack.enter_async_context(client)
            if note := client.welcome.note:
                _say(printable(note))
            if self.tournament is not None:
                await _compete(client, self.tournament, choose, scorecard)
                return
            stack.push_async_callback(_leave, client)
            await self._join_room(client)
            async for state in play_matches(client, choose, _say, entropy=self.seed is None):
                _say(scorecard.add(state))
                if len(scorecard.scores) == self.matches:
                    return

    def _keyring(self, name: str, stack: AsyncExitStack) -> SavedKeyring | None:
        """An entrant keeps its token, apart from people's, so that a second run plays on."""
        if self.tournament is None or self.address is None:
            return None
        keyring = SavedKeyring(home() / "identities" / "bots", self.address, name)
        return stack.enter_context(closing(keyring))

    async def _server(self, stack: AsyncExitStack) -> tuple[Address | str, str | None]:
        """Return the server's address and password, starting an embedded one if need be."""
        if self.address:
            return self.address, self.password
        from gamenight.hosting.embedded import embedded_server
        from gamenight_server.plugins import load_games

        server = embedded_server(load_games(self.plugins), seed=self.seed, bot_pace=0)
        return await stack.enter_async_context(server)

    async def _join_room(self, client: Client) -> None:
        if self.room:
            await client.join(self.room)
            for _ in range(self.bots or 0):
                await client.add_bot(self.level)
            return
        game = client.game(self.game)
        bots = self.bots or 0
        if not self.address:
            if self.bots is None:
                bots = self.players - 1 if self.players else game.house_bots
            if bots + 1 < (seats := self.players or game.min_seats):
                raise GamenightError(
                    f"Nobody else can join without an address, so give --bots {seats - 1}."
                )
        await client.quick_match(
            game.name,
            options=parse_options(game.options, self.options),
            seats=self.players,
            bots=bots,
            level=self.level,
        )


async def _compete(client: Client, id: int, choose: Choose, scorecard: Scorecard) -> None:
    tournament = await client.enter_tournament(id)
    name = f"{printable(client.game(tournament.game).title)} {FORMATS[tournament.format]}"
    if tournament.phase == "entering":
        _say(f"Entered the {name}. Waiting for {printable(tournament.organiser)} to start it.")
    else:
        _say(f"Playing on in the {name}.")
    async for state in play_matches(client, choose, _say, tournament=id):
        called_off = state.result and state.result.aborted
        _say("A match was called off, and is a draw." if called_off else scorecard.add(state))


def _say(line: str) -> None:
    print(line, flush=True)


async def _leave(client: Client) -> None:
    """Leave on the way out, so that nobody waits for a bot that has gone."""
    with suppress(GamenightError, TimeoutError):
        async with asyncio.timeout(LEAVING_SECONDS):
            await client.leave()
