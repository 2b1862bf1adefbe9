"""Every command of the line client: its words, where it applies, and its line of help."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Flag, auto

from rich.text import Text

from gamenight_client.plain import evening_commands as evening
from gamenight_client.plain import lobby_commands as lobby
from gamenight_client.plain import room_commands as room
from gamenight_client.plain.context import Context
from gamenight_client.scenes.typed_moves import how_to_move
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.wording import folded, listed, meanings


class Place(Flag):
    LOBBY = auto()
    ROOM = auto()
    MATCH = auto()
    TABLE = ROOM | MATCH
    ANYWHERE = LOBBY | ROOM | MATCH


@dataclass(frozen=True)
class Command:
    usage: str
    help: str
    run: Callable[[Context, str], Awaitable[None]]
    places: Place
    aliases: tuple[str, ...] = ()
    solo: bool = True
    """Whether it makes sense when nobody else can come."""

    @property
    def words(self) -> tuple[str, ...]:
        return (self.usage.split()[0], *self.aliases)


async def show_help(context: Context, _: str) -> None:
    position = context.model.position
    if position and position.state.legal:
        context.screen.say(how_to_move(position.scene))
    for command in _offered(context):
        context.screen.show(Text(f"  {command.usage:<14}{command.help}"))
    if place_of(context) is Place.LOBBY:
        more = "" if context.launch.solo else " players=3 timer=30"
        context.screen.say(f"Settings may follow a game: play 2048 size=5 bots=1 level=hard{more}")


_LOBBY, _ROOM, _MATCH, _TABLE = Place.LOBBY, Place.ROOM, Place.MATCH, Place.TABLE
_TOURNAMENT = "Show, enter or organise one. For more, type t help."
COMMANDS = (
    Command("play GAME", "Sit down at a table of that game.", lobby.play, _LOBBY, ("quick",)),
    Command("create", "Choose a table's options and bots.", lobby.create, _LOBBY, ("new", "open")),
    Command("games", "List the games.", lobby.games, _LOBBY),
    Command("list", "List the rooms.", lobby.list_rooms, Place.ANYWHERE, ("rooms", "ls"), False),
    Command("join CODE", "Take a seat in a room.", lobby.join, Place.ANYWHERE, ("sit",), False),
    Command("queue CODE", "Wait for a seat.", lobby.queue, Place.ANYWHERE, (), False),
    Command("watch CODE", "Watch a room.", lobby.watch, _LOBBY, ("spectate",), False),
    Command("ready", "Start a match.", room.ready, _ROOM, ("r", "start", "rematch", "again")),
    Command("bot [LEVEL]", "Add an easy, normal or hard bot.", room.add_bot, _ROOM, ("add",)),
    Command("remove NAME", "Put a bot or a player out.", room.remove, _TABLE, ("kick", "unbot")),
    Command("change GAME", "Switch game or settings.", lobby.change, _ROOM, ("game",), False),
    Command("pause", "Stop the timers and house bots.", room.pause, _TABLE),
    Command("resume", "End a pause.", room.resume, _TABLE, ("unpause",)),
    Command("look", "Show the table again.", room.look, _TABLE, ("board", "status")),
    Command("new", "Start a new game, if you play alone.", room.new_game, _TABLE),
    Command("resign", "Withdraw, and stay for the result.", room.resign, _MATCH, ("withdraw",)),
    Command("leave", "Leave the table.", room.leave, _TABLE, ("back", "lobby", "menu")),
    Command("who", "Say who is here.", room.who, Place.ANYWHERE, ("players", "tally")),
    Command("say TEXT", "Chat.", room.say, Place.ANYWHERE, ("chat",), False),
    Command("standings", "Show wins and best scores.", lobby.standings, Place.ANYWHERE, (), False),
    Command("device", "Get a code to go on elsewhere.", room.device, Place.ANYWHERE, (), False),
    Command("tonight", "Show the scoreboard.", evening.tonight, Place.ANYWHERE, (), False),
    Command("tournament", _TOURNAMENT, evening.tournament, Place.ANYWHERE, ("t",), False),
    Command("rules [GAME]", "Show the rules.", lobby.rules, Place.ANYWHERE),
    Command("help", "Show this list.", show_help, Place.ANYWHERE, ("?",)),
    Command("quit", "Stop playing.", room.quit_, Place.ANYWHERE, ("q", "exit", "bye")),
)  # fmt: skip

_WHERE = {
    Place.LOBBY: "in the lobby",
    Place.ROOM: "in a room between matches",
    Place.MATCH: "during a match",
}


def place_of(context: Context) -> Place:
    if context.model.room is None:
        return Place.LOBBY
    return Place.MATCH if context.model.in_match else Place.ROOM


async def obey(context: Context, line: str) -> bool:
    """Carry out the command in this line. False if it holds none."""
    first, *rest = line.split(maxsplit=1) or [""]
    word = folded(first).removeprefix("/")
    offered = _offered(context)
    found = [command for command in offered if word in command.words]
    # In a match only whole words count: a move typed out of turn must not pass for a command.
    if not found and not context.model.playing:
        # Nor may a script's leftover `p`, for pass, pause the room.
        found = meanings(word, {each: each.words[:1] for each in offered if each.run != room.pause})
    if len(found) > 1:
        raise GamenightError(f"Do you mean {listed((each.words[0] for each in found), 'or')}?")
    if found:
        await found[0].run(context, "".join(rest))
        return True
    for command in COMMANDS:
        if word == command.words[0]:
            raise GamenightError(_out_of_place(context, command))
    return False


def _offered(context: Context) -> list[Command]:
    place = place_of(context)
    return [
        each for each in COMMANDS if place in each.places and (each.solo or not context.launch.solo)
    ]


def _out_of_place(context: Context, command: Command) -> str:
    word = command.words[0]
    if word == "ready" and context.model.in_match:
        return "No need: the match is under way."
    if context.launch.solo and not command.solo:
        return f"Nobody else is here, so {word} is for `gamenight join`."
    return f"You can use {word} {listed((_WHERE[place] for place in command.places), 'or')}."
