"""The full-screen client: it connects, and shows the lobby or the room that the player is in."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any

from gamenight_client import rooms
from gamenight_client.dialling import dial
from gamenight_client.events import Event, Reconnected
from gamenight_client.party import Party
from gamenight_client.plan import Plan
from gamenight_client.tui.dialogs import Ask, Confirm, Consent
from gamenight_client.tui.lobby import LobbyPage
from gamenight_client.tui.new_room import RoomWish
from gamenight_client.tui.page import Page
from gamenight_client.tui.room import RoomPage
from gamenight_client.tui.session import Session
from gamenight_client.tui.shell import Shell
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import GameInfo, Left, State
from gamenight_protocol.text import clean_name

GOODBYE_SECONDS = 1


async def run(plan: Plan) -> int:
    if plan.name is None and not plan.solo:
        await (await dial(plan.address, plan.tls_ca)).close()  # fail before asking for a name
    return await GameNight(plan).serve()


class GameNight(Shell):
    def __init__(self, plan: Plan, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(clock)
        self.plan = plan
        self._page: LobbyPage | RoomPage | None = None
        self._accepted: set[str] = set()
        self._travelling = False
        self._quitting = False

    async def drive(self) -> None:
        names = await self._ask_for_names()
        async with AsyncExitStack() as stack:
            self.session = Session(await self._connect(names, stack), self.clock)
            arrival = await self.plan.carry_out(self.session.party)
            await self.catch_up(self.session)
            if self.session.client.name != names[0]:
                self.tell(f"That name is in use, so you are {self.session.client.name}.")
            if arrival in ("matched", "solo"):
                self.get_ready()
            elif arrival == "resumed":
                self.tell("Welcome back. This is where you left off.")
            await self.follow(self.session)

    async def _ask(self, question: str, *, default: str = "", secret: bool = False) -> str:
        answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        heading, give_up = "♠ Welcome to gamenight", self.exit
        self.push_screen(
            Ask(heading, question, answer.set_result, default, secret=secret, cancelled=give_up)
        )
        return await answer

    async def _ask_for_names(self) -> list[str]:
        names, problem = [clean_name(self.plan.name)] if self.plan.name else [], ""
        while len(names) < self.plan.people:
            player = f"Player {len(names) + 1}"
            question = f"{player}, what" if self.plan.hot_seat else "What"
            usual = player if names else self.plan.usual_name
            typed = await self._ask(f"{problem}{question} is your name?", default=usual)
            try:
                names, problem = [*names, clean_name(typed)], ""
            except Refused as refusal:
                problem = f"{refusal} "
        return names

    async def _connect(self, names: list[str], stack: AsyncExitStack) -> Party:
        while True:
            self.splash("Dealing…" if self.plan.solo else f"Connecting to {self.plan.address}…")
            try:
                return await stack.enter_async_context(self.plan.connect(*names))
            except Refused as refusal:
                if refusal.code != ErrorCode.BAD_PASSWORD:
                    raise
            problem = "That password is wrong. " if self.plan.password else ""
            password = await self._ask(f"{problem}What is this server's password?", secret=True)
            self.plan = replace(self.plan, password=password)

    def react(self, event: Event) -> None:
        before = self.session.state
        match event:
            case State(legal=[_, *_]) if not (before and before.legal):
                self.bell()
            case Left(reason=reason) if reason != "left":
                self.tell(rooms.leaving(event))
            case Reconnected(fresh_start=True):
                self.tell("The server no longer knew you, so you are back in the lobby.")

    def settle(self) -> None:
        if self._quitting:
            return
        room, page = self.session.room, self._page
        if room is None and not isinstance(page, LobbyPage):
            self._turn_to(LobbyPage(self))
        elif room and not (isinstance(page, RoomPage) and page.code == room.room):
            self._turn_to(RoomPage(self, room))
            if isinstance(page, LobbyPage) and not self.plan.solo:
                self.attempt(self.session.client.list_rooms(follow=False))
        self.redraw()

    def _turn_to(self, page: LobbyPage | RoomPage) -> None:
        while isinstance(self.screen, Page):
            self.pop_screen()
        self._page = page
        self.push_screen(page)

    def say(self, text: str, unsent: Callable[[str], None]) -> None:
        async def chat() -> None:
            try:
                await self.session.client.chat(text)
            except GamenightError:
                unsent(text)
                raise

        self.attempt(chat())

    def enter(self, code: str, *, watch: bool) -> None:
        client = self.session.client
        self._travel((client.watch if watch else client.join)(code.strip()), ready=False)

    def quick_match(self, game: GameInfo) -> None:
        self._travel(self.session.client.quick_match(game.name, level=self.plan.level), ready=True)

    def play_alone(self, game: GameInfo) -> None:
        self._travel(self.plan.open_table(self.session.party, game.name, options={}), ready=True)

    def create(self, wish: RoomWish) -> None:
        if self.plan.solo:
            opening = self.plan.open_table(
                self.session.party,
                wish.game.name,
                options=wish.options,
                bots=wish.bots,
                level=wish.level,
            )
        else:
            opening = self.session.client.create(
                wish.game.name,
                options=wish.options,
                seats=wish.seats,
                bots=wish.bots,
                level=wish.level,
                turn_seconds=wish.turn_seconds,
                unlisted=wish.unlisted,
            )
        self._travel(opening, ready=self.plan.solo)

    def _travel(self, entering: Coroutine[Any, Any, object], *, ready: bool) -> None:
        """Go to a room, unless already on the way to one."""

        async def travel() -> None:
            try:
                await entering
            finally:
                self._travelling = False
            await self.catch_up(self.session)
            if ready:
                self.get_ready()

        if self._travelling:
            entering.close()
        else:
            self._travelling = True
            self.attempt(travel())

    def get_ready(self) -> None:
        if self.session.room is None or self.session.room.phase == "playing":
            return
        game, party = self.session.game, self.session.party

        def accepted() -> None:
            self._accepted.add(game.name)
            self.attempt(party.ready())

        if game.needs_consent and game.name not in self._accepted:
            self.push_screen(Consent(game, accepted, lambda: self.attempt(party.leave())))
        else:
            accepted()

    def ask_to_leave(self) -> None:
        party = self.session.party
        self._unless_playing("Leave", "Give up this match?", lambda: self.attempt(party.leave()))

    def ask_to_quit(self) -> None:
        kept = self.plan.resumable
        question = "Quit? The match is saved for next time." if kept else "Give up, and quit?"
        self._unless_playing("Quit", question, lambda: self.attempt(self._quit(keep_match=kept)))

    def _unless_playing(self, heading: str, question: str, go: Callable[[], None]) -> None:
        if self.session.party.playing:
            self.push_screen(Confirm(heading, question, go))
        else:
            go()

    async def action_quit(self) -> None:
        if self._page is None:
            self.exit()
        else:
            self.attempt(self._quit(keep_match=self.plan.resumable or not self.plan.solo))

    async def _quit(self, *, keep_match: bool) -> None:
        self._quitting, party = True, self.session.party
        if party.client.connected and not (keep_match and party.playing):
            with suppress(GamenightError, TimeoutError):  # the server will notice by itself
                await asyncio.wait_for(party.leave(), GOODBYE_SECONDS)
        if party.playing:
            why = "" if keep_match else "The server could not be told that you give up. "
            self.farewell = f"{why}Your seat is kept. Run the same command to return to it."
        self.exit()
