"""Decides what to ask, and does what the answer says."""

import asyncio
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from gamenight_client.connection.errors import Disconnected
from gamenight_client.plain import clocks, commands, entry, forms, listings, reports
from gamenight_client.plain.context import Context
from gamenight_client.plain.prompts import YES_OR_NO, EndOfInput
from gamenight_client.scenes import typed_moves
from gamenight_client.scenes.moves import Moves
from gamenight_client.scenes.position import Position
from gamenight_client.scenes.refusals import GuessedMove, IllegalMove, NotAMove, UnfinishedMove
from gamenight_client.session.actions import Quit
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import ROOM_CODE_ALPHABET, ROOM_CODE_LENGTH
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.screens import LobbyScreen
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed, meanings, sentences


@dataclass(frozen=True)
class Question:
    kind: Literal["lobby", "tournament", "consent", "ready", "move"]
    about: Hashable = None
    """Tells one question from the next of its kind."""


def _what_else(scene: Scene) -> str:
    """What may be typed, where the game's own question may not say."""
    moves = Moves(scene)
    if scene.question and (moves.selection or moves.amount or moves.routes):
        return typed_moves.how_to_move(scene)
    words = listed((choice.words[0] for choice in moves.possible), "or")
    buttons = f"Or type {words}." if scene.banner and scene.question and words else ""
    return sentences(buttons, commands.SLASH if moves.takes_text else "")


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
        self._was_in_a_room = False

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
        model, state = self._model, self._model.state
        if not (model.client.connected and model.in_step):
            return None
        if isinstance(model.main, LobbyScreen):
            return self._question_in(model.main)
        if state and model.my_turn:
            return Question("move", (state.match, state.seat, state.turn))
        if model.room and (ready := self._actions.offer("ready")):
            return Question("consent" if model.room.consent else "ready", str(ready.command))
        return None

    def _question_in(self, lobby: LobbyScreen) -> Question | None:
        """An entrant's script keeps its lines for the next table, unless it is to start things."""
        entered = [row for row in lobby.tournaments if row.competing]
        if not entered:
            return Question("lobby")
        to_start = any(row.organising and row.phase == "entering" for row in entered)
        return Question("tournament", to_start) if to_start or self._context.keyboard.live else None

    async def _step(self, question: Question | None) -> None:
        context = self._context
        if (is_in_a_room := self._model.room is not None) != self._was_in_a_room:
            self._was_in_a_room, self._introduced, self._posed = is_in_a_room, None, None
            if not (is_in_a_room or context.launch.solo):
                context.screen.say("You are back in the lobby.")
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
        room = self._model.room
        return bool(room and room.role == "watching" and self._model.state and not room.running)

    async def _wind_up(self, question: Question | None) -> None:
        """Input has ended: withdraw when asked to move, stay for the result, and then go."""
        context = self._context
        if context.launch.resumable or not context.client.connected:
            if context.keyboard.live:
                await self._actions.quit(at_once=True)
        elif question and question.kind == "move" and (resign := self._actions.offer("resign")):
            await self._actions.take(resign, ask=False)
            return
        state = self._model.state
        seated = state and state.seat is not None and not state.result
        if not seated and context.client.connected and self._model.in_step:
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
            await reports.lobby(context)
        elif question.kind == "consent":
            await reports.rules(context)
        elif question.kind == "move" and position:
            context.narrator.introduce_turn(position)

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
        room, ready = self._model.room, self._actions.offer("ready")
        if room and room.tournament:
            deed = f"to {ready.label.lower()}" if ready and state else "when you are ready"
            return f"Press Enter {deed}."
        if state and state.seat is not None:
            may_change = self._actions.offer("change") and not context.launch.solo
            change = "Type change for another game." if may_change else ""
            return sentences(change, "Play again? (yes or no) [yes]")
        others = "bot, leave or help" if self._actions.offer("bot") else "leave or help"
        return f"Press Enter when you are ready, or type {others}."

    def _move_wording(self, position: Position) -> str:
        model, scene, seat = self._model, position.scene, position.state.seat
        turn, stakes = scene.banner.rstrip(".!") or "Your turn", ""
        if model.players.hot_seat and seat is not None:
            turn = f"{position.names[seat]}, your turn"
        if model.room and model.room.paused:
            turn += ", but play is paused"
        elif clock := model.banner_of(position).clock:
            left = clocks.in_words(clock.seconds_left)
            turn += f". You have {left}" if scene.banner else f", for {left}"
            is_known = (scene.rapid or scene.banner) and position.state.turn
            stakes = "" if is_known else clock.text
        asked = typed_moves.question(scene), _what_else(scene), typed_moves.usual_answer(scene)
        return sentences(f"{turn}.", stakes, *asked)

    async def _answer(self, question: Question | None, line: str) -> None:
        kind = question.kind if question else None
        if kind == "move" and self._model.position:
            first, *rest = typed_moves.split(self._model.position.scene, line)
            self._typed_ahead.extend(rest)
            await self._move(first)
        elif kind in ("consent", "ready"):
            await self._decide(line, default=kind == "ready")
        elif kind in ("lobby", "tournament"):
            await self._choose(line)
        elif line and self._model.may_move and self._context.client.connected:
            await self._move(line)
        elif line:
            await self._interject(line)

    async def _move(self, typed: str) -> None:
        context, position = self._context, self._model.position
        if position is None:
            return
        if not typed and position.scene.rapid and self._actions.offer("new"):
            await commands.obey(context, "new")
            return
        if position.scene.form and entry.is_text(position, typed):
            await entry.answer(context, position, position.scene.form, typed)
            return
        try:
            action = typed_moves.read_move(position.scene, typed)
        except GuessedMove as guess:
            await entry.confirm(context, position, guess)
        except UnfinishedMove as next_field:
            await self._move(f"{typed} {await context.prompts.ask(str(next_field))}")
        except NotAMove:
            if not await commands.obey(context, typed):
                raise
        except IllegalMove:
            if not self._typed_ahead:
                raise
        else:
            await entry.make_move(context, position, action)

    async def _decide(self, line: str, *, default: bool) -> None:
        context = self._context
        # Whole words only: what is left of a script's moves must not pass for a yes.
        answer = [value for value, words in YES_OR_NO.items() if folded(line).rstrip(".!") in words]
        if answer == [True] or (default and not line):
            await self._actions.accept_rules()
        elif answer == [False]:
            came_for_this = context.launch.solo and context.launch.game
            await commands.obey(context, "quit" if came_for_this else "leave")
        elif not await commands.obey(context, line):
            raise GamenightError("Type yes to play, no to leave, or help.")

    async def _choose(self, line: str) -> None:
        context = self._context
        if not line:
            return
        code = len(line) == ROOM_CODE_LENGTH and set(line.upper()) <= set(ROOM_CODE_ALPHABET)
        game = forms.split_game(context, line)[0]
        if code and not game and not context.launch.solo:
            await commands.obey(context, f"join {line}")
        elif not await commands.obey(context, line):
            if game is None:
                raise GamenightError(f"{excerpt(line)!r} is no game or command here. Type help.")
            await commands.play(context, line)

    async def _interject(self, line: str) -> None:
        """A line typed while nothing was asked."""
        context = self._context
        if not context.client.connected:
            if meanings(line, {"quit": ("quit", "exit")}):
                await self._actions.quit()
            raise GamenightError("Still reconnecting. Type quit to give up.")
        if not await commands.obey(context, line):
            room, banner = self._model.room, self._model.banner
            waiting = (room and room.note) or (listings.banner(banner) if banner else "")
            if self._model.playing:
                raise GamenightError(f"It is not your turn. {waiting}")
            raise GamenightError(sentences(waiting, "Type say TEXT to chat, or help."))
