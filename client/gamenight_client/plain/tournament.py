"""`t WORD`: the offers of a tournament's sheet."""

from contextlib import suppress

from gamenight_client.plain import forms, listings, offers
from gamenight_client.plain.context import Context
from gamenight_protocol.commands import Open
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.screens import TournamentScreen
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, meanings

_USAGES = (
    ("[NUMBER]", "Show your tournament, or that one."),
    ("new GAME [FORMAT]", "Organise one, and enter: knockout, robin or swiss."),
    ("new GAME best_of=3", "The same, with settings. There are also rounds and timer."),
    ("enter [NUMBER]", "Take part, or come back."),
)


async def obey(context: Context, typed: str) -> None:
    word, _, rest = " ".join(typed.split()).partition(" ")
    if word.isdecimal():
        context.screen.say(*listings.tournament(await _open(context, word)))
    elif not word or meanings(word, {"help": ("help", "?")}):
        await _show(context, with_help=bool(word))
    elif meanings(word, {"new": ("new",)}):
        await forms.submit(context, rest, "tournament")
        if isinstance(created := context.model.sheet, TournamentScreen):
            context.screen.say(f"Friends can type: t enter {created.tournament}")
    else:
        await _take(context, word, rest)


async def _take(context: Context, word: str, rest: str) -> None:
    sheet, number = context.model.sheet, rest if rest.isdecimal() and word != "remove" else ""
    # An offer that turns a page goes on from the page that was shown last.
    turns = sheet.offers if sheet else ()
    is_turning = any(each.name == folded(word) and each.command["type"] == "open" for each in turns)
    if not (is_turning and isinstance(sheet, TournamentScreen)):
        sheet = await _open(context, number)
    names = [*offers.by_name(sheet), *offers.refusals(sheet)]
    found = meanings(word, {name: (name,) for name in names if " " not in name})
    if len(found) != 1:
        raise GamenightError(f"{excerpt(word)!r} is not on offer in that tournament. Type t help.")
    await offers.take(context, sheet, found[0], "" if number else rest)


async def _show(context: Context, *, with_help: bool) -> None:
    """If no tournament concerns the guest now, the one whose sheet is still open will do."""
    with suppress(Refused):
        await _open(context, "")
    sheet = context.model.sheet
    if not isinstance(sheet, TournamentScreen):
        listing = listings.tournaments((await context.lobby()).tournaments)
        context.screen.say(*listing or ["There is no tournament."])
        context.screen.table((f"t {usage}", does) for usage, does in _USAGES)
    elif with_help:
        offered = (usage for name, usage in offers.usages(sheet).items() if name != "enter")
        context.screen.table((f"t {usage}", does) for usage, does in (*_USAGES, *offered))
    else:
        context.screen.say(*listings.tournament(sheet))


async def _open(context: Context, number: str) -> TournamentScreen:
    await context.actions.send(Open("tournament", int(number[:9]) if number else None))
    if not isinstance(context.model.sheet, TournamentScreen):
        raise GamenightError("Something else came up just then. Try again.")
    return context.model.sheet
