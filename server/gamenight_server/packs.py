"""Reading packs of questions, prompts and words from files."""

import csv
from dataclasses import replace
from pathlib import Path

from gamenight_server.core.world.game import Game
from gamenight_server.games.packs import STANDARD_PACK, Item, PackFormat


def read_pack(file: Path, format: PackFormat) -> list[Item]:
    lines = file.read_text(encoding="utf-8-sig").splitlines()
    if not format.columns:
        return [(line.strip(),) for line in lines if line.strip()]
    return [tuple(row[name] or "" for name in format.columns) for row in csv.DictReader(lines)]


def with_standard_pack(game: Game) -> Game:
    if (format := game.rules.pack_format) is None:
        return game
    return replace(game, packs={STANDARD_PACK: read_pack(format.standard, format)})
