"""What a player can do, wherever that takes more than one of the client's commands."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal, Protocol, TypeAlias

from gamenight_client.session.launch import Launch
from gamenight_client.session.model import Model
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import GameInfo, Room, State
from gamenight_protocol.options import parse_options
from gamenight_protocol.terms import Level
from gamenight_protocol.text import clean_name

GOODBYE_SECONDS = 1

Arrival: TypeAlias = Literal["resumed", "joined", "matched", "solo", "lobby"]
"""Back in the old seat, in the room asked for, in a quick match, at a solo table, or nowhere."""
WayOut: TypeAlias = Literal["resign", "restart", "leave", "quit", "save_and_quit", "forfeit"]
"""The ways out of a running match, and of a tournament's pairing."""


class Prompts(Protocol):
    """How a front end puts the actions' questions to the player."""

    async def ask_name(self, player: int, usual: str, problem: str) -> str: ...

    async def ask_password(self, *, again: bool) -> str | None:
        """None if there is nobody to ask."""

    async def confirm(self, way_out: WayOut) -> bool: ...

    def offer_rules(self, game: GameInfo) -> None:
        """The player answers with `accept_rules`, or by leaving."""

    def tell(self, text: str) -> None: ...


class Quit(Exception):
    """Ends the front end. Its text, if any, is the last thing to tell the player."""


@dataclass(frozen=True)
class RoomSettings:
    game: str
    level: Level
    options: dict[str, Any] | None = None
    seats: int | None = None
    bots: int = 0
    turn_seconds: float | None = None


