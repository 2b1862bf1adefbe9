"""Questions that wait for their answer, a line each."""

from dataclasses import dataclass

from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.screen import Screen
from gamenight_client.session.actions import SAVING, Quit
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.screens import Confirmation
from gamenight_protocol.wording import folded, meanings

YES_OR_NO = {
    True: ("yes", "y", "yeah", "yep", "ok", "okay", "sure", "accept", "agree"),
    False: ("no", "n", "nope", "decline"),
}
_HELP_WITH_A_QUESTION = "Type your answer, or cancel to go back. Enter takes what is in brackets."


class EndOfInput(Exception):
    pass


@dataclass
class LinePrompts:
    keyboard: Keyboard
    screen: Screen

    def take_line(self) -> str:
        line = self.keyboard.take()
        if line is None:
            self.screen.end_prompt()
            raise EndOfInput
        self.screen.answered(line, echoed=self.keyboard.live)
        return line.strip()

    async def ask(self, question: str) -> str:
        """A question of a lobby command, which the player may also back out of."""
        while True:
            answer = await self._ask(question)
            match folded(answer):
                case "help" | "?":
                    self.screen.say(_HELP_WITH_A_QUESTION)
                case "cancel" | "back":
                    raise GamenightError("Cancelled.")
                case "quit" | "exit":
                    raise Quit
                case _:
                    return answer

    async def ask_name(self, player: int, usual: str, problem: str) -> str:
        self.screen.say(problem)
        whose = "your name" if player == 1 else f"the name of player {player}"
        try:
            return await self._ask(f"What is {whose}? [{usual}]")
        except EndOfInput:
            if self.keyboard.live:
                raise
            return usual

    async def ask_password(self, *, again: bool) -> str | None:
        if not self.keyboard.live:
            return None  # a script's next line was not written to be a password
        self.screen.say("That password is wrong." if again else "This server has a password.")
        with self.keyboard.unseen() as hidden:
            note = "It does not show." if hidden else "It shows as you type."
            return await self._ask(f"What is the password? {note}")

    async def ask_code(self, question: str) -> str | None:
        return await self._ask(question) if self.keyboard.live else None

    async def confirm(self, question: Confirmation) -> bool:
        """Nothing is lost by saving, and a script means what it says."""
        return question is SAVING or not self.keyboard.live or await self.agrees(question)

    async def agrees(self, question: Confirmation) -> bool:
        while True:
            answer = await self._ask(f"{question.title} {question.text} (yes or no) [no]")
            meant = meanings(answer, YES_OR_NO)
            # A script cannot think again, and would lose all its lines to this one question.
            if meant or not answer or not self.keyboard.live:
                return meant == [True]
            self.screen.say("Type yes or no.")

    def offer_rules(self, game: GameInfo) -> None:
        """Left to the dialogue, which asks whenever it is due, and takes commands meanwhile."""

    def tell(self, text: str) -> None:
        self.screen.say(text)

    async def _ask(self, question: str) -> str:
        self.screen.say(question, style="bold")
        self.screen.prompt()
        await self.keyboard.wait()
        return self.take_line()
