"""Results on standard output: aligned columns for people, JSON for programs."""

import json
from collections.abc import Sequence

import msgspec
from rich.cells import cell_len

from gamenight_protocol.text import printable


def table(rows: Sequence[Sequence[str | int]]) -> str:
    """Columns that hold numbers are aligned to the right. Nothing is wrapped or cut short."""
    columns = [_aligned(column) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def show_json(message: msgspec.Struct) -> None:
    fields = msgspec.to_builtins(message)
    del fields["type"]
    print(json.dumps(fields, indent=2))  # all ASCII, so no name can control a terminal


def _aligned(column: Sequence[str | int]) -> list[str]:
    cells = [printable(str(value)) for value in column]
    width = max(map(cell_len, cells))
    padded = [(cell, " " * (width - cell_len(cell))) for cell in cells]
    numeric = isinstance(column[-1], int)
    return [padding + cell if numeric else cell + padding for cell, padding in padded]
