"""Offering each pack to the games that it suits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import resolved
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, listed
from gamenight_server.core.world.game import Game
from gamenight_server.games.packs import STANDARD_PACK, Item
from gamenight_server.packs.items import items_in, standard_items
from gamenight_server.packs.rows import BadPack, PackFile

MAX_NAME_CHARACTERS: Final = 60


def with_standard_pack(game: Game) -> Game:
    items = standard_items(game.rules)
    return replace(game, packs={STANDARD_PACK: items}) if items else game


def add_packs(
    games: Sequence[Game], files: Sequence[Path], tell: Callable[[str], None]
) -> Sequence[Game]:
    """The games, with the packs that suit them. Raises `GamenightError` if one suits none."""
    for path, given in {resolved(file): file for file in files}.items():
        name = printable(given.stem)
        try:
            suited, refusals = _read_for(games, PackFile(path))
            _check_name(name, [game for game in games if game.name in suited])
        except BadPack as fault:
            problem = f"The pack {printable(str(given))} cannot be used. {fault}"
            raise GamenightError(problem) from None
        games = [
            replace(game, packs={**game.packs, name: suited[game.name]})
            if game.name in suited
            else game
            for game in games
        ]
        uses = (f"{game} ({counted(len(items), 'item')})" for game, items in suited.items())
        tell("\n  Not for ".join([f"The pack {name} is for {listed(uses)}.", *refusals]))
    return games


def _read_for(games: Sequence[Game], file: PackFile) -> tuple[dict[str, list[Item]], list[str]]:
    """The items by the name of each game that they suit, and why they do not suit the others."""
    formats = {game.name: format for game in games if (format := game.rules.pack_format)}
    # Any file can be read as lines, so one with a game's header is tried on such games alone.
    meant = [name for name, format in formats.items() if file.has_header(format)] or formats
    suited, refusals = {}, {}
    for game in (game for game in games if game.name in meant):
        try:
            suited[game.name] = items_in(file, game.rules)
        except BadPack as fault:
            refusals[game.name] = f"{game.name}. {fault}"
    if not suited:
        raise BadPack("\n  Not for ".join(["It suits no game here.", *refusals.values()]))
    # That a list is no spreadsheet goes without saying.
    is_list = not any(formats[name].columns for name in suited)
    return suited, [
        why for name, why in refusals.items() if not (is_list and formats[name].columns)
    ]


def _check_name(name: str, games: Sequence[Game]) -> None:
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise BadPack(f"Give its file a name of 1 to {MAX_NAME_CHARACTERS} characters.")
    for game in games:
        if name.casefold() in map(str.casefold, game.packs):
            raise BadPack(f"{game.name} already has a pack called {name}, so rename the file.")
