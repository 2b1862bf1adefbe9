"""Filling in the server's forms, from NAME=VALUE words or by asking."""

import re

from gamenight_client.plain.context import Context
from gamenight_client.session.screens import shelves
from gamenight_protocol.commands import FormName, Open, Submit
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.screens import Field, FormScreen
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed, meanings, sentences

_SHORTHANDS = {
    "unlisted": "listed=no",
    "swiss": "format=swiss",
    **dict.fromkeys(("knockout", "knock-out", "ko"), "format=knockout"),
    **dict.fromkeys(("robin", "round_robin", "round-robin", "roundrobin"), "format=round_robin"),
}


def split_game(context: Context, typed: str) -> tuple[GameInfo | None, list[str]]:
    """The game, by its number or the start of its name or title, and the NAME=VALUE words."""
    typed = re.sub(r"(?i)round\s+robin", "robin", re.sub(r"\s*=\s*", "=", typed))
    words = [_SHORTHANDS.get(folded(word), word) for word in typed.split()]
    games = context.client.welcome.games
    names = {
        index: (str(index + 1), folded(game.name), folded(game.title).replace(" ", ""))
        for index, game in enumerate(games)
    }
    found = meanings("".join(word for word in words if "=" not in word), names)
    return games[found[0]] if len(found) == 1 else None, [word for word in words if "=" in word]


async def list_games(context: Context, _: str = "") -> None:
    """A game keeps its number, wherever it stands: people may come while one is being typed."""
    lobby = await context.lobby()
    for heading, cards in shelves(lobby):
        context.screen.say(f"{heading}:" if heading else "")
        for card in cards:
            game, number = context.client.game(card.game), lobby.games.index(card) + 1
            facts = ", ".join(filter(None, [game.title, card.seats, card.length]))
            context.screen.say(f"  {number}. {facts}. {game.summary}")


async def choose_game(context: Context, typed: str) -> tuple[GameInfo, list[str]]:
    if not typed:
        await list_games(context)
        typed = await context.prompts.ask("Which game? [1]") or "1"
    game, words = split_game(context, typed)
    if game is None:
        offer = listed((each.name for each in context.client.welcome.games), "or")
        raise GamenightError(f"{excerpt(typed)!r} is not a game here. Choose {offer}.")
    return game, words


async def submit(context: Context, typed: str, form: FormName) -> None:
    """In a room, settings alone are for the game that it has."""
    if context.model.room and re.match(r"\w+\s*=", typed):
        typed = f"{context.model.room.game} {typed}"
    game, words = await choose_game(context, typed)
    values, options = {"game": game.name}, game.options.get("properties", {})
    for name, _, value in (word.partition("=") for word in words):
        name = name if name in options else folded(name)
        values["players" if name == "seats" and name not in options else name] = value
    if not typed and form in ("create", "tournament"):
        values = await _interview(context, form, values)
    if context.launch.solo or form in ("quick_match", "alone"):
        await context.actions.play(form, values)
    else:
        await context.actions.send(Submit(form, values))
    await context.model.settled()


async def submit_for_guest(context: Context, name: str, form: FormName) -> None:
    if not name:
        shown = await context.fetch(Open("form", form=form), FormScreen)
        names = (option.value for option in shown.fields[0].options if option.value)
        name = await context.prompts.ask(f"Who: {listed(names, 'or')}?")
    if name:
        shown = await context.fetch(Open("form", form=form, values={"name": name}), FormScreen)
        await context.actions.take(shown.offers[0])


async def _interview(context: Context, form: FormName, values: dict[str, str]) -> dict[str, str]:
    """Each answer is checked by opening the form with it. Enter keeps the usual value."""
    shown = await context.fetch(Open("form", form=form, values=values), FormScreen)
    for field in shown.fields:
        is_wanted = field.name == "format" if form == "tournament" else field.name != "listed"
        while is_wanted and field.name not in values and (answer := await _ask(context, field)):
            answered = values | {field.name: answer}
            try:
                await context.fetch(Open("form", form=form, values=answered), FormScreen)
                values = answered
            except Refused as refusal:
                context.screen.say(str(refusal))
    return values


async def _ask(context: Context, field: Field) -> str:
    choices = {folded(option.label): option.value for option in field.options}
    label = f"{field.label}: {listed(choices, 'or')}?" if choices else f"{field.label}?"
    answer = await context.prompts.ask(sentences(label, field.help, f"[{field.value}]"))
    spelled_out = _SHORTHANDS.get(folded(answer), answer).removeprefix(f"{field.name}=")
    return choices.get(folded(answer), spelled_out if field.name == "format" else answer)
