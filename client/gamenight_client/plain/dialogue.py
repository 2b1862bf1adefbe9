"""Decides what to ask, and does what the answer says."""

import asyncio
import math
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from gamenight_client import evening_sentences, sentences
from gamenight_client.connection.errors import Disconnected
from gamenight_client.plain import commands, evening_commands, lobby_commands, room_commands
from gamenight_client.plain.context import Context
from gamenight_client.plain.prompts import YES_OR_NO, EndOfInput
from gamenight_client.scenes import typed_moves
from gamenight_client.scenes.position import Position
from gamenight_client.scenes.typed_moves import IllegalMove, NotAMove, UnfinishedMove
from gamenight_client.session.actions import Quit
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import ROOM_CODE_ALPHABET, ROOM_CODE_LENGTH
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import counted, folded, meanings


@dataclass(frozen=True)
class Question:
    kind: Literal["lobby", "tournament", "consent", "ready", "move"]
    about: Hashable = None
    """Tells one question from the next of its kind."""


LOBBY = Question("lobby")
IN_THE_LOBBY = ("lobby", "tournament")


class Dialogue:
    def __init__(self, context: Context) -> None:
        self.news = asyncio.Event()
        """To be set after each item of news has been told."""
        self._context, self._model, self._actions = context, context.model, context.actions
        self._introduced: Question | None = None
        self._posed: Question | None = None
        self._typed_ahead: deque[str] = deque()
        """The rest of a line that held several moves."""
        self._input_ended = False

    async def run(self) -> None:
        """Raises `Quit` when the player has had enough."""
        while True:
            await self._model.settled()
            self.news.clear()
            try:
                await self._step(self._question())
            except EndOfInput:
                self._input_ended = True
            except Quit:
                await self._model.settled()
                raise
            except Disconnected:
                raise
            except GamenightError as error:
                self._context.screen.say(str(error))
                if self._input_ended and not self._model.playing:
                    raise Quit from None

    def _question(self) -> Question | None:
        """None while there is nothing to answer."""
        model, room, state = self._model, self._model.room, self._model.state
        if not model.client.connected:
            return None
        if room is None:
            return self._between_tables() if self._competing() else LOBBY
        if state and model.my_turn:
            return Question("move", (state.match, state.seat, state.turn))
        if not model.may_get_ready:
            return None
        about = (room.room, room.commitment)
        return Question("consent" if self._actions.needs_consent else "ready", about)

    def _competing(self) -> bool:
        """Whether the player is in a tournament that may yet seat them."""
        shown = self._model.tournament
        entrant = shown and evening_sentences.entrant(shown, self._context.client.name)
        return bool(shown and entrant and shown.phase != "finished" and not entrant.out)

    def _between_tables(self) -> Question | None:
        """A script keeps its lines for the next table, unless it has a tournament to start."""
        shown, context = self._model.tournament, self._context
        assert shown is not None
        to_start = shown.phase == "entering" and shown.organiser == context.client.name
        return Question("tournament", to_start) if to_start or context.keyboard.live else None

    async def _step(self, question: Question | None) -> None:
        context = self._context
        if self._introduced and self._introduced.kind in IN_THE_LOBBY and self._model.room:
            self._introduced = self._posed = None
            await context.client.list_rooms(follow=False)  # the lobby's chat stays in the lobby
            return
        if question and question.kind != "move":
            self._typed_ahead.clear()
        if question and self._typed_ahead:
            await self._move(self._typed_ahead.popleft())
        elif self._input_ended:
            await self._wind_up(question)
        else:
            await self._pose(question)
            if await self._line_comes_first(question):
                self._posed = None
                await self._answer(question, context.prompts.take_line())

    async def _line_comes_first(self, question: Question | None) -> bool:
        """Wait for a line or for news. A script's lines are kept for the next question."""
        context = self._context
        if question is None and not context.keyboard.live and not self._spectating():
            await self.news.wait()
            return False
        context.screen.prompt()
        waits = [asyncio.create_task(each.wait()) for each in (context.keyboard, self.news)]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        return not self.news.is_set() and not self._model.has_news

    def _spectating(self) -> bool:
        """A spectator is never asked anything, so a script has its say after each result."""
        model, state = self._model, self._model.state
        watching = model.seat is None and not model.queueing
        return bool(watching and state and state.result and not model.in_match)

    async def _wind_up(self, question: Question | None) -> None:
        """Input has ended: withdraw when asked to move, stay for the result, and then go."""
        context = self._context
        if context.launch.resumable or not context.client.connected:
            if context.keyboard.live:
                await self._actions.quit(at_once=True)
        elif question and question.kind == "move":
            await self._actions.resign(ask=False)
            return
        state = self._model.state
        seated = state and state.seat is not None and not state.result
        if not seated and context.client.connected:
            await self._actions.quit()
        await self.news.wait()

    async def _pose(self, question: Question | None) -> None:
        if question is None or question == self._posed:
            return
        if question != self._introduced:
            self._introduced = question
            await self._introduce(question)
        self._posed = question
        if question == self._question():
            self._context.screen.say(self._wording(question), style="bold")

    async def _introduce(self, question: Question) -> None:
        """What the player needs to know before answering, told once."""
        context, position = self._context, self._model.position
        context.screen.paragraph()
        if question.kind == "lobby":
            context.screen.say("Games:")
            await lobby_commands.games(context)
            if not context.launch.solo:
                await lobby_commands.list_rooms(context)
                await evening_commands.leaders(context)
        elif question.kind == "consent":
            await lobby_commands.rules(context, "")
        elif question.kind == "move" and position:
            context.narrator.describe_table(position)
            if not context.launch.solo and not (position.scene.rapid and position.state.turn):
                context.screen.ring()

    def _wording(self, question: Question) -> str:
        context, state = self._context, self._model.state
        if question.kind == "lobby":
            if context.launch.solo:
                return "Which game? Type its number or name, create to choose options, or help."
            return "Type a game to play it, a room's code to join it, create, or help."
        if question.kind == "tournament":
            if question.about:
                return "Type t start once everyone is in, t bot to add a house bot, or t help."
            return "You will be seated when it is time. Type t to see how it stands, or watch CODE."
        if question.kind == "consent":
            return "Do you accept these rules? (yes or no)"
        if question.kind == "move" and self._model.position:
            return self._move_wording(self._model.position)
        if self._model.room and self._model.room.tournament:
            return "Press Enter to go on." if state else "Press Enter when you are ready."
        may_change = self._model.may_change_game and not context.launch.solo
        if state and state.seat is not None:
            return "Type change for another game. " * may_change + "Play again? (yes or no) [yes]"
        owner = self._model.room is not None and self._model.room.owner == context.client.name
        return f"Press Enter when you are ready, or type {'bot, ' * owner}leave or help."

    def _move_wording(self, position: Position) -> str:
        scene, seat, turn = position.scene, position.state.seat, "Your turn"
        if self._model.players.hot_seat and seat is not None:
            turn = f"{position.names[seat]}, your turn"
        if (seconds := self._model.seconds_left) is not None:
            turn += f", for {counted(math.ceil(seconds), 'second')}"
        elif self._model.paused:
            turn += ", but play is paused"
        return f"{turn}. {typed_moves.question(scene)} {typed_moves.usual_answer(scene)}"

    async def _answer(self, question: Question | None, line: str) -> None:
        kind = question.kind if question else None
        if kind == "move" and self._model.position:
            first, *rest = typed_moves.split(self._model.position.scene, line)
            self._typed_ahead.extend(rest)
            await self._move(first)
        elif kind in ("consent", "ready"):
            await self._decide(line, default=kind == "ready")
        elif kind in IN_THE_LOBBY:
            await self._choose(line)
        elif line:
            await self._interject(line)

    async def _move(self, typed: str) -> None:
        context, position = self._context, self._model.position
        if position is None:
            return
        if not typed and position.is_puzzle:
            await self._actions.restart()
            return
        try:
            action = typed_moves.read_move(position.scene, typed)
        except UnfinishedMove as next_field:
            await self._move(f"{typed} {await context.prompts.ask(str(next_field))}")
        except NotAMove:
            if not await commands.obey(context, typed):
                raise
        except IllegalMove:
            if not self._typed_ahead:
                raise
        else:
            await self._actions.move(action, position.state)

    async def _decide(self, line: str, *, default: bool) -> None:
        context = self._context
        # Whole words only: what is left of a script's moves must not pass for a yes.
        answer = [value for value, words in YES_OR_NO.items() if folded(line).rstrip(".!") in words]
        if answer == [True] or (default and not line):
            await room_commands.ready(context)
        elif answer == [False]:
            came_for_this = context.launch.solo and context.launch.game
            await (self._actions.quit() if came_for_this else self._actions.leave())
        elif not await commands.obey(context, line):
            raise GamenightError("Type yes to play, no to leave, or help.")

    async def _choose(self, line: str) -> None:
        context = self._context
        if not line:
            return
        code = len(line) == ROOM_CODE_LENGTH and set(line.upper()) <= set(ROOM_CODE_ALPHABET)
        game = lobby_commands.split_game(context, line)[0]
        if code and not game and not context.launch.solo:
            await lobby_commands.join(context, line)
        elif not await commands.obey(context, line):
            if game is None:
                raise GamenightError(f"{excerpt(line)!r} is not a game or a command. Type help.")
            await lobby_commands.play(context, line)

    async def _interject(self, line: str) -> None:
        """A line typed while nothing was asked."""
        context = self._context
        if not context.client.connected:
            if meanings(line, {"quit": ("quit", "exit")}):
                await self._actions.quit()
            raise GamenightError("Still reconnecting. Type quit to give up.")
        if not await commands.obey(context, line):
            if self._model.playing and (position := self._model.position):
                raise GamenightError(f"It is not your turn. {position.whose_turn()}")
            waiting = sentences.waiting_for(room) if (room := self._model.room) else ""
            raise GamenightError(f"{waiting} Type say TEXT to chat, or help.")
