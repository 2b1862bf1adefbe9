"""The events so far, folded into the present. Only the model writes it, and decides what is new."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from gamenight_client import evening_sentences, sentences
from gamenight_client.connection.events import Event, Reconnected, Reconnecting
from gamenight_client.saved.best_scores import BestScores
from gamenight_client.scenes.position import Position
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.news import (
    LobbyChanged,
    MatchChanged,
    News,
    RoomChanged,
    TournamentChanged,
)
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import (
    Announcement,
    BestScore,
    GameInfo,
    Left,
    Podium,
    Room,
    Rooms,
    Scoreboard,
    SeatInfo,
    State,
    Tournament,
    Welcome,
)
from gamenight_protocol.text import printable
from gamenight_protocol.wording import host_pause_news


class Model:
    """Up to date whenever a command returns. Iterating over it gives the news, in order."""

    def __init__(
        self,
        players: LocalPlayers,
        clock: Callable[[], float] = time.monotonic,
        scores_file: Path | None = None,
    ) -> None:
        self.players = players
        self.client = players.client
        self.clock = clock
        self.room: Room | None = None
        self.position: Position | None = None
        """As seen by whichever of those at this keyboard is to move."""
        self.lobby = Rooms((), ())
        self.scoreboard: Scoreboard | None = None
        self.podium: Podium | None = None
        """Of the evening that the host last ended, until a match counts in the next."""
        self.tournaments: dict[int, Tournament] = {}
        """Those that the player organises, has entered or has asked for, as last heard of."""
        self._in_view: int | None = None
        self.reconnecting = self.host_paused = False
        self.state_came_at = self.result_came_at = -math.inf
        self._room_came_at = -math.inf
        self._listed: set[str] | None = None
        self._best_scores = BestScores(scores_file)
        self._news: asyncio.Queue[News | GamenightError] = asyncio.Queue()

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Self]:
        async with self.players.connect(self.note, self._news.put_nowait):
            try:
                yield self
            finally:
                self._best_scores.save()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> News:
        """Raises `Disconnected` once a connection is over for good."""
        news = await self._news.get()
        if isinstance(news, GamenightError):
            self._news.put_nowait(news)
            raise news
        return news

    @property
    def has_news(self) -> bool:
        return not self._news.empty()

    async def settled(self) -> None:
        """Let the task that reads the news catch up."""
        while self.has_news:
            await asyncio.sleep(0)

    @property
    def game(self) -> GameInfo:
        assert self.room is not None
        return self.client.game(self.room.game)

    @property
    def state(self) -> State | None:
        return self.position.state if self.position else None

    @property
    def titles(self) -> dict[str, str]:
        return {game.name: printable(game.title) for game in self.client.welcome.games}

    @property
    def seat(self) -> SeatInfo | None:
        """The player's place in the next match."""
        return sentences.seat_of(self.room, self.client.name) if self.room else None

    @property
    def tournament(self) -> Tournament | None:
        """The one in view: that the player has opened, entered or been seated in."""
        return None if self._in_view is None else self.tournaments.get(self._in_view)

    def view(self, tournament: int | None) -> None:
        self._in_view = tournament
        self._news.put_nowait(LobbyChanged(()))

    @property
    def pairing_at_stake(self) -> bool:
        """Whether the player sits at a tournament's table, and would forfeit by leaving it."""
        if not (self.room and self.room.tournament and self.seat):
            return False
        tournament = self.tournaments.get(self.room.tournament)
        pairing = tournament and evening_sentences.pairing_of(tournament, self.client.name)
        return not (pairing and pairing.decided and pairing.room == self.room.room)

    @property
    def queueing(self) -> str:
        """Where the player stands in the queue, in a sentence. Empty if they are not in it."""
        return sentences.queueing(self.room, self.client.name) if self.room else ""

    @property
    def may_change_game(self) -> bool:
        room = self.room
        ours = room is not None and room.owner == self.client.name and room.tournament is None
        return ours and not self.in_match

    @property
    def may_pause(self) -> bool:
        """Or resume. Whether the player has had their pause already, only the server knows."""
        if self.room and self.room.tournament:
            shown = self.tournaments.get(self.room.tournament)
            organising = shown and shown.organiser == self.client.name and shown.phase == "playing"
            return bool(organising) and not self.host_paused
        if self.room is None or self.seat is None:
            return False
        return not self.host_paused

    @property
    def paused(self) -> str:
        """As in "PAUSED by Ann, 4:32 left". Empty if there is no pause."""
        if self.host_paused:
            return "PAUSED by the host"
        if self.room is None or self.room.paused_by is None:
            return ""
        notice = f"PAUSED by {printable(self.room.paused_by)}"
        if (limit := self.room.pause_seconds_left) is None:
            return notice
        left = math.ceil(max(0, limit - (self.clock() - self._room_came_at)))
        return f"{notice}, {left // 60}:{left % 60:02} left"

    @property
    def in_match(self) -> bool:
        # A room's news comes just ahead of the state, at both ends of a match.
        room, state = self.room, self.state
        return bool(room and (room.phase == "playing" or (state and not state.result)))

    @property
    def playing(self) -> bool:
        """Whether someone at this keyboard has a seat in a running match, and has not withdrawn."""
        state = self.state
        if state is None or state.seat is None or state.result:
            return False
        return all(each.seat != state.seat for each in state.withdrawn)

    @property
    def my_turn(self) -> bool:
        """Whether `state` asks for a move that has not been sent yet."""
        mover = self.players.viewer(self.state)
        return mover.my_turn and mover.state is self.state

    @property
    def may_get_ready(self) -> bool:
        return self.seat is not None and not self.seat.ready and not self.in_match

    @property
    def seconds_left(self) -> float | None:
        """Of the turn, or between matches, of the time to get ready."""
        if self.state and not self.state.result:
            seconds, since = self.state.seconds_left, self.state_came_at
        else:
            seconds, since = self.room.ready_seconds_left if self.room else None, self._room_came_at
        if seconds is None or self.reconnecting:
            return None
        return max(0.0, seconds - (self.clock() - since))

    @property
    def best_score(self) -> int | None:
        """Counting the running match. None in a game that keeps none, and for a spectator."""
        if self.room is None or self.position is None or self.position.scene.score is None:
            return None
        return self._best_scores.of(self.client.name, self.room)

    def note(self, event: Event) -> None:
        match event:
            case State() if self.room:
                self._note_state(self.room, event)
            case Room():
                self._note_room(event)
            case Rooms():
                self._note_lobby(event)
            case Welcome():
                self._best_scores.add(*event.best_scores)
                self.tournaments.clear()  # those that still concern the player are sent again
                if event.paused != self.host_paused:  # the announcement was missed
                    self.note(Announcement(host_pause_news(event.paused), event.paused))
                if event.room is None:
                    self.lobby = Rooms((), ())
                    if self.room:
                        self.note(Left(self.room.room, sentences.LOST))
            case Announcement(paused=bool(paused)):
                self.host_paused = paused
            case Left(by_host=True):
                return  # The close that follows gives the reason, so it is told only once.
            case Left():
                if self.room and self.room.tournament and event.reason == "closed":
                    event = Left(event.room, sentences.CLEARED)
                self.room, self.position, self._listed = None, None, None
            case Scoreboard():
                self.scoreboard, self.podium = event, None if event.rows else self.podium
            case Podium():
                self.podium = event
            case Tournament():
                self._note_tournament(event)
            case Reconnecting():
                self.reconnecting = True
            case Reconnected():
                self.reconnecting = False
                self.position = self.position if self.client.state else None
        if isinstance(event, News):
            self._news.put_nowait(event)

    def _note_lobby(self, lobby: Rooms) -> None:
        known, self._listed = self._listed, {room.room for room in lobby.rooms}
        heard_of = {each.tournament for each in self.lobby.tournaments}
        announced = [each for each in lobby.tournaments if each.tournament not in heard_of]
        self.lobby = lobby
        opened = [room for room in lobby.rooms if room.room not in (known or ())]
        quiet = self.room or known is None
        self._news.put_nowait(LobbyChanged([]) if quiet else LobbyChanged(opened, announced))

    def _note_tournament(self, tournament: Tournament) -> None:
        id, me = tournament.tournament, self.client.name
        before, self.tournaments[id] = self.tournaments.get(id), tournament
        mine = tournament.organiser == me or evening_sentences.entrant(tournament, me)
        if mine and tournament.phase not in ("finished", before and before.phase):
            self._in_view = id
        self._news.put_nowait(TournamentChanged(tournament, before))

    def _note_room(self, room: Room) -> None:
        before, self.room, self._room_came_at = self.room, room, self.clock()
        if before is None or before.room != room.room:
            before = self.position = None
            self._in_view = room.tournament or self._in_view
        changes = sentences.room_changes(before, room) if before else []
        if before and sentences.was_reset(before, room):
            self.position = None
            changes.insert(0, f"The game is now {sentences.describe_game(room, self.titles)}.")
        self._news.put_nowait(RoomChanged(room, before, changes))

    def _note_state(self, room: Room, state: State) -> None:
        before, position = self.position, Position(state)
        self.position, self.state_came_at = position, self.clock()
        if rematch := before is not None and before.state.match != state.match:
            before = None
        if before and before.state.result:
            # A result is sent again on reconnecting. Anything else is from a restored server.
            if before.state.result == state.result:
                return
            before = None
        if (score := position.scene.score) is not None and state.seat is not None:
            name = state.players[state.seat]
            self._best_scores.add(BestScore(name, room.game, room.variant, score))
        if state.result:
            self.result_came_at = self.clock()
            self._best_scores.save()
        self._news.put_nowait(MatchChanged(room, position, before, rematch))
