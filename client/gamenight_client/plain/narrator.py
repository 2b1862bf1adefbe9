"""Tells the news as it comes, in sentences and pictures."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.text import Text

from gamenight_client import evening_sentences, sentences
from gamenight_client.connection.events import Reconnected, Reconnecting
from gamenight_client.plain.screen import Screen
from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import Position
from gamenight_client.session.model import Model
from gamenight_client.session.news import (
    LobbyChanged,
    MatchChanged,
    News,
    RoomChanged,
    TournamentChanged,
)
from gamenight_protocol.messages import (
    Announcement,
    Chat,
    Error,
    Left,
    Podium,
    Room,
    SeatInfo,
    Tournament,
)
from gamenight_protocol.wording import counted, listed

WARNING_SECONDS = 10
GRACE_SECONDS = 0.5
MAX_NEW_ROOMS_TOLD = 3
MAX_TOURNAMENT_LINES = 12


class Narrator:
    """With `solo` it says nothing of rooms, as there is nobody to invite or to wait for.

    An `onlooker` cannot type, and is not offered a seat.
    """

    def __init__(
        self, screen: Screen, model: Model, *, solo: bool = False, onlooker: bool = False
    ) -> None:
        self._screen = screen
        self._model = model
        self._solo = solo
        self._onlooker = onlooker
        self._drawn = Text()
        self._awaited = ""
        self._warning: asyncio.TimerHandle | None = None

    def tell(self, news: News) -> None:
        match news:
            case MatchChanged():
                self._tell_match(news.room, news.before, news.position)
            case RoomChanged() if not self._solo:
                self._screen.say(*news.changes)
                self._tell_room(news.before, news.room)
                called = news.before is None and self._model.pairing_at_stake
                if called or news.seats_from_the_queue(self._model.client.name):
                    self._screen.ring()
            case LobbyChanged():
                for room in news.opened[:MAX_NEW_ROOMS_TOLD]:
                    self._screen.say(
                        f"New room {sentences.describe_listing(room, self._model.titles)}"
                    )
                for each in news.announced[:MAX_NEW_ROOMS_TOLD]:
                    if each.organiser != self._model.client.name:
                        listing = evening_sentences.listing(each, self._model.titles)
                        self._screen.say(f"New tournament {listing}")
            case TournamentChanged():
                self._tell_tournament(news.before, news.tournament)
            case Podium():
                self._screen.paragraph()
                self._screen.say(evening_sentences.crowning(news.rows), style="bold")
                self._screen.say(*(f"  {line}" for line in evening_sentences.scores(news.rows)))
            case Left():
                self.close()
                self._screen.say("" if self._solo else sentences.leaving(news))
            case Chat():
                where = "chat" if news.room else "lobby"
                self._screen.say(f"[{where}] {news.name}: {news.text}", style="cyan")
            case Announcement():
                self._screen.say(f"[host] {news.text}", style="bold")
            case Error():
                self._screen.say(news.message)
            case Reconnecting():
                self._screen.say(f"{news.reason.rstrip('.')}. Reconnecting...", style="bold")
            case Reconnected():
                anew = " The server no longer knew you, so you start afresh."
                self._screen.say("Reconnected." + anew * news.fresh_start)

    def describe_room(self, room: Room) -> None:
        audience = sentences.audience(room)
        watching = f" {counted(audience, 'spectator')}." if audience else ""
        self._screen.say(
            f"Room {room.room}: {sentences.describe_game(room, self._model.titles)}.{watching}",
            f"Seated: {listed(sentences.describe_seat(room, seat) for seat in room.seats)}.",
            f"In the queue: {listed(each.name for each in room.queue)}." if room.queue else "",
            sentences.describe_pause(room),
        )

    def describe_tournament(self, tournament: Tournament) -> None:
        words, playing = evening_sentences, tournament.phase == "playing"
        title, terms = words.title(tournament, self._model.titles), words.terms(tournament)
        pairings = tournament.rounds[-1] if playing and tournament.rounds else ()
        self._screen.say(f"Tournament {tournament.tournament}: {title}, {', '.join(terms)}.")
        self._screen.say(*(f"  {line}" for line in words.table(tournament)))
        self._screen.say(words.headline(tournament))
        self._screen.say(*(f"  {words.describe_pairing(each)}" for each in pairings))

    def _tell_tournament(self, before: Tournament | None, tournament: Tournament) -> None:
        lines, me = evening_sentences.changes(before, tournament), self._model.client.name
        if len(lines) > MAX_TOURNAMENT_LINES:
            own = evening_sentences.prospects(tournament, me)
            lines = [f"{evening_sentences.headline(tournament)} {own}"]
        self._screen.say(*(f"[tournament] {line}" for line in lines), style="yellow")
        if before and tournament.phase == "finished" != before.phase:
            self._screen.say(evening_sentences.prospects(tournament, me))

    def describe_table(self, position: Position) -> None:
        self._draw(position, again=True)
        self._screen.say(*position.status(), self._best())

    def close(self) -> None:
        if self._warning:
            self._warning.cancel()

    def _title(self, room: Room) -> str:
        return self._model.titles.get(room.game, room.game)

    def _tell_room(self, before: Room | None, room: Room) -> None:
        if before is None:
            self._awaited = ""
            self._screen.paragraph()
            self.describe_room(room)
        name = self._model.client.name
        seat = sentences.seat_of(room, name)
        unseated = seat is None and (before is None or sentences.seat_of(before, name))
        if place := sentences.queueing(room, name):
            ends_match = before and before.round < room.round  # it is told after the result
            if not (ends_match or (before and sentences.queueing(before, name) == place)):
                self._screen.say(place)
        elif unseated and not self._onlooker:
            self._screen.say(
                "You are watching." + " Type join to take a seat." * (not room.tournament)
            )
        if room.phase == "waiting" and (before is None or before.phase == "waiting"):
            self._tell_delay(before, room, seat)

    def _tell_delay(self, before: Room | None, room: Room, seat: SeatInfo | None) -> None:
        if seat is None or seat.ready or len(room.seats) < room.min_seats:
            self._await(sentences.waiting_for(room))
        seconds = room.ready_seconds_left
        if seconds is None:
            self.close()
        elif before is None or before.ready_seconds_left is None:
            # In a quick match everyone is ready within the moment, and need not be hurried.
            self._later(GRACE_SECONDS, partial(self._count_down, room, seconds - GRACE_SECONDS))

    def _count_down(self, room: Room, seconds: float) -> None:
        self._screen.say(sentences.countdown(room, max(seconds, 0)))
        self._warn(seconds, sentences.countdown(room, WARNING_SECONDS))

    def _tell_match(self, room: Room, before: Position | None, position: Position) -> None:
        state = position.state
        self.close()
        if before is None:
            self._drawn, self._awaited = Text(), ""
            lead = "The last match of " if state.result and not self._solo else ""
            heading = f"{lead}{self._title(room)}, with {listed(state.players)}."
            self._screen.paragraph()
            self._screen.say(heading, style="bold")
        told = position.news_since(before)
        self._screen.say(*told)
        if state.result:
            self._tell_result(room, position, just_told=told)
        elif state.legal and state.seconds_left is not None:
            self._warn(state.seconds_left, f"{WARNING_SECONDS} seconds left to move.")
        elif not state.legal and not self._solo:
            if before is None:
                self.describe_table(position)
            elif state.seat is None or before.state.legal:
                self._draw(position)
            self._await(position.whose_turn())

    def _tell_result(self, room: Room, position: Position, just_told: list[str]) -> None:
        self._screen.paragraph()
        self._draw(position, again=True)
        self._screen.say(*(line for line in position.summary() if line not in just_told))
        own = "" if self._model.players.hot_seat else position.own_outcome()
        self._screen.say(f"{position.headline()} {own}", style="bold")
        self._screen.say(self._best())
        if room.round > 1 and not (self._solo and self._best()):
            self._screen.say(sentences.tally(room))
        self._screen.say(sentences.queueing(room, self._model.client.name))

    def _draw(self, position: Position, *, again: bool = False) -> None:
        screen = self._screen
        drawn = picture(position.scene, unicode=screen.unicode, width=screen.width)
        if again or drawn != self._drawn:
            screen.show(drawn)
        self._drawn = drawn
        if again:
            self._awaited = ""

    def _best(self) -> str:
        best, shared = self._model.best_score, self._model.players.hot_seat
        # At a shared keyboard it would be the first player's.
        return "" if best is None or shared else f"Best score: {best}."

    def _await(self, sentence: str) -> None:
        if sentence != self._awaited:
            self._awaited = sentence
            self._screen.say(sentence, style="dim")

    def _warn(self, seconds_left: float, sentence: str) -> None:
        self.close()
        if math.ceil(seconds_left) > WARNING_SECONDS:
            self._later(seconds_left - WARNING_SECONDS, partial(self._alert, sentence))

    def _later(self, seconds: float, tell: Callable[[], None]) -> None:
        def unless_unheard() -> None:
            with suppress(OSError):  # the next line that is written ends the client for that
                tell()

        self.close()
        self._warning = asyncio.get_running_loop().call_later(seconds, unless_unheard)

    def _alert(self, sentence: str) -> None:
        if self._model.client.connected:
            self._screen.say(sentence, style="bold")
            self._screen.ring()
