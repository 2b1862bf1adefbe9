"""The full-screen client: it connects, and gives each of the server's screens its page."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from gamenight_client.connection.events import Reconnected
from gamenight_client.session.actions import Actions
from gamenight_client.session.launch import Launch
from gamenight_client.session.news import News
from gamenight_client.session.signing_in import sign_in
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.held_warnings import HeldWarnings
from gamenight_client.tui.keys import ALERT_KEY, Key
from gamenight_client.tui.page import Page
from gamenight_client.tui.pages.club import ClubSheet, ReplaySheet
from gamenight_client.tui.pages.dialogs import Ask, Confirm, Consent, TextDialog
from gamenight_client.tui.pages.form import FormSheet
from gamenight_client.tui.pages.lobby import LobbyPage
from gamenight_client.tui.pages.offers import Look, offer_keys
from gamenight_client.tui.pages.room import RoomPage
from gamenight_client.tui.pages.sheets import PodiumSheet, TournamentSheet
from gamenight_client.tui.pages.tournament import TournamentPage
from gamenight_protocol import screens
from gamenight_protocol.messages import GameInfo

WARNING_SECONDS = 15


async def run(launch: Launch, warnings: HeldWarnings) -> int:
    await launch.check_address()
    app = PlayerApp(launch)
    warnings.show_with(partial(app.tell, title="Warning", seconds=WARNING_SECONDS))
    return await app.serve()


class PlayerApp(BaseApp):
    # Not a letter, which a game may have taken for a move.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+o", "offer_code", priority=True)]

    actions: Actions

    def __init__(self, launch: Launch, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__("Dealing…" if launch.solo else f"Connecting to {launch.address}…", clock)
        self._launch = launch
        self._pages: list[Page] = []
        """The main screen's, and then the sheet's. Dialogs lie over them."""

    async def drive(self) -> None:
        async with sign_in(self._launch, self, self.clock) as self.actions:
            self.model = self.actions.model
            if await self.actions.arrive():
                self.tell("Welcome back. This is where you left off.")
            await self.follow()

    async def react(self, news: News) -> None:
        if isinstance(news, Reconnected) and news.fresh_start:
            self.tell("The server no longer knew you, so you are back in the lobby.")

    def settle(self) -> None:
        if self.actions.quitting:
            return
        room = self.model.room
        wanted = [screen for screen in (room or self.model.main, self.model.sheet) if screen]
        for layer, (page, screen) in enumerate(zip_longest(self._pages[:], wanted)):
            if layer < len(self._pages) and _subject(page.shown) != _subject(screen):
                self._close_from(layer)
            if screen and layer == len(self._pages):
                self._pages.append(self._page_for(screen))
                self.push_screen(self._pages[layer])
            if screen:
                self._pages[layer].shown = screen
        if isinstance(self.screen, Consent) and not (room and room.game == self.screen.game):
            self.pop_screen()
        super().settle()

    def _close_from(self, layer: int) -> None:
        """Close this page and all that lies over it."""
        while self._pages[layer] in self.screen_stack:
            self.pop_screen()
        del self._pages[layer:]

    def _page_for(self, screen: screens.Screen) -> Page:
        match screen:
            case screens.RoomScreen():
                return RoomPage(self.actions, self.transcript)
            case screens.TournamentScreen() if self.model.room:
                return TournamentSheet(self.actions, screen)
            case screens.TournamentScreen():
                return TournamentPage(self.actions, self.transcript)
            case screens.ClubScreen():
                return ClubSheet(self.actions, screen.title)
            case screens.ReplayScreen():
                return ReplaySheet(self.actions, screen.title)
            case screens.PodiumScreen():
                return PodiumSheet(self.actions, screen)
            case screens.FormScreen():
                return FormSheet(self.actions, screen)
        return LobbyPage(self.actions, self.transcript)

    def alert_keys(self) -> list[Key]:
        alert = self.model.main.alert if self._pages else None
        if alert is None:
            return []
        looks = {offer.name: Look(names=f"{ALERT_KEY} {offer.key}") for offer in alert.offers}
        return offer_keys(self, self.actions, alert.offers, looks)

    async def action_quit(self) -> None:
        if self._pages:
            self._pages[0].attempt(self.actions.quit(at_once=True))
        else:
            self.exit()

    def action_offer_code(self) -> None:
        async def offer() -> None:
            lines = await self.model.how_to_move()
            dialog = TextDialog("Another device", lambda _: list(map(Content, lines)))
            dialog.columns = 78
            self.push_screen(dialog)

        if self.screen in self._pages and not self._launch.solo:
            self._pages[0].attempt(offer())

    async def ask_name(self, player: int, usual: str, problem: str) -> str:
        what = f"Player {player}, what" if self._launch.people > 1 else "What"
        return await self._ask(f"{problem} {what} is your name?".lstrip(), default=usual)

    async def ask_password(self, *, again: bool) -> str:
        problem = "That password is wrong. " if again else ""
        return await self._ask(f"{problem}What is this server's password?", secret=True)

    async def ask_code(self, question: str) -> str:
        return await self._ask(question)

    async def confirm(self, question: screens.Confirmation) -> bool:
        self.push_screen(dialog := Confirm(question))
        return await dialog.answer

    def offer_rules(self, game: GameInfo) -> None:
        async def decline() -> None:
            if leave := self.actions.offer("leave"):
                await self.actions.take(leave)

        self.settle()  # The room's page goes underneath.
        self.push_screen(Consent(game, self.actions.accept_rules, decline))

    async def _ask(self, question: str, *, default: str = "", secret: bool = False) -> str:
        answer: asyncio.Future[str] = asyncio.Future()
        heading, give_up = "♠ Welcome to gamenight", self.exit
        ask = Ask(heading, question, answer.set_result, default, secret=secret, cancelled=give_up)
        self.push_screen(ask)
        try:
            return await answer
        finally:
            if self.is_running and ask in self.screen_stack:  # The question was withdrawn.
                self.pop_screen()


def _subject(screen: object) -> object:
    """Screens with the same subject are drawn by the same page."""
    match screen:
        case screens.RoomScreen():
            return screen.room
        case screens.TournamentScreen():
            return screen.tournament
    return type(screen)
