"""One simulated person. They know no rule of the evening, and take what their screens offer."""

import asyncio
import base64
import random
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

import msgspec

from gamenight_client.connection.link import ALREADY_DONE
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.text import printable
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.guests.pace import Pace
from gamenight_tools.load.guests.page_link import Heard, PageLink
from gamenight_tools.load.guests.screen import Offer, Screen, offer_among

NAME_PREFIX = "load-"
LEAVING_CHANCE = 0.1
"""After this share of matches, a guest goes to the lobby, reads the scores and picks a game."""
CHAT_LINES = ("Good game!", "Who is up for another one?", "Oh no", "Is there any pizza left?")
_OVERTAKEN = {*ALREADY_DONE, ErrorCode.NOT_IN_ROOM, ErrorCode.ALREADY_IN_ROOM, ErrorCode.ROOM_FULL}
"""A refusal with one of these means that things changed while the command was on its way."""


@dataclass
class Party:
    """What the guests of one worker share."""

    shared: WorkerState
    pace: Pace
    tables: Mapping[str, Mapping[str, str]]
    """By game: what to fill in for a quick match."""
    beat_seconds: float
    """On average a guest moves once in this time. Their other waits in play are shares of it."""
    may_pick_games: bool = True
    all_arrived: bool = False


class Guest:
    def __init__(self, name: str, party: Party, game: str, *, entrant: bool = False) -> None:
        self.name = name
        self.game = game
        """This is the game that they are playing, or mean to play next."""
        self.entrant = entrant
        """They wait for a tournament and play in it, and pick no other game until it is over."""
        self.has_entered = self.has_played = self.asleep = False
        self.main, self.sheet = Screen(), Screen()
        self._party, self._shared, self._stats = party, party.shared, party.shared.stats
        target = party.shared.plan.target
        self.link = PageLink(target, name, self._hear, party.shared.count_bytes, self._dropped)
        self._tournament: int | None = None
        self._state: Heard | None = None
        self._moved_in: tuple[int, int] | None = None
        """This is the match and the turn of the last move that was sent."""
        self.move_due: float | None = None
        """It is set while a move is unanswered."""
        self._wants_a_change = self._wants_the_scores = False
        self._next_look: asyncio.TimerHandle | None = None
        self._returning: asyncio.Task[None] | None = None

    def take(self, offer: Offer | None, **fields: Any) -> None:
        if offer is None:
            return
        command = offer["command"] | fields
        if command["type"] == "ready":
            command["entropy"] = base64.b64encode(secrets.token_bytes(32)).decode()
        self.send(command, self.get_ready if offer.get("then_ready") else None)

    def send(self, command: dict[str, Any], then: Callable[[], None] | None = None) -> None:
        self.link.send(command, partial(self._answered, then))

    def get_ready(self) -> None:
        self.take(self.main.offer("ready"))

    def look_soon(self) -> None:
        """A person takes a moment to read a screen before they tap anything."""
        if self._next_look is None:
            wait = min(self._party.beat_seconds, 5) * random.uniform(0.1, 0.6)
            wait = wait if self.has_played else 0
            self._next_look = asyncio.get_running_loop().call_later(wait, self._look)

    def chat(self) -> None:
        self.send({"type": "chat", "text": random.choice(CHAT_LINES)})

    def sleep(self, seconds: float) -> None:
        """A phone that is locked says that its page is hidden, and then loses its connection."""
        if not self.link.unanswered:
            self.asleep = True
            self._party.pace.thinking.pop(self._move, None)
            self.link.ping(hidden=True, on_answer=lambda _: self._return_after(seconds))

    def go_home(self) -> None:
        for pending in (self._next_look, self._returning):
            if pending:
                pending.cancel()
        self.link.hang_up()

    def _hear(self, heard: Heard) -> None:
        if heard.type == "state":
            self._see(heard)
        elif heard.type == "screen":
            self.main.update(heard.main)
            self.sheet.update(heard.sheet)
            if "game" in heard.main:
                self.game = self.main["game"]
            if "playing" in heard.main or "kind" in heard.main:
                self._think()
            if not self.main["playing"]:
                self.look_soon()

    def _see(self, state: Heard) -> None:
        before, self._state, self.has_played = self._state, state, True
        was_running = before and before.match == state.match and not before.result
        if state.result and was_running and state.seat is not None:
            self._wants_a_change = random.random() < LEAVING_CHANCE
            self._count_match(state)
        self._think()

    def _count_match(self, state: Heard) -> None:
        """The first guest at the table counts it for all."""
        players = msgspec.json.decode(state.players)
        if next((name for name in players if name.startswith(NAME_PREFIX)), None) != self.name:
            return
        if state.result and (why := state.result.get("aborted")):
            self._stats.error("match_aborted", printable(why))
        elif perf_counter() >= self._shared.starts_at:
            self._stats.matches[self.game] += 1

    def _think(self) -> None:
        state, thinking = self._state, self._party.pace.thinking
        is_new = state and state.legal and (state.match, state.turn) != self._moved_in
        if is_new and not self.asleep and self.move_due is None and self.main["playing"]:
            thinking.setdefault(self._move, perf_counter())
        else:
            thinking.pop(self._move, None)

    def _move(self, due: float) -> None:
        state = self._state
        assert state
        self._moved_in, self.move_due = (state.match, state.turn), due
        move = {"match": state.match, "turn": state.turn, "action": random.choice(state.legal)}
        self.link.send({"type": "act", **move}, partial(self._move_answered, state, self.game, due))

    def _move_answered(self, asked: Heard, game: str, due: float, refusal: Refused | None) -> None:
        self.move_due = None
        if refusal:
            self._moved_in = None
            if self._state is asked:  # Otherwise another move came first, and made ours wrong.
                self._answered(None, refusal)
        elif due < self._shared.starts_at:
            self._stats.counts["warmup_moves"] += 1
        else:
            self._shared.last_answer_at = now = perf_counter()
            self._stats.moves[game] += 1
            self._stats.latency.record(now - due)
        self._think()

    def _answered(self, then: Callable[[], None] | None, refusal: Refused | None) -> None:
        if refusal and refusal.code not in _OVERTAKEN:
            self._stats.error(f"refused:{printable(refusal.code)}", refusal)
        elif then and not refusal:
            then()

    def _look(self) -> None:
        self._next_look = None
        if self.asleep or self._shared.over or not self.link.connected:
            return
        if self.link.unanswered:
            self._next_look = asyncio.get_running_loop().call_later(0.1, self._look)
        elif self.main["kind"] == "room":
            self._act_in_room()
        elif self.entrant:
            self._follow_tournament()
        elif self._wants_the_scores:
            self._wants_the_scores = False
            self.take(self.main.offer("club"))
        elif self.sheet["kind"]:
            self.send({"type": "open"})
        elif self._party.may_pick_games:
            self._pick_game()

    def _act_in_room(self) -> None:
        main, party = self.main, self._party
        if main["playing"]:
            return
        wants_a_change, self._wants_a_change = self._wants_a_change, False
        if wants_a_change and party.may_pick_games and not main["tournament"]:
            self.game = random.choice([*party.tables])
            self._wants_the_scores = True
            self.take(main.offer("leave"))
        elif offer := main.offer("ready") or main.offer("join"):
            self.take(offer)
        elif main["empty_seats"] and party.all_arrived and not main["tournament"]:
            self.take(main.offer("bot"), level="easy")

    def _pick_game(self) -> None:
        card = next((card for card in self.main["games"] if card["game"] == self.game), None)
        values = {"game": self.game, **self._party.tables[self.game]}
        self.take(card and offer_among(card["offers"], "play"), values=values)

    def _follow_tournament(self) -> None:
        rows = {row["tournament"]: row for row in self.main["tournaments"]}
        if self._tournament is None:  # A run that has just ended may have left one of its own.
            inviting = [id for id, row in rows.items() if row["phase"] == "entering"]
            self._tournament = max(inviting, default=None)
        row = rows.get(self._tournament)
        if row and row["phase"] == "finished":
            self.entrant = False
            self.look_soon()
        elif row and row.get("competing"):
            self.has_entered = True
        elif row and self.sheet["kind"] == "tournament":
            self.take(self.sheet.offer("enter"))
        elif row:
            self.take(offer_among(row["offers"], "open"))

    def _dropped(self, reason: str) -> None:
        if not self._shared.leaving:
            self._stats.error("connection_dropped", reason)
            self._return_after(random.uniform(0.1, 0.2))

    def _return_after(self, seconds: float) -> None:
        self.link.hang_up()
        self.asleep, self.move_due, self._moved_in, self._state = True, None, None, None
        self._think()
        self._returning = asyncio.create_task(self._return(seconds))

    async def _return(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        began = perf_counter()
        try:
            await self.link.open()
        except GamenightError as error:
            self._stats.error("connection_ended", error)
        else:
            self._stats.counts["drops"] += 1
            self._stats.resume.record(perf_counter() - began)
        self.asleep = False
        self._think()
        self.look_soon()
