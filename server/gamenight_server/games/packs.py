"""What a game says about the packs that it draws its questions, prompts or words from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final, TypeAlias

Item: TypeAlias = Sequence[str]
"""A spreadsheet's row, with a text for each column. A line of a text file is an item of one."""

STANDARD_PACK: Final = "standard"


@dataclass(frozen=True, kw_only=True)
class PackFormat:
    standard: Path
    """The game's own pack."""
    columns: Sequence[str] = ()
    """Their names in a spreadsheet. Without any, a pack is a text file with an item to a line."""
    optional: Sequence[str] = ()
    """The columns that may be empty, or missing."""
    most_characters: int = 200
    """In one text."""
    fewest_items: int = 1