class Actions:
    def __init__(self, launch: Launch, model: Model, prompts: Prompts) -> None:
        self.launch = launch
        self.model = model
        self.quitting = False
        self._players, self._client = model.players, model.client
        self._prompts = prompts
        self._accepted: set[str] = set()
        self._travelling = False

    async def arrive(self, *, or_queue: bool = True) -> Arrival:
        """Go where the flags say. A running match comes first."""
        launch, model = self.launch, self.model
        game = self._client.game(launch.game) if launch.game else None
        options = parse_options(game.options, launch.options) if game else {}
        if model.room is not None:
            if self._stays(model.room, game, options):
                await self._resume(model.room)
                return "resumed"
            await self._players.leave()
        if launch.room:
            await self.join(launch.room, or_queue=or_queue)
            return "joined"
        if game is None:
            return "lobby"
        if launch.solo:
            await self.play_alone(self.usual_table(game))
            return "solo"
        settings = RoomSettings(game.name, launch.level, options, launch.seats, launch.bots or 0)
        await self.quick_match(settings)
        return "matched"

    def usual_table(self, game: GameInfo) -> RoomSettings:
        """For playing alone, where each further person takes a bot's place."""
        launch = self.launch
        typed = launch.options if launch.solo and launch.game == game.name else ()
        bots = max(0, game.house_bots + 1 - launch.people) if launch.bots is None else launch.bots
        return RoomSettings(game.name, launch.level, parse_options(game.options, typed), bots=bots)

    async def join(self, code: str, *, or_queue: bool = True) -> None:
        client = self._client
        enter = client.queue if or_queue else client.join
        await self._travel(lambda: enter(code.strip()))

    async def watch(self, code: str) -> None:
        await self._travel(lambda: self._client.watch(code.strip()))

    async def look_at(self, tournament: int | None) -> None:
        """Follow it, in place of the one in view."""
        before = self.model.tournament
        if tournament is not None:
            await self._client.tournament(tournament, follow=True)
        self.model.view(tournament)
        if before and before.tournament != tournament:
            await self._client.tournament(before.tournament)

    async def quick_match(self, settings: RoomSettings) -> None:
        pick = partial(self._client.quick_match, **asdict(settings), gather=True)
        await self._travel(pick, ready=True)

    async def create(self, settings: RoomSettings, *, unlisted: bool = False) -> None:
        """Open a room for friends to come to. In solo play, where none can, start at once."""
        if self.launch.solo:
            await self.play_alone(settings)
        else:
            await self._travel(lambda: self._client.create(**asdict(settings), unlisted=unlisted))

    async def play_alone(self, settings: RoomSettings) -> None:
        """Seat those at this keyboard, and house bots, in a room of their own with no timer."""
        table = replace(settings, seats=self.launch.people + settings.bots, turn_seconds=0)

        async def sit_down() -> None:
            await self._players.leave()
            room = await self._client.create(**asdict(table), unlisted=True)
            for guest in self._players.clients[1:]:
                await guest.join(room.room)

        await self._travel(sit_down, ready=True)

    def next_table(self, game: GameInfo) -> RoomSettings:
        """For changing this room to that game: whatever can stay as it is, does."""
        room = self.model.room
        assert room is not None
        levels = [seat.level for seat in room.seats if seat.level]
        level, bots = next(iter(levels), self.launch.level), min(len(levels), game.max_seats - 1)
        table = RoomSettings(game.name, level, bots=bots, turn_seconds=room.turn_seconds)
        if game.name != room.game:
            return table
        seats = room.max_seats if room.min_seats == room.max_seats else None
        return replace(table, options=room.options, seats=seats)

    async def change_game(self, settings: RoomSettings) -> None:
        await self._client.change_game(**asdict(settings))

    @property
    def needs_consent(self) -> bool:
        """Whether this room's rules have yet to be accepted."""
        return self.model.game.needs_consent and self.model.game.name not in self._accepted

    async def accept_rules(self) -> None:
        """Once for all of this game's matches, and get ready."""
        if self.model.room:
            self._accepted.add(self.model.room.game)
            await self.get_ready()

    async def get_ready(self) -> None:
        if not self.model.may_get_ready:
            return
        if self.needs_consent:
            self._prompts.offer_rules(self.model.game)
            return
        for client in self._players.clients:
            try:
                await client.ready(entropy=not self.launch.seeded)
            except Refused as refusal:
                if refusal.code != ErrorCode.STALE_TURN:
                    raise
                # The room drew a new secret as we spoke, and we have heard of it by now.
                await client.ready(entropy=not self.launch.seeded)

    async def move(self, action: object, state: State) -> None:
        await self._players.viewer(state).act(action, state)

    async def resign(self, *, ask: bool = True) -> None:
        """Withdraw whoever is to move."""
        if not self.model.playing:
            raise Refused(ErrorCode.NOT_PLAYING, "You are not playing in a match.")
        if not ask or await self._agrees("resign"):
            await self._players.viewer(self.model.state).resign()

    async def restart(self) -> None:
        """Start again. Only someone who plays alone may cut a match short for that."""
        if self.model.playing and self.model.state and len(self.model.state.players) > 1:
            raise GamenightError("Others are playing too. Type resign to withdraw.")
        if await self._agrees("restart"):
            if self.model.playing:
                await self.resign(ask=False)
            await self.get_ready()

    async def leave(self) -> None:
        if await self._agrees("leave"):
            await self._players.leave()

    async def quit(self, *, at_once: bool = False) -> None:
        """Raises `Quit` unless the player thinks better of it.

        `at_once` asks nothing, and so gives up no match that could be returned to.
        """
        model, saved = self.model, self.launch.resumable
        if not at_once and not await self._agrees("save_and_quit" if saved else "quit"):
            return
        self.quitting = True
        keep = (model.playing or model.pairing_at_stake) and (
            saved or (at_once and not self.launch.solo)
        )
        if self._client.connected and not keep:
            with suppress(GamenightError, TimeoutError):  # the server will notice by itself
                await asyncio.wait_for(self._players.leave(), GOODBYE_SECONDS)
        if keep and saved:
            raise Quit("Your game is saved. The same command takes it up again.")
        if self.launch.solo or not (model.playing or model.seat):
            raise Quit
        why = "The server could not be told that you give up. " * (model.playing and not keep)
        raise Quit(f"{why}Your seat is kept. Run the same command to return to it.")

    async def _agrees(self, way_out: WayOut) -> bool:
        if way_out in ("leave", "quit") and self.model.pairing_at_stake:
            return await self._prompts.confirm("forfeit")
        return not self.model.playing or await self._prompts.confirm(way_out)

    async def _travel(self, enter: Callable[[], Awaitable[object]], *, ready: bool = False) -> None:
        """Go to a room, unless already on the way to one."""
        if self._travelling:
            return
        self._travelling = True
        try:
            await enter()
        finally:
            self._travelling = False
        if ready:
            await self.get_ready()

    async def _resume(self, room: Room) -> None:
        state, seat = self.model.state, self.model.seat
        if (state and state.seat is not None) or (seat and seat.ready):
            self._accepted.add(room.game)
        # Someone who comes back to a result is asked about the rematch, as they would have been.
        if self.launch.game and state is None:
            await self.get_ready()

    def _stays(self, room: Room, game: GameInfo | None, options: dict[str, Any]) -> bool:
        if self.launch.solo:
            codes = {each.room and each.room.room for each in self._players.clients}
            return self.model.playing and codes == {room.room}
        if self.model.playing or self.model.pairing_at_stake:
            return True
        if self.launch.room:
            return self.launch.room.strip().upper() == room.room
        return game is None or (game.name == room.game and options.items() <= room.options.items())


@asynccontextmanager
async def sign_in(
    launch: Launch, prompts: Prompts, clock: Callable[[], float] = time.monotonic
) -> AsyncIterator[Actions]:
    """Ask for the names and the password that the flags leave out, and connect."""
    names, problem = [clean_name(launch.name)] if launch.name else [], ""
    if launch.code is not None:
        names = [launch.usual_name]  # the code brings the real one
    while len(names) < launch.people:
        usual = f"Player {len(names) + 1}" if names else launch.usual_name
        typed = await prompts.ask_name(len(names) + 1, usual, problem)
        try:
            names, problem = [*names, clean_name(typed or usual)], ""
        except Refused as refusal:
            problem = str(refusal)
    async with AsyncExitStack() as stack:
        while True:
            try:
                model = await stack.enter_async_context(launch.connect(names, clock))
                break
            except Refused as refusal:
                if refusal.code != ErrorCode.BAD_PASSWORD:
                    raise
                if (password := await prompts.ask_password(again=bool(launch.password))) is None:
                    raise
                launch = replace(launch, password=password)
        if launch.code is not None:
            prompts.tell(f"You are {model.client.name} on this device now.")
        elif model.client.name != names[0]:
            prompts.tell(f"That name is in use, so you are {model.client.name}.")
        yield Actions(launch, model, prompts)
