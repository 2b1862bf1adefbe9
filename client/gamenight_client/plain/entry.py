"""Answering a scene's form. While one takes text, a line is text, and a command needs a slash."""

from gamenight_client.plain import commands
from gamenight_client.plain.context import Context
from gamenight_client.plain.prompts import YES_OR_NO
from gamenight_client.scenes import typed_forms
from gamenight_client.scenes.moves import Moves
from gamenight_client.scenes.position import Position
from gamenight_client.scenes.refusals import GuessedMove
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import Form
from gamenight_protocol.wording import folded


def is_text(position: Position, line: str) -> bool:
    """Whether the line is for the form, and not the whole word of another move."""
    moves, word = Moves(position.scene), folded(line)
    if not moves.takes_text:
        return False
    others = {each for choice in moves.buttons for each in choice.words if len(each) > 1}
    others |= {spot.name for spot in moves.spots}
    return word not in others and bool(word or not moves.default)


async def answer(context: Context, position: Position, form: Form, line: str) -> None:
    is_command = line.startswith("/") or folded(line) in ("help", "?")
    if is_command and await commands.obey(context, line):
        return
    typed = typed_forms.split_line(form, line)
    for asked in form.inputs[len(typed) :]:
        if not line:
            raise GamenightError(f"{form.inputs[0].label}: type something first.")
        typed.append(await context.prompts.ask(f"{typed_forms.label_of(asked)}?"))
    await make_move(context, position, typed_forms.filled_in(form, typed))


async def confirm(context: Context, position: Position, guess: GuessedMove) -> None:
    answer = folded(await context.prompts.ask(f"{guess} (yes or no) [yes]"))
    if answer not in ("", guess.words, guess.words.split()[-1], *YES_OR_NO[True]):
        raise GamenightError("No move was made.")
    await make_move(context, position, guess.action)


async def make_move(context: Context, position: Position, action: object) -> None:
    """One that nobody asked for may make no news, so what it has changed is read out."""
    await context.actions.move(action, position.state)
    if not position.state.legal:
        await context.model.settled()
        context.narrator.tell_changes(position)
