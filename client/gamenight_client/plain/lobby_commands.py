"""The commands that find a table: listing, creating, changing, joining and watching."""

import re
from dataclasses import replace
from typing import Any

from gamenight_client import evening_sentences, sentences
from gamenight_client.plain.context import Context
from gamenight_client.session.actions import RoomSettings
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import DEFAULT_TURN_SECONDS
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import allowed_values, bad_option, parse_options, spell
from gamenight_protocol.terms import LEVELS, Level
from gamenight_protocol.text import excerpt, printable
from gamenight_protocol.wording import counted, folded, listed, meanings

_SETTINGS = {"players": "seats", "seats": "seats", "bots": "bots", "timer": "turn_seconds"}


def find_game(context: Context, typed: str) -> GameInfo | None:
    """By its number in the list, or by the start of its name or title."""
    games = context.client.welcome.games
    words = {
        index: (str(index + 1), folded(game.name), folded(game.title).replace(" ", ""))
        for index, game in enumerate(games)
    }
    found = meanings(typed.replace(" ", ""), words)
    return games[found[0]] if len(found) == 1 else None


def split_game(context: Context, typed: str) -> tuple[GameInfo | None, list[str]]:
    """The game that a line starts with, and the NAME=VALUE settings after it."""
    words = re.sub(r"\s*=\s*", "=", typed).split()
    settings = [word for word in words if "=" in word or folded(word) == "unlisted"]
    name = " ".join(word for word in words if word not in settings)
    return find_game(context, name), settings


def read_level(typed: str) -> Level:
    found = meanings(typed, {level: (level,) for level in LEVELS})
    if len(found) != 1:
        raise GamenightError(f"A level is {listed(LEVELS, 'or')}, not {excerpt(typed)!r}.")
    return found[0]


async def games(context: Context, _: str = "") -> None:
    context.screen.say(
        *(
            f"  {number}. {game.title}, {sentences.seat_range(game)}. {game.summary}"
            for number, game in enumerate(context.client.welcome.games, start=1)
        )
    )


async def list_rooms(context: Context, _: str = "") -> None:
    lobby = await context.client.list_rooms(follow=context.model.room is None)
    lines = [f"  {sentences.describe_listing(room, context.model.titles)}" for room in lobby.rooms]
    context.screen.say("Rooms:" if lines else "No room is open.", *lines)
    lines = [f"  {evening_sentences.listing(t, context.model.titles)}" for t in lobby.tournaments]
    context.screen.say("Tournaments (type t help):" * bool(lines), *lines)


async def standings(context: Context, _: str) -> None:
    lines = sentences.describe_standings(await context.client.standings(), context.model.titles)
    context.screen.say(*lines or ["No standings yet: they count matches between people."])


async def rules(context: Context, typed: str) -> None:
    model = context.model
    game = model.game if model.room and not typed else (await choose_game(context, typed))[0]
    context.screen.say(f"The rules of {game.title}:", style="bold")
    context.screen.say(*(f"  {line}" for line in game.rules.splitlines()))
    if typed:
        for name, option in game.options.get("properties", {}).items():
            context.screen.say(f"  Option {_describe_option(name, option)}")


async def play(context: Context, typed: str) -> None:
    """A quick match, or in solo play a table of one's own."""
    game, words = await choose_game(context, typed)
    settings = _read_settings(game, words)
    if context.launch.solo:
        if unwanted := settings.keys() - {"options", "bots", "level"}:
            named = "timer" if "turn_seconds" in unwanted else min(unwanted)
            raise GamenightError(f"A table of your own takes bots, level and options, not {named}.")
        await context.actions.play_alone(replace(context.actions.usual_table(game), **settings))
    elif "unlisted" in settings:
        raise GamenightError("A quick match is open to all. Use create for an unlisted room.")
    else:
        usual = RoomSettings(game.name, context.launch.level)
        await context.actions.quick_match(replace(usual, **settings))


async def create(context: Context, typed: str) -> None:
    game, words = await choose_game(context, typed)
    if not typed:
        words = await _interview(context, game)
    if context.launch.solo:
        await play(context, " ".join([game.name, *words]))
        return
    settings: dict[str, Any] = {"level": context.launch.level} | _read_settings(game, words)
    unlisted = bool(settings.pop("unlisted", False))
    await context.actions.create(RoomSettings(game.name, **settings), unlisted=unlisted)
    await context.model.settled()
    if room := context.model.room:
        context.screen.say(f"Friends can type: join {room.room}")


async def change(context: Context, typed: str) -> None:
    """Settings alone are for the game that the room has."""
    model = context.model
    if model.room and not model.may_change_game:
        raise GamenightError(f"Only the room's owner, {printable(model.room.owner)}, can do that.")
    if re.match(r"\s*\w+\s*=", typed):
        typed = f"{model.game.name} {typed}"
    game, words = await choose_game(context, typed)
    settings = _read_settings(game, words)
    if "unlisted" in settings:
        raise GamenightError("Whether a room is listed cannot be changed.")
    if model.room:  # unless it closed while the game was being chosen
        table = context.actions.next_table(game)
        settings["options"] = (table.options or {}) | settings.get("options", {})
        await context.actions.change_game(replace(table, **settings))


