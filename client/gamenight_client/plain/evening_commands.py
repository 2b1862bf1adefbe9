"""The commands for tonight's scoreboard, and for tournaments."""

import re

from rich.text import Text

from gamenight_client import evening_sentences
from gamenight_client.plain.context import Context
from gamenight_client.plain.lobby_commands import choose_game, read_count, read_level
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import Tournament
from gamenight_protocol.options import parse_options
from gamenight_protocol.terms import Format
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed, meanings

LEADERS_TOLD = 8
USAGE = (
    "  t [NUMBER]            Show your tournament, or that one.",
    "  t new GAME [FORMAT]   Organise one, and enter: knockout, robin or swiss.",
    "                        Settings may follow: best_of=3 rounds=4 timer=30",
    "  t enter [NUMBER]      Take part, or come back.",
    "  t leave               Withdraw.",
    "  For the organiser: t bot [LEVEL], t remove NAME, t start, t cancel,",
    "  t pause and t resume.",
)
_FORMATS: dict[Format, tuple[str, ...]] = {
    "knockout": ("knockout", "knock-out", "ko"),
    "round_robin": ("round_robin", "round-robin", "roundrobin", "robin"),
    "swiss": ("swiss",),
}
_SETTINGS = {"best_of": "best_of", "rounds": "rounds", "timer": "turn_seconds"}
_DEEDS = ("new", "enter", "leave", "bot", "remove", "start", "pause", "resume", "cancel", "help")


async def tonight(context: Context, _: str = "") -> None:
    board = await context.client.scoreboard()
    lines = [f"  {line}" for line in evening_sentences.scores(board.rows)]
    if board.rows and board.more:
        lines.append(evening_sentences.MORE_TONIGHT)
    context.screen.say("Tonight:" if board.rows else evening_sentences.NO_POINTS, *lines)


async def leaders(context: Context) -> None:
    """In one line, if there are any."""
    if rows := (await context.client.scoreboard()).rows:
        best = ", ".join(f"{row.name} {row.points}" for row in rows[:LEADERS_TOLD])
        context.screen.say(
            f"Tonight: {best}.{' Type tonight for all.' * (len(rows) > LEADERS_TOLD)}"
        )


async def tournament(context: Context, typed: str) -> None:
    client = context.client
    word, _, rest = " ".join(typed.split()).partition(" ")
    if not word and context.model.tournament is None:
        await _list(context)
        return
    if not word or word.isdecimal():
        context.narrator.describe_tournament(await _find(context, word))
        return
    match meanings(word, {deed: (deed,) for deed in _DEEDS}):
        case ["new"]:
            await _organise(context, rest)
        case ["enter"]:
            await client.enter_tournament((await _find(context, rest, to_enter=True)).tournament)
        case ["leave"]:
            await client.leave_tournament((await _find(context, rest)).tournament)
            context.screen.say("You have left the tournament.")
        case ["bot"]:
            level = read_level(rest) if rest else context.launch.level
            await client.add_entrant((await _find(context, "")).tournament, level)
        case ["remove"]:
            await client.remove_entrant((await _find(context, "")).tournament, rest)
        case ["start"]:
            await client.start_tournament((await _find(context, rest)).tournament)
        case ["pause"]:
            await client.pause(tournament=(await _find(context, rest)).tournament)
        case ["resume"]:
            await client.resume(tournament=(await _find(context, rest)).tournament)
        case ["cancel"]:
            await client.cancel_tournament((await _find(context, rest)).tournament)
        case found:
            unknown = f"{excerpt(word)!r} is none of these:" * (found != ["help"])
            context.screen.say(unknown)
            context.screen.show(Text("\n".join(USAGE)))


async def _list(context: Context) -> None:
    lobby = await context.client.list_rooms(follow=context.model.room is None)
    lines = [
        f"  {evening_sentences.listing(each, context.model.titles)}" for each in lobby.tournaments
    ]
    context.screen.say("Tournaments:" if lines else "There is no tournament.", *lines)
    context.screen.show(Text("\n".join(USAGE)))


async def _find(context: Context, typed: str, *, to_enter: bool = False) -> Tournament:
    """By its number; or the one in view; or else the only one that is open."""
    model = context.model
    if typed:
        id = read_count("for a tournament", folded(typed))
    elif model.tournament and not (to_enter and model.tournament.phase == "finished"):
        id = model.tournament.tournament
    else:
        lobby = await context.client.list_rooms(follow=model.room is None)
        ids = [each.tournament for each in lobby.tournaments if each.phase != "finished"]
        if len(ids) != 1:
            which = (
                f"Add its number: {listed(ids, 'or')}." if ids else "Type t new to organise one."
            )
            raise GamenightError(
                f"{'Which tournament?' if ids else 'No tournament is open.'} {which}"
            )
        (id,) = ids
    await context.actions.look_at(id)
    return model.tournaments[id]


async def _organise(context: Context, typed: str) -> None:
    words = re.sub(r"(?i)round\s+robin", "robin", typed).split()
    named = [format for format, names in _FORMATS.items() if {*names} & {*map(folded, words)}]
    others = [word for word in words if all(folded(word) not in each for each in _FORMATS.values())]
    game, pairs = await choose_game(context, " ".join(others))
    while not (typed or len(named) == 1):
        answer = await context.prompts.ask("Knockout, round robin or Swiss? [knockout]")
        named = meanings(answer.replace(" ", "") or "knockout", _FORMATS)
    counts, options = {}, []
    for pair in pairs:
        name, _, value = folded(pair).partition("=")
        if name in _SETTINGS and name not in game.options.get("properties", {}):
            counts[_SETTINGS[name]] = read_count(name, value)
        else:
            options.append(pair)
    created = await context.client.create_tournament(
        game.name,
        named[0] if named else "knockout",
        options=parse_options(game.options, options),
        **counts,
    )
    await context.client.enter_tournament(created.tournament)
    await context.model.settled()
    context.screen.say(f"Friends can type: t enter {created.tournament}")
