"""The moves that a scene offers, sorted by how they are made."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from gamenight_protocol.scenes.scene import (
    Answer,
    Answers,
    Card,
    Cell,
    Choice,
    Die,
    Grid,
    NumberInput,
    PickInput,
    Piece,
    Scene,
    cell_name,
    cell_names,
    leaves,
    piece_in_words,
    pieces,
)
from gamenight_protocol.wording import folded, listed

MOST_LISTED = 12
ENDS = ("from", "to")


@dataclass(frozen=True)
class Spot:
    """A piece that can be picked."""

    piece: Piece
    name: str
    """What is typed for it: `b3` for a cell, `kh` for a card, and else its place."""
    label: str
    row: int
    column: int

    @property
    def spellings(self) -> set[str]:
        """All that may be typed for it, but for its key."""
        label = folded(self.label)
        short = self.name.replace("10", "t") if isinstance(self.piece, Card) else ""
        return {self.name, short, label, label.removeprefix("the ")} - {""}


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
    """`route` holds the cells picked so far of a move from one cell to another."""

    def __init__(self, scene: Scene, route: Sequence[str] = ()) -> None:
        self.buttons = [choice for choice in scene.choices if not choice.fields]
        """Those that are refused too."""
        self.entry = scene.form
        """The open move, if there is one."""
        asked = scene.form.inputs if scene.form else ()
        self.selection = next((each for each in asked if isinstance(each, PickInput)), None)
        grids = [node for node in leaves(scene) if isinstance(node, Grid)]
        played = (g for g in grids if g.drop or any(c.action is not None for c in pieces(g)))
        self.grid = next(played, None)
        """The one that moves are made on."""
        with_fields = [choice for choice in scene.choices if choice.fields]
        self.routes: list[Choice] = []
        """The moves from one cell to another."""
        self.cells: dict[str, Spot] = {}
        """Of the grid that they lie on, by name."""
        for grid in grids if with_fields else ():
            names = cell_names(grid)
            if routes := [choice for choice in with_fields if _is_route(choice, names)]:
                self.routes, self.cells = routes, _cells(grid)
                with_fields = [choice for choice in with_fields if not _is_route(choice, names)]
                break
        self.spots = _spots(scene, selecting=self.selection is not None)
        if len(route) == len(ENDS):
            with_fields, self.spots = list(map(_after_the_ends, self.along(route))), []
        elif self.routes:
            self.spots = [*(() if route else self.spots), *self.next_cells(route)]
        by_label: dict[str, list[Choice]] = {}
        for choice in with_fields:
            by_label.setdefault(choice.label, []).append(choice)
        self.forms = [Form(label, choices) for label, choices in by_label.items()]

    def along(self, route: Sequence[str]) -> list[Choice]:
        """The moves that begin with these cells."""
        ends = list(zip(ENDS, route, strict=False))
        return [each for each in self.routes if all(each.fields[end] == at for end, at in ends)]

    def next_cells(self, route: Sequence[str]) -> list[Spot]:
        names = {choice.fields[ENDS[len(route)]] for choice in self.along(route)}
        return [spot for name, spot in self.cells.items() if name in names]

    @property
    def amount(self) -> NumberInput | None:
        """The open move's input, if it is one number that nothing else could be taken for."""
        first, *more = self.entry.inputs if self.entry else [None]
        is_alone = not (more or self.spots or self.forms)
        return first if isinstance(first, NumberInput) and is_alone else None

    @property
    def takes_text(self) -> bool:
        """Whether the open move needs lines to type on, which letters then belong to."""
        return bool(self.entry) and not (self.selection or self.amount)

    def __bool__(self) -> bool:
        return bool(self.possible or self.forms or self.spots or self.routes or self.entry)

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


def short_name(piece: Card | Die) -> str:
    if not (isinstance(piece, Card) and piece.rank):
        return ""
    return folded(
        piece.rank + piece.suit[0] if piece.suit else f"{piece.colour or ''} {piece.rank}"
    )


def _is_route(choice: Choice, cells: Collection[str]) -> bool:
    return all(choice.fields.get(end) in cells for end in ENDS)


def _after_the_ends(choice: Choice) -> Choice:
    return replace(choice, fields={k: v for k, v in choice.fields.items() if k not in ENDS})


def _cells(grid: Grid) -> dict[str, Spot]:
    return {
        name: Spot(grid.rows[row][column], folded(name), name, row, column)
        for name, (row, column) in cell_names(grid).items()
    }


def _spots(scene: Scene, *, selecting: bool) -> list[Spot]:
    spots: list[Spot] = []
    top, taken = 0, Counter[str]()
    for node in leaves(scene):
        rows: Sequence[Sequence[Piece]] = node.rows if isinstance(node, Grid) else [pieces(node)]
        if isinstance(node, Answers):
            rows = [[answer] for answer in node.answers]
        for row, line in enumerate(rows):
            for column, piece in enumerate(line):
                if piece.action is None and not (selecting and piece.value):
                    continue
                name = label = cell_name(node, row, column) if isinstance(node, Grid) else ""
                if isinstance(piece, Card | Die):
                    name, label = short_name(piece) or str(column + 1), piece_in_words(piece)
                elif isinstance(piece, Answer):
                    name, label = str(row + 1), piece.text
                elif isinstance(piece, Cell) and isinstance(node, Grid) and node.look == "words":
                    label = piece.text
                taken[name] += 1
                name = f"{name} {taken[name]}" if taken[name] > 1 else name
                spots.append(Spot(piece, folded(name), label, top + row, column))
        top += len(rows)
    return spots
