"""One player's connection: commands as methods, and what happens as a stream of events."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from gamenight_client.connection.address import Address
from gamenight_client.connection.dialling import KEEPALIVE_SECONDS
from gamenight_client.connection.events import Event, Pledged, Reconnected
from gamenight_client.connection.keyring import Keyring
from gamenight_client.connection.link import Link
from gamenight_client.connection.trust import KnownCertificates
from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import (
    GameInfo,
    Left,
    Matches,
    MatchSummary,
    ReclaimCode,
    Record,
    Room,
    Rooms,
    Scoreboard,
    Standings,
    State,
    Tournament,
    Welcome,
)
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.terms import Format, Level

M = TypeVar("M")


class Client:
    """Connects as an async context manager, and yields events as an async iterator.

    Each command returns once the server has carried it out, and raises `Refused` if it would not.
    A dropped connection is restored by itself, for up to `patience_seconds` (None: for ever).
    A name that is taken gets a number, and a token that the server has forgotten is replaced:
    `welcome` has the ones in force. With `scenes`, each state has one.
    """

    welcome: Welcome

    def __init__(
        self,
        address: Address | str,
        *,
        name: str,
        token: str | None = None,
        password: str | None = None,
        bot: bool = False,
        tls_ca: Path | None = None,
        patience_seconds: float | None = None,
        keepalive_seconds: float | None = KEEPALIVE_SECONDS,
        server_id: str | None = None,
        code: str | None = None,
        keyring: Keyring | None = None,
        scenes: bool = False,
        screens: commands.Viewing | None = None,
        secret: str | None = None,
        visit: bool = False,
        certificate: str | KnownCertificates | None = None,
    ) -> None:
        self.address = Address.parse(address) if isinstance(address, str) else address
        self.room: Room | None = None
        """The latest, which may be ahead of the event being handled."""
        self.state: State | None = None
        """The latest, which may be ahead of the event being handled."""
        self.observers: list[Callable[[Event], None]] = []
        """Called with each event as it arrives, before it is queued."""
        if not isinstance(certificate, KnownCertificates):
            certificate = KnownCertificates(expected=certificate)
        self._link = Link(
            self.address,
            commands.Hello(name, token, password, bot, code, screens, secret, visit),
            keyring or Keyring(name, token, server_id),
            self._receive,
            tls_ca=tls_ca,
            certificates=certificate,
            keepalive_seconds=keepalive_seconds,
            patience_seconds=patience_seconds,
            scenes=scenes,
        )
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._answers: dict[type, Event] = {}
        self._moved: tuple[int, int] | None = None
        self._pledge: Pledged | None = None
        self._following: dict[object, commands.Command] = {}
        """What to ask for again after reconnecting."""
        self._tournaments: dict[int, Tournament] = {}

    async def __aenter__(self) -> Self:
        await self._link.open()
        listening = asyncio.create_task(self._link.run())
        listening.add_done_callback(lambda _: self._events.put_nowait(None))
        self._start(listening)
        return self

    async def __aexit__(self, *_: object) -> None:
        """Disconnect. The seat is kept: call `leave` first to give it up."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._link.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        """The next event. Raises `Disconnected` once the connection is over for good."""
        event = await self._events.get()
        if event is None:
            self._events.put_nowait(None)
            raise self._link.ended or StopAsyncIteration
        return event

    @property
    def name(self) -> str:
        return self.welcome.name

    @property
    def server_id(self) -> str | None:
        """The same at any address, and None until connected. Keep it with the token."""
        return self._link.server_id

    @property
    def certificate(self) -> str | None:
        """The fingerprint to expect next time. None on `ws://`, or if an authority vouches."""
        return self._link.certificate

    @property
    def connected(self) -> bool:
        return self._link.connected

    @property
    def my_turn(self) -> bool:
        """Whether `state` asks for a move that has not been sent yet."""
        state = self.state
        return state is not None and bool(state.legal) and self._moved != (state.match, state.turn)

    def game(self, name: str) -> GameInfo:
        """One of the server's games, by name or title, in any case and with or without spaces."""
        wanted = "".join(name.casefold().split())
        for game in self.welcome.games:
            if wanted in (game.name.casefold(), "".join(game.title.casefold().split())):
                return game
        offer = ", ".join(game.name for game in self.welcome.games)
        raise Refused(ErrorCode.UNKNOWN_GAME, f"There is no game {name!r}. Choose from: {offer}.")

    async def send(self, command: commands.Command) -> None:
        await self._link.request(command)

    async def list_rooms(self, *, follow: bool = False) -> Rooms:
        """With `follow`, changes and the lobby's chat arrive as events until the next call."""
        self._note_following("rooms", commands.ListRooms(True) if follow else None)
        return await self._ask(commands.ListRooms(follow), Rooms)

    async def create(
        self,
        game: str,
        *,
        options: dict[str, Any] | None = None,
        seats: int | None = None,
        bots: int = 0,
        level: Level = "normal",
        turn_seconds: float | None = None,
        unlisted: bool = False,
        practice: bool = False,
    ) -> Room:
        command = commands.Create(game, options, seats, bots, level, turn_seconds)
        command.unlisted, command.practice = unlisted, practice
        return await self._ask(command, Room)

    async def quick_match(
        self,
        game: str,
        *,
        options: dict[str, Any] | None = None,
        seats: int | None = None,
        bots: int = 0,
        level: Level = "normal",
        turn_seconds: float | None = None,
        gather: bool = False,
    ) -> Room:
        """Take a seat in a waiting room with these seats and options, or else open one.

        With `gather` the match waits a few seconds for other people who pick the same game.
        """
        command = commands.QuickMatch(game, options, seats, bots, level, turn_seconds)
        command.gather = gather
        return await self._ask(command, Room)

    async def change_game(
        self,
        game: str,
        *,
        options: dict[str, Any] | None = None,
        seats: int | None = None,
        bots: int = 0,
        level: Level = "normal",
        turn_seconds: float | None = None,
    ) -> Room:
        """As the room's owner, between matches. Whoever then has no seat waits in the queue."""
        command = commands.ChangeGame(game, options, seats, bots, level, turn_seconds)
        return await self._ask(command, Room)

    async def join(self, room: str) -> Room:
        return await self._ask(commands.Join(room), Room)

    async def queue(self, room: str) -> Room:
        """Take a seat, or else wait in line for one, watching meanwhile."""
        return await self._ask(commands.Queue(room), Room)

    async def watch(self, room: str) -> Room:
        return await self._ask(commands.Watch(room), Room)

    async def ready(self, *, entropy: bool = True) -> None:
        """Accept the rules, or ask for a rematch, adding entropy of our own to the deal."""
        waiting = self.room if self.room and self.room.phase == "waiting" else None
        if waiting and any(seat.ready and seat.name == self.name for seat in waiting.seats):
            return  # sent again, it could cross with the start of the match and be refused
        if not entropy or waiting is None:
            await self._link.request(commands.Ready())
            return
        # The server keeps the first entropy that it gets for a commitment, so we must as well.
        if self._pledge is None or self._pledge.commitment != waiting.commitment:
            self._pledge = Pledged(waiting.commitment, secrets.token_bytes(32))
        pledge = self._pledge
        self._receive(pledge)
        await self._link.request(commands.Ready(pledge.commitment, pledge.entropy))

    async def act(self, action: object, state: State | None = None) -> None:
        """Make a move in answer to `state`, by default the latest. It counts at most once."""
        state = state or self._playing()
        self._moved = (state.match, state.turn)
        try:
            await self._link.request(commands.Act(state.match, state.turn, action))
        except Refused:
            self._moved = None
            raise

    async def resign(self) -> None:
        await self._link.request(commands.Resign(self._playing().match))

    async def pause(self, *, tournament: int | None = None) -> None:
        """Stop the timers and house bots of the room, or as its organiser, of a tournament."""
        await self._link.request(commands.Pause(tournament))

    async def resume(self, *, tournament: int | None = None) -> None:
        await self._link.request(commands.Resume(tournament))

    async def leave(self) -> None:
        await self._link.request(commands.Leave())

    async def chat(self, text: str) -> None:
        await self._link.request(commands.Say(text))

    async def add_bot(self, level: Level | None = None) -> None:
        await self._link.request(commands.AddBot(level))

    async def remove(self, name: str) -> None:
        """As the room's owner, put a player or a house bot out."""
        await self._link.request(commands.Remove(name))

    async def reclaim_code(self) -> ReclaimCode:
        """A code with which another device takes over as this player."""
        return await self._ask(commands.GetReclaimCode(), ReclaimCode)

    async def standings(self, page: int | None = None) -> Standings:
        """The leaders. If there are `more`, pages 1, 2 and so on have everyone."""
        return await self._fetch(commands.GetStandings(page), Standings)

    async def matches(self, before: int | None = None) -> Sequence[MatchSummary]:
        """A page of finished matches, newest first."""
        return (await self._ask(commands.ListMatches(before), Matches)).matches

    async def record(self, match: int) -> MatchRecord:
        return (await self._ask(commands.GetRecord(match), Record)).record

    async def scoreboard(self, *, follow: bool = False, page: int | None = None) -> Scoreboard:
        """Tonight's. With `follow`, changes arrive as events until the next call."""
        self._note_following("scoreboard", commands.GetScoreboard(True) if follow else None)
        return await self._fetch(commands.GetScoreboard(follow, page), Scoreboard)

    async def create_tournament(
        self,
        game: str,
        format: Format = "knockout",
        *,
        options: dict[str, Any] | None = None,
        best_of: int | None = None,
        rounds: int | None = None,
        turn_seconds: float | None = None,
    ) -> Tournament:
        """Organise one. To play in it, enter it too."""
        command = commands.CreateTournament(game, format, options, best_of, rounds, turn_seconds)
        await self._link.request(command)
        own = (id for id, each in self._tournaments.items() if each.organiser == self.name)
        return self._tournaments[max(own)]

    async def tournament(
        self, id: int, *, follow: bool = False, round: int | None = None
    ) -> Tournament:
        """Entrants and the organiser get changes as events anyway. With `follow`, anyone does.

        A very large one comes with its oldest rounds empty, but never `round`, counted from 1.
        """
        tournament = await self._fetch(commands.GetTournament(id, follow, round), Tournament)
        self._note_following(id, commands.GetTournament(id, True) if follow else None)
        return tournament

    async def enter_tournament(self, id: int) -> Tournament:
        """The server will seat this player for each pairing: get ready and play as in any room."""
        return await self._ask_about(id, commands.EnterTournament(id))

    async def leave_tournament(self, id: int) -> Tournament:
        return await self._ask_about(id, commands.LeaveTournament(id))

    async def add_entrant(self, id: int, level: Level = "normal") -> Tournament:
        """As the organiser, enter a house bot."""
        return await self._ask_about(id, commands.AddEntrant(id, level))

    async def remove_entrant(self, id: int, name: str) -> Tournament:
        return await self._ask_about(id, commands.RemoveEntrant(id, name))

    async def start_tournament(self, id: int) -> Tournament:
        return await self._ask_about(id, commands.StartTournament(id))

    async def cancel_tournament(self, id: int) -> Tournament:
        return await self._ask_about(id, commands.CancelTournament(id))

    def drop(self) -> None:
        """Cut the connection as a failing network would, to test what follows."""
        self._link.drop()

    def _playing(self) -> State:
        if self.state is None:
            raise Refused(ErrorCode.NOT_PLAYING, "You are not playing in a match.")
        return self.state

    async def _ask(self, command: commands.Command, kind: type[M]) -> M:
        await self._link.request(command)
        return cast(M, self._answers[kind])

    async def _fetch(self, command: commands.Command, kind: type[M]) -> M:
        """The answer to this very command, even if a later message of its kind has arrived."""
        return cast(M, await self._link.request(command))

    async def _ask_about(self, tournament: int, command: commands.Command) -> Tournament:
        await self._link.request(command)
        return self._tournaments[tournament]

    def _note_following(self, subject: object, request: commands.Command | None) -> None:
        if request:
            self._following[subject] = request
        else:
            self._following.pop(subject, None)

    def _receive(self, event: Event) -> None:
        self._answers[type(event)] = event
        match event:
            case State():
                self.state = event
            case Room():
                if self.room and self.room.game != event.game:
                    self.state = self._moved = None
                self.room = event
            case Tournament():
                self._tournaments[event.tournament] = event
            case Left():
                self.room = self.state = self._moved = None
            case Welcome():
                self.welcome = event
                self._tournaments.clear()
                self.room = self.state = self._moved = None
            case Reconnected() if self._following:
                self._start(asyncio.create_task(self._follow_again()))
        for observe in self.observers:
            observe(event)
        self._events.put_nowait(event)

    async def _follow_again(self) -> None:
        for request in list(self._following.values()):
            with suppress(GamenightError):  # dropped again: the next reconnection tries again
                await self._link.request(copy(request))

    def _start(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
