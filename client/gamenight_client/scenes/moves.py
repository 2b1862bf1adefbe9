"""The moves that a scene offers, sorted by how they are made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gamenight_protocol.scenes.scene import (
    Answer,
    Answers,
    Card,
    Cell,
    Choice,
    Die,
    Grid,
    Piece,
    Scene,
    cell_name,
    leaves,
    piece_in_words,
    pieces,
)
from gamenight_protocol.wording import folded, listed

MOST_LISTED = 12


@dataclass(frozen=True)
class Spot:
    """A piece that can be picked."""

    piece: Piece
    name: str
    """What is typed for it: `b3` for a cell, `kh` for a card, and else its place."""
    label: str
    row: int
    column: int


@dataclass(frozen=True)
class Form:
    """Moves that are picked field by field."""

    label: str
    choices: Sequence[Choice]

    @property
    def fields(self) -> list[str]:
        return list(self.choices[0].fields)

    def matching(self, picked: Sequence[int | str]) -> list[Choice]:
        return [c for c in self.choices if list(c.fields.values())[: len(picked)] == list(picked)]

    def values_after(self, picked: Sequence[int | str]) -> list[int | str]:
        """What the next field may be."""
        field = self.fields[len(picked)]
        return list(dict.fromkeys(choice.fields[field] for choice in self.matching(picked)))


class Moves:
    def __init__(self, scene: Scene) -> None:
        self.buttons = [choice for choice in scene.choices if not choice.fields]
        """Those that are refused too."""
        by_label: dict[str, list[Choice]] = {}
        for choice in scene.choices:
            if choice.fields:
                by_label.setdefault(choice.label, []).append(choice)
        self.forms = [Form(label, choices) for label, choices in by_label.items()]
        self.spots = _spots(scene)
        grids = [node for node in leaves(scene) if isinstance(node, Grid)]
        played = (g for g in grids if g.drop or any(c.action is not None for c in pieces(g)))
        self.grid = next(played, None)
        """The one that moves are made on."""
        self.entry = scene.form
        """The move that is typed freely, if there is one."""

    def __bool__(self) -> bool:
        return bool(self.possible or self.forms or self.spots or self.entry)

    @property
    def numbered(self) -> bool:
        """Whether all that can be picked are the answers of a list."""
        return bool(self.spots) and all(isinstance(spot.piece, Answer) for spot in self.spots)

    @property
    def possible(self) -> list[Choice]:
        return [choice for choice in self.buttons if not choice.refusal]

    @property
    def default(self) -> Choice | None:
        return next((choice for choice in self.possible if choice.default), None)

    @property
    def drop_columns(self) -> int:
        """How many there are to drop a piece into: none but in a grid where pieces fall."""
        return len(self.grid.rows[0]) if self.grid and self.grid.drop else 0


def span(values: Sequence[int | str]) -> str:
    """As in "3 to 10" or "a1, b2 or c3"."""
    first, last = values[0], values[-1]
    numbers = isinstance(first, int) and isinstance(last, int) and len(values) > 2
    if numbers and list(values) == list(range(int(first), int(first) + len(values))):
        return f"{first} to {last}"
    more = len(values) - MOST_LISTED
    return listed([*values[:MOST_LISTED], f"{more} more"] if more > 0 else values, "or")


def _short_name(piece: Card | Die) -> str:
    if not (isinstance(piece, Card) and piece.rank):
        return ""
    return folded(
        piece.rank + piece.suit[0] if piece.suit else f"{piece.colour or ''} {piece.rank}"
    )


def _spots(scene: Scene) -> list[Spot]:
    spots: list[Spot] = []
    top, taken = 0, Counter[str]()
    for node in leaves(scene):
        rows: Sequence[Sequence[Piece]] = node.rows if isinstance(node, Grid) else [pieces(node)]
        if isinstance(node, Answers):
            rows = [[answer] for answer in node.answers]
        for row, line in enumerate(rows):
            for column, piece in enumerate(line):
                if piece.action is None:
                    continue
                name = label = cell_name(node, row, column) if isinstance(node, Grid) else ""
                if isinstance(piece, Card | Die):
                    name, label = _short_name(piece) or str(column + 1), piece_in_words(piece)
                elif isinstance(piece, Answer):
                    name, label = str(row + 1), piece.text
                elif isinstance(piece, Cell) and isinstance(node, Grid) and node.look == "words":
                    label = piece.text
                taken[name] += 1
                name += f" {taken[name]}" * (taken[name] > 1)
                spots.append(Spot(piece, name, label, top + row, column))
        top += len(rows)
    return spots
