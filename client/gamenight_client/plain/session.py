"""One sitting at the line client: what the dialogue and its commands have to work with."""

from collections import deque
from dataclasses import dataclass, field

from gamenight_client import rooms
from gamenight_client.client import Client
from gamenight_client.party import Party
from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.narrator import Narrator
from gamenight_client.plain.screen import Screen
from gamenight_client.plan import Plan
from gamenight_client.wording import folded, meanings
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import GameInfo, Room, SeatInfo

YES_OR_NO = {
    True: ("yes", "y", "yeah", "yep", "ok", "okay", "sure", "accept", "agree"),
    False: ("no", "n", "nope", "decline"),
}
_HELP_WITH_A_QUESTION = "Type your answer, or cancel to go back. Enter takes what is in brackets."


class EndOfInput(Exception):
    pass


class Quit(Exception):
    pass


async def ask(keyboard: Keyboard, screen: Screen, question: str) -> str:
    """Raises `EndOfInput`."""
    screen.say(question, style="bold")
    screen.prompt()
    await keyboard.wait()
    return take_line(keyboard, screen)


def take_line(keyboard: Keyboard, screen: Screen) -> str:
    line = keyboard.take()
    if line is None:
        screen.end_prompt()
        raise EndOfInput
    screen.answered(line, echoed=keyboard.live)
    return line.strip()


@dataclass
class Session:
    plan: Plan
    party: Party
    keyboard: Keyboard
    screen: Screen
    narrator: Narrator
    accepted: set[str] = field(default_factory=set)
    """The games whose rules the player has accepted."""
    typed_ahead: deque[str] = field(default_factory=deque)
    """The rest of a line that held several moves."""
    eager: bool = False
    """Get ready without being asked, as soon as the room allows it."""

    @property
    def client(self) -> Client:
        return self.party.client

    @property
    def room(self) -> Room:
        if self.client.room is None:
            raise GamenightError("You are not in a room. Type help to see how to enter one.")
        return self.client.room

    @property
    def game(self) -> GameInfo:
        return self.client.game(self.room.game)

    @property
    def seat(self) -> SeatInfo | None:
        room = self.client.room
        return rooms.seat_of(room, self.client.name) if room else None

    @property
    def in_match(self) -> bool:
        # A room's news comes just ahead of the state, at both ends of a match.
        room, state = self.client.room, self.party.state
        return bool(room and (room.phase == "playing" or (state and not state.result)))

    async def ask(self, question: str) -> str:
        """A question of a lobby command, which the player may also back out of."""
        while True:
            answer = await ask(self.keyboard, self.screen, question)
            match folded(answer):
                case "help" | "?":
                    self.screen.say(_HELP_WITH_A_QUESTION)
                case "cancel" | "back":
                    raise GamenightError("Cancelled.")
                case "quit" | "exit":
                    raise Quit
                case _:
                    return answer

    async def confirm(self, question: str) -> bool:
        while True:
            answer = await ask(self.keyboard, self.screen, f"{question} (yes or no) [no]")
            meant = meanings(answer, YES_OR_NO)
            # A script cannot think again, and would lose all its lines to this one question.
            if meant or not answer or not self.keyboard.live:
                return meant == [True]
            self.screen.say("Type yes or no.")

    async def may_withdraw(self) -> bool:
        """A person is asked before giving up a match. A script means what it says."""
        if not (self.keyboard.live and self.party.playing):
            return True
        return await self.confirm("That withdraws you from the match. Are you sure?")
