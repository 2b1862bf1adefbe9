"""What a typed word means: one of the client's own commands, or else an offer on the screen."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal, NamedTuple

from gamenight_client.plain import club, forms, offers, reports, tournament
from gamenight_client.plain.context import Context
from gamenight_client.scenes.typed_moves import how_to_move
from gamenight_protocol.commands import Go, Join, Queue
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.wording import folded, listed, meanings

SLASH = "Start a command with a slash here, as in /help."


class Command(NamedTuple):
    argument: str
    help: str
    run: Callable[[Context, str], Awaitable[None]]
    listed_in: Literal["lobby", "room", "both"] = "both"


async def _create(context: Context, typed: str) -> None:
    await forms.submit(context, typed, "create")
    if context.model.room and not context.launch.solo:
        context.screen.say(f"Friends can type: join {context.model.room.room}")


async def _queue(context: Context, code: str) -> None:
    await context.actions.send(Queue(await _room_code(context, code)))


async def _join(context: Context, code: str) -> None:
    """A script is told that a room is full, and not left to wait unasked."""
    joining = Go if code else Queue
    code = await _room_code(context, code)
    await context.actions.send(joining(code) if context.keyboard.live else Join(code))


async def _room_code(context: Context, typed: str) -> str:
    room = context.model.room
    return typed or (room.room if room else await context.prompts.ask("What is the room's code?"))


async def _say(context: Context, text: str) -> None:
    if not text:
        raise GamenightError("Put your words after it, as in: say hello")
    await context.client.chat(text)


async def _help(context: Context, _: str) -> None:
    position = context.model.position
    if position and position.has_moves:
        context.screen.say(how_to_move(position.scene), SLASH if position.scene.form else "")
    context.screen.table(_usages(context).values())
    if context.model.room is None:
        more = "" if context.launch.solo else " players=3 timer=30"
        context.screen.say(f"Settings may follow a game: play 2048 size=5 bots=1 level=hard{more}")


play = partial(forms.submit, form="quick_match")
_COMMANDS = {
    "play": Command("GAME", "Sit down at a table of that game.", play, "lobby"),
    "create": Command("", "Choose a table's options and bots.", _create, "lobby"),
    "games": Command("", "List the games.", forms.list_games, "lobby"),
    "list": Command("", "List the rooms.", reports.rooms),
    "join": Command("CODE", "Take a seat in a room.", _join, "lobby"),
    "queue": Command("CODE", "Wait for a seat.", _queue, "lobby"),
    "look": Command("", "Show the table again.", reports.look, "room"),
    "who": Command("", "Say who is here.", reports.who),
    "say": Command("TEXT", "Chat.", _say),
    "standings": Command("", "Show wins and best scores.", partial(club.show, topic="standings")),
    "tonight": Command("", "Show the scoreboard.", partial(club.show, topic="tonight")),
    "club": Command("", "Show seasons, past evenings and ratings.", club.obey),
    "me": Command("", "Show your results and replays.", partial(club.show, topic="member")),
    "tournament": Command("", "Show, enter or organise one. Type t help.", tournament.obey),
    "device": Command("", "Get a code to go on elsewhere.", reports.device),
    "rules": Command("[GAME]", "Show the rules.", reports.rules),
    "help": Command("", "Show this list.", _help),
    "quit": Command("", "Stop playing.", lambda context, _: context.actions.quit()),
}
_ALIASES = {
    "play": ("quick",), "create": ("new",), "list": ("rooms", "ls"), "join": ("sit",),
    "watch": ("spectate",), "ready": ("r", "start", "rematch", "again", "new"), "bot": ("add",),
    "remove": ("kick", "unbot"), "change": ("game",), "resume": ("unpause",),
    "look": ("board", "status"), "resign": ("withdraw",), "leave": ("back", "lobby", "menu"),
    "who": ("players", "tally"), "say": ("chat",), "tournament": ("t",), "help": ("?",),
    "club": ("history",), "quit": ("q", "exit", "bye"),
}  # fmt: skip
_NEED_COMPANY = {
    "alone", "change", "club", "device", "join", "list", "me", "queue", "say", "standings",
    "tonight", "tournament", "watch",
}  # fmt: skip


async def obey(context: Context, line: str) -> bool:
    """Carry out the command in this line. False if it holds none."""
    first, *rest = line.split(maxsplit=1) or [""]
    name, typed = _name_meant(context, folded(first).removeprefix("/")), "".join(rest)
    if name is None:
        return False
    if context.launch.solo and name in _NEED_COMPANY:
        raise GamenightError(f"Nobody else is here, so {name} is for `gamenight join`.")
    if name in _COMMANDS:
        await _COMMANDS[name].run(context, typed)
    else:
        await offers.take(context, context.model.room or context.model.main, name, typed)
    if context.launch.solo and name in ("bot", "remove"):
        await reports.who(context)
    return True


def _name_meant(context: Context, word: str) -> str | None:
    usable, refused = _usages(context), offers.refusals(context.model.room or context.model.main)
    for names in (usable, refused):
        if found := [name for name in names if word == name or word in _ALIASES.get(name, ())]:
            return word if word in found else found[0]
    if word in _COMMANDS or (context.launch.solo and word in _NEED_COMPANY):
        return word
    # In a match only whole words count: a move typed out of turn must not pass for a command.
    if context.model.playing:
        return None
    # Nor may a script's leftover `p`, for pass, pause the room.
    found = meanings(word, {name: (name,) for name in usable if name != "pause"})
    if len(found) > 1:
        raise GamenightError(f"Do you mean {listed(found, 'or')}?")
    return found[0] if found else None


def _usages(context: Context) -> dict[str, tuple[str, str]]:
    """By name: what to type, and what that does."""
    usages = offers.usages(context.model.room or context.model.main)
    for name, command in _COMMANDS.items():
        if command.listed_in in ("both", "room" if context.model.room else "lobby"):
            usages.pop(name, None)
            usages[name] = (f"{name} {command.argument}".strip(), command.help)
    hidden = _NEED_COMPANY if context.launch.solo else ()
    return {name: usage for name, usage in usages.items() if name not in hidden}
