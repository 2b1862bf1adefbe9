"""One sitting at the line client: what the dialogue and its commands have to work with."""

from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.prompts import LinePrompts
from gamenight_client.session.actions import Actions


class Context:
    def __init__(self, actions: Actions, prompts: LinePrompts) -> None:
        self.actions, self.launch = actions, actions.launch
        self.model, self.client = actions.model, actions.model.client
        self.prompts, self.keyboard, self.screen = prompts, prompts.keyboard, prompts.screen
        self.narrator = Narrator(self.screen, self.model, solo=self.launch.solo)
