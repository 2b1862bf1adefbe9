"""One sitting at the line client: what the dialogue and its commands have to work with."""

from typing import TypeVar

from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.prompts import LinePrompts
from gamenight_client.session.actions import Actions
from gamenight_protocol.commands import Open
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.screens import LobbyScreen, Screen

S = TypeVar("S", bound=Screen)


class Context:
    def __init__(self, actions: Actions, prompts: LinePrompts) -> None:
        self.actions, self.launch = actions, actions.launch
        self.model, self.client = actions.model, actions.model.client
        self.prompts, self.keyboard, self.screen = prompts, prompts.keyboard, prompts.screen
        self.narrator = Narrator(self.screen, self.model, solo=self.launch.solo)

    async def fetch(self, opening: Open, kind: type[S]) -> S:
        """Open a sheet, and close it again so that the server need not keep it up to date."""
        await self.actions.send(opening)
        sheet = self.model.sheet
        await self.actions.send(Open())
        if not isinstance(sheet, kind):
            raise GamenightError("Something else came up just then. Try again.")
        return sheet

    async def lobby(self) -> LobbyScreen:
        if isinstance(self.model.main, LobbyScreen):
            return self.model.main
        return await self.fetch(Open("lobby"), LobbyScreen)
