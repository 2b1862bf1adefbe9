"""Holding a pack's rows to what one game can use."""

from pathlib import Path
from typing import Final

from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import counted
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.packs import Item, PackFormat
from gamenight_server.games.rules import AnyRules
from gamenight_server.packs.rows import BadPack, PackFile, Row

MAX_ITEMS: Final = 5_000
"""Every deal puts the whole pack in order, while the other tables wait."""


def items_in(file: PackFile, rules: AnyRules) -> list[Item]:
    """Of items that differ only in case, the first is kept. Raises `BadPack`."""
    format = rules.pack_format
    assert format
    items: dict[Item, Item] = {}
    for row in file.rows(format):
        _check_texts(row, format)
        _ask_the_game(row, rules)
        items.setdefault(tuple(map(str.casefold, row.cells)), tuple(row.cells))
        if len(items) > MAX_ITEMS:
            raise BadPack(f"A pack can have {MAX_ITEMS:,} items at most.", row.line)
    if len(items) < (fewest := max(format.fewest_items, 1)):
        has = counted(len(items), "different item")
        raise BadPack(f"It has {has}, and the game needs at least {fewest}.")
    return list(items.values())


def standard_items(rules: AnyRules) -> list[Item]:
    """A game without a `pack_format` has none. Raises `BadPack`, naming the file."""
    if rules.pack_format is None:
        return []
    path = Path(rules.pack_format.standard)
    try:
        return items_in(PackFile(path), rules)
    except BadPack as fault:
        raise BadPack(f"The standard pack {path} cannot be used. {fault}") from None


def _check_texts(row: Row, format: PackFormat) -> None:
    for column, text in zip(format.columns or [""], row.cells, strict=True):
        what = f"The column `{column}`" if column else "It"
        if not text and column not in format.optional:
            raise BadPack(f"{what} is empty.", row.line)
        if len(text) > (most := format.most_characters):
            raise BadPack(f"{what} has {len(text)} characters, and the limit is {most}.", row.line)


def _ask_the_game(row: Row, rules: AnyRules) -> None:
    try:
        rules.check_item(tuple(row.cells))
    except Illegal as refusal:
        raise BadPack(excerpt(str(refusal)), row.line) from None
    except Exception as fault:
        cause = excerpt(f"{type(fault).__name__}: {fault}")
        raise BadPack(f"The game's `check_item` failed with {cause}.", row.line) from fault