async def queue(context: Context, code: str) -> None:
    await _take_a_seat(context, code, or_queue=True)


async def join(context: Context, code: str) -> None:
    """A script is told that a room is full, and not left to wait unasked."""
    await _take_a_seat(context, code, or_queue=context.keyboard.live)


async def _take_a_seat(context: Context, code: str, *, or_queue: bool) -> None:
    here = context.model.room
    code = code or (here.room if here else await _code(context))
    await context.actions.join(code, or_queue=or_queue)
    if context.model.in_match and context.model.seat and not context.model.playing:
        await context.model.settled()
        context.screen.say("You watch this match, and play in the next.")


async def watch(context: Context, code: str) -> None:
    await context.actions.watch(code or await _code(context))


async def _code(context: Context) -> str:
    return await context.prompts.ask("What is the room's code?")


async def choose_game(context: Context, typed: str) -> tuple[GameInfo, list[str]]:
    if not typed:
        await games(context)
        typed = await context.prompts.ask("Which game? [1]") or "1"
    game, words = split_game(context, typed)
    if game is None:
        offer = listed((each.name for each in context.client.welcome.games), "or")
        raise GamenightError(f"{excerpt(typed)!r} is not a game here. Choose {offer}.")
    return game, words


async def _interview(context: Context, game: GameInfo) -> list[str]:
    """The settings of a new room, one question each. Enter keeps the usual value."""
    questions = {
        name: f"{_describe_option(name, option)} [{spell(option.get('default'))}]"
        for name, option in game.options.get("properties", {}).items()
    }
    solo = context.launch.solo
    if game.min_seats < game.max_seats and not solo:
        questions["players"] = (
            f"How many seats, from {game.min_seats} to {game.max_seats}? [whoever comes]"
        )
    usual = context.actions.usual_table(game)
    questions["bots"] = f"How many house bots? [{usual.bots if solo else 0}]"
    if not game.random_bots:
        questions["level"] = f"How well do bots play: {listed(LEVELS, 'or')}? [{usual.level}]"
    if not solo:
        questions["timer"] = f"Seconds for a turn, or 0 for no limit? [{DEFAULT_TURN_SECONDS}]"
    words = []
    for name, question in questions.items():
        while answer := await context.prompts.ask(question):
            try:
                _check(context, game, name, answer)
            except GamenightError as error:
                context.screen.say(str(error))
            else:
                words.append(f"{name}={answer}")
                break
    return words


def _check(context: Context, game: GameInfo, name: str, answer: str) -> None:
    """Catch the usual slips at once. The server has the last word, when the room is opened."""
    settings = _read_settings(game, [f"{name}={answer}"])
    for option, value in settings.get("options", {}).items():
        if not _fits(game.options["properties"][option], value):
            raise bad_option(game.options, option, value)
    if not game.min_seats <= settings.get("seats", game.min_seats) <= game.max_seats:
        raise GamenightError(f"{game.title} is for {sentences.seat_range(game)}.")
    bots, people = settings.get("bots"), context.launch.people
    if bots is not None and bots > (most := max(0, game.max_seats - people)):
        raise GamenightError(f"There is room for {counted(most, 'bot')} at most.")
    if bots is not None and context.launch.solo and bots < (least := game.min_seats - people):
        raise GamenightError(f"{game.title} needs at least {counted(least, 'bot')} here.")


def _fits(option: dict[str, Any], value: Any) -> bool:
    if "anyOf" in option:
        return any(_fits(branch, value) for branch in option["anyOf"])
    if option.get("type") in ("integer", "number"):
        number = isinstance(value, int | float)
        return number and option.get("minimum", value) <= value <= option.get("maximum", value)
    return value is None if option.get("type") == "null" else value in option.get("enum", [value])


def _describe_option(name: str, option: dict[str, Any]) -> str:
    return f"{name}: {allowed_values(option)}. {option.get('description', '')}".strip()


def _read_settings(game: GameInfo, words: list[str]) -> dict[str, Any]:
    """The arguments of `create`, from words such as `bots=2` and `size=5`."""
    settings: dict[str, Any] = {}
    options = []
    for word in words:
        name, _, value = folded(word).partition("=")
        if name in game.options.get("properties", {}):
            options.append(word)
        elif name in _SETTINGS:
            settings[_SETTINGS[name]] = read_count(name, value)
        elif name == "level":
            settings["level"] = read_level(value)
        elif name == "unlisted" and not value:
            settings["unlisted"] = True
        else:
            options.append(word)
    return settings | ({"options": parse_options(game.options, options)} if options else {})


def read_count(name: str, typed: str) -> int:
    if not re.fullmatch(r"\d{1,9}", typed):
        raise GamenightError(f"The setting {name} takes a whole number, not {excerpt(typed)!r}.")
    return int(typed)
