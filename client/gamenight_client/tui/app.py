"""The full-screen client: it connects, and shows the player's room, a tournament or the lobby."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from gamenight_client import evening_sentences, sentences
from gamenight_client.connection.events import Reconnected
from gamenight_client.session.actions import Actions, WayOut, sign_in
from gamenight_client.session.auto_watch import join_line
from gamenight_client.session.launch import Launch
from gamenight_client.session.news import MatchChanged, News, RoomChanged, TournamentChanged
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.held_warnings import HeldWarnings
from gamenight_client.tui.page import Page
from gamenight_client.tui.pages.dialogs import Ask, Confirm, Consent, Dialog, TextDialog
from gamenight_client.tui.pages.evening_dialogs import podium_dialog
from gamenight_client.tui.pages.lobby import LobbyPage
from gamenight_client.tui.pages.room import RoomPage
from gamenight_client.tui.pages.tournament import TournamentPage
from gamenight_protocol.messages import GameInfo, Left, Podium, Tournament

WARNING_SECONDS = 15

_CONFIRMATIONS: dict[WayOut, tuple[str, str]] = {
    "resign": ("Resign", "Withdraw from this match?"),
    "restart": ("New game", "Give up this game and start a new one?"),
    "leave": ("Leave", "Give up this match?"),
    "quit": ("Quit", "Give up, and quit?"),
    "save_and_quit": ("Quit", "Quit? The match is saved for next time."),
    "forfeit": ("Leave the table", "That forfeits your pairing in the tournament. Go?"),
}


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
        self._page: Page | None = None
        self._podium: Podium | None = None
        """Yet to be shown: it waits for the end of the player's match."""

    async def drive(self) -> None:
        async with sign_in(self._launch, self, self.clock) as self.actions:
            self.model = self.actions.model
            if await self.actions.arrive() == "resumed":
                self.tell("Welcome back. This is where you left off.")
            await self.follow()

    async def react(self, news: News) -> None:
        match news:
            case MatchChanged(state=state, before=before):
                if state.legal and not (before and before.state.legal):
                    self.bell()
            case RoomChanged():
                # What they offer, rules to accept included, is for the game that was.
                while news.reset and isinstance(self.screen, Dialog):
                    self.pop_screen()
                called = news.before is None and self.model.pairing_at_stake
                if called or news.seats_from_the_queue(self.model.client.name):
                    self.bell()
            case Podium():
                self._podium = news
            case TournamentChanged(tournament=now, before=Tournament() as before):
                if now.phase == "finished" != before.phase:
                    self.tell(evening_sentences.headline(now))
            case Left(reason=reason) if reason not in ("left", sentences.CLEARED):
                self.tell(sentences.leaving(news))
            case Reconnected(fresh_start=True):
                self.tell("The server no longer knew you, so you are back in the lobby.")

    def settle(self) -> None:
        if self.actions.quitting:
            return
        model, room, page = self.model, self.model.room, self._page
        if room is None and (tournament := model.tournament):
            if not (isinstance(page, TournamentPage) and page.number == tournament.tournament):
                self._turn_to(TournamentPage(model, self.actions, self.transcript.lobby))
        elif room is None and not isinstance(page, LobbyPage):
            self._turn_to(LobbyPage(model, self.actions, self.transcript.lobby))
        elif room and not (isinstance(page, RoomPage) and page.code == room.room):
            self._turn_to(RoomPage(model, self.actions, self.transcript.room))
            if isinstance(page, LobbyPage | TournamentPage) and not self._launch.solo:
                page.attempt(model.client.list_rooms(follow=False))
        if self._podium and not model.playing:
            self.push_screen(podium_dialog(self._podium))
            self._podium = None
        super().settle()

    def _turn_to(self, page: Page) -> None:
        while isinstance(self.screen, Page):
            self.pop_screen()
        self._page = page
        self.push_screen(page)

    async def action_quit(self) -> None:
        if self._page is None:
            self.exit()
        else:
            self._page.attempt(self.actions.quit(at_once=True))

    def action_offer_code(self) -> None:
        async def offer() -> None:
            client = self.model.client
            lines = sentences.how_to_use(await client.reclaim_code(), join_line(client))
            dialog = TextDialog("Another device", lambda _: list(map(Content, lines)))
            dialog.columns = 78
            self.push_screen(dialog)

        if self._page and self.screen is self._page and not self._launch.solo:
            self._page.attempt(offer())

    async def ask_name(self, player: int, usual: str, problem: str) -> str:
        what = f"Player {player}, what" if self._launch.people > 1 else "What"
        return await self._ask(f"{problem} {what} is your name?".lstrip(), default=usual)

    async def ask_password(self, *, again: bool) -> str:
        problem = "That password is wrong. " if again else ""
        return await self._ask(f"{problem}What is this server's password?", secret=True)

    async def confirm(self, way_out: WayOut) -> bool:
        answer: asyncio.Future[bool] = asyncio.Future()
        self.push_screen(Confirm(*_CONFIRMATIONS[way_out], answer.set_result))
        return await answer

    def offer_rules(self, game: GameInfo) -> None:
        self.settle()  # the room's page goes underneath
        self.push_screen(Consent(game, self.actions.accept_rules, self.actions.leave))

    async def _ask(self, question: str, *, default: str = "", secret: bool = False) -> str:
        answer: asyncio.Future[str] = asyncio.Future()
        heading, give_up = "♠ Welcome to gamenight", self.exit
        self.push_screen(
            Ask(heading, question, answer.set_result, default, secret=secret, cancelled=give_up)
        )
        return await answer
