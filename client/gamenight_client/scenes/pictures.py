"""A scene's grids, cards and dice in lines of text, which need no colour to be read."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from gamenight_client.scenes.signs import (
    CHESS_LETTERS,
    RED_SUITS,
    SIDES,
    SUITS,
    marked_word,
    tile_colours,
    without_tint,
)
from gamenight_protocol.scenes import scene as nodes
from gamenight_protocol.scenes.scene import Card, Cards, Cell, Dice, Die, Grid, Group, Scene

# Black and white take the terminal's own ink, since one of them would vanish on its background.
_STYLES = {
    **{side: f"bold {side}" for side in ("red", "blue", "green", "yellow")},
    "black": "bold",
    "white": "bold",
    "good": "green",
    "bad": "red",
    "muted": "dim",
}
_FRAMES = {True: tuple("┌┐└┘─│·░"), False: tuple("++++-|.#")}
"""With Unicode and without: four corners, two edges, a blank, and the back of a card."""


def picture(scene: Scene, *, unicode: bool = True, width: int = 80) -> Text:
    """It may be empty. What is not drawn here is in the scene's status."""
    lines: list[Text] = []
    trick: list[Text] = []
    for node in scene.table:
        if card := _played_card(node, unicode):
            trick.append(card)
            continue
        inside = node.nodes if isinstance(node, Group) else [node]
        drawn = [line for leaf in inside for line in _draw(leaf, scene, unicode, width)]
        if drawn and isinstance(node, Group):
            texts = [each.text for each in inside if isinstance(each, nodes.Text)]
            notes = ", ".join(filter(None, [node.note, *texts]))
            title = f"{node.title}: {notes}" if notes else node.title
            lines.append(Text(title if unicode else title.replace("★ ", "")))
        lines += drawn
    return Text("\n").join([Text("   ").join(trick), *lines] if trick else lines)


def _played_card(node: nodes.Leaf | Group, unicode: bool) -> Text | None:
    """A player with one card and no more. Those of a trick share a line."""
    match node:
        case Group(title, [Cards([card], caption="", fan=False)]) if card.rank and card.suit:
            return Text.assemble(f"{title}: ", _index(card, unicode))
    return None


def _draw(node: nodes.Leaf, scene: Scene, unicode: bool, width: int) -> list[Text]:
    match node:
        case Grid(look="tiles") if all(cell.action is None for cell in nodes.pieces(node)):
            return _tiles(node, unicode)
        case Grid(look="words"):
            return _words(node, unicode, width)
        case Grid():
            return _grid(node, _legend(scene, node, unicode), unicode)
        case Cards(cards, fan=True) if cards and all(card.rank and card.suit for card in cards):
            return [_fan(cards, unicode)]
        case Cards(cards) if any(card.rank for card in cards):
            return _side_by_side([_card(card, unicode) for card in without_tint(cards)], width)
        case Dice(dice) if any(die.face for die in dice):
            return _side_by_side([_die(die, unicode) for die in dice], width)
    return []


def _grid(grid: Grid, notes: Sequence[Text], unicode: bool) -> list[Text]:
    _, _, left, right, across, side, blank, _ = _FRAMES[unicode]
    cells = nodes.pieces(grid)
    # Where every free cell may be played, pointing them out would say nothing.
    choosy = not grid.drop and any(c == Cell() for c in cells)
    marks = [[_mark(cell, unicode, blank, choosy) for cell in row] for row in grid.rows]
    count, numbers = len(marks[0]), nodes.row_labels(grid)
    margin = max(map(len, numbers))
    labels = [str(n + 1) for n in range(count)] if grid.drop else nodes.column_labels(grid)
    columns = max(*map(len, labels), *(cell_len(mark) for row in marks for mark in row))
    heading = "".join(label.center(columns + 2) for label in labels)
    lines = [Text(f"{' ' * margin}  {heading}".rstrip())]
    for number, (row, shown) in enumerate(zip(grid.rows, marks, strict=True)):
        drawn = (_cell(cell, mark, columns) for cell, mark in zip(row, shown, strict=True))
        note = [Text("  "), notes[number]] if number < len(notes) else []
        lines.append(Text.assemble(f"{numbers[number]:>{margin}} {side}", *drawn, side, *note))
    return [*lines, Text(f"{' ' * margin} {left}{across * (columns + 2) * count}{right}")]


def _words(grid: Grid, unicode: bool, width: int) -> list[Text]:
    """Who points at which is left to the news, so that it is not drawn anew for each finger."""

    def word(cell: Cell) -> Text:
        style = _STYLES.get(cell.colour or "", "")
        is_public = cell.colour and not cell.secret
        return Text(marked_word(cell, unicode=unicode), f"{style} reverse" if is_public else style)

    names = [Text(label) for label in nodes.column_labels(grid)]
    rows = [names, *([word(cell) for cell in row] for row in grid.rows)]
    widths = [max(each.cell_len for each in column) for column in zip(*rows, strict=True)]
    gap = 2 if sum(widths) + 2 * len(widths) + 3 <= width else 1
    return [
        Text.assemble(
            f"{number:>2} ",
            *(
                Text.assemble(each, " " * (columns + gap - each.cell_len))
                for each, columns in zip(row, widths, strict=True)
            ),
        )
        for number, row in zip(["", *nodes.row_labels(grid)], rows, strict=True)
    ]


def _mark(cell: Cell, unicode: bool, blank: str, choosy: bool) -> str:
    if cell.text:
        return cell.text if unicode else cell.text.translate(CHESS_LETTERS)
    if look := SIDES.get(cell.colour or ""):
        return look.sign if unicode else look.letter
    return cell.key or ("*" if choosy and cell.action is not None else blank)


def _cell(cell: Cell, mark: str, columns: int) -> Text:
    mark = " " * (columns - cell_len(mark)) + mark
    style = _STYLES.get(cell.colour or "", "" if cell.text else "dim")
    if cell.emphasis == "win":
        return Text(f"[{mark}]", f"{style} reverse")
    left, right = "()" if cell.emphasis == "last" else "  "
    return Text.assemble(left, (mark, style), right)


def _legend(scene: Scene, grid: Grid, unicode: bool) -> list[Text]:
    notes = [
        Text.assemble(
            (look.sign if unicode else look.letter, _STYLES[each.colour]),
            f" {each.label} ({each.value})",
        )
        for each in (scene.aside if grid.look == "discs" and scene.status else ())
        if isinstance(each, nodes.Figure) and each.colour and (look := SIDES.get(each.colour))
    ]
    emphases = {cell.emphasis for cell in nodes.pieces(grid)}
    if "win" in emphases:
        return [*notes, Text("[ ] the winning line")]
    return [*notes, Text("( ) the last move")] if "last" in emphases else notes


def _tiles(grid: Grid, unicode: bool) -> list[Text]:
    *corners, across, side, blank, _ = _FRAMES[unicode]
    columns = max(4, *(cell_len(cell.text) for row in grid.rows for cell in row)) + 1

    def tile(cell: Cell) -> Text:
        style = "bold {} on {}".format(*tile_colours(cell.rank)) if cell.text else "dim"
        return Text(f"{' ' * (columns - cell_len(cell.text or blank))}{cell.text or blank} ", style)

    edge = across * (columns + 1) * len(grid.rows[0])
    rows = [Text.assemble(side, *map(tile, row), side) for row in grid.rows]
    return [Text(corners[0] + edge + corners[1]), *rows, Text(corners[2] + edge + corners[3])]


def _fan(cards: Sequence[Card], unicode: bool) -> Text:
    """On one line, with a gap between suits. A card that may not be played is dim."""
    line, is_choosy = Text(), any(card.action is not None for card in cards)
    for before, card in zip([None, *cards], cards, strict=False):
        index = _index(card, unicode)
        line.append(" " if before and before.suit == card.suit else "  ")
        line.append(Text(index.plain, "dim") if is_choosy and card.action is None else index)
    return line


def _index(card: Card, unicode: bool) -> Text:
    name = card.rank + _suit(card, unicode)
    style = "bold red" if card.suit in RED_SUITS else "bold"
    return Text(f"[{name}]" if card.emphasis else name, style)


def _suit(card: Card, unicode: bool) -> str:
    return (SUITS[card.suit] if unicode else card.suit[0].upper()) if card.suit else ""


def _card(card: Card, unicode: bool) -> list[Text]:
    if not card.rank:
        return _boxed([_FRAMES[unicode][-1] * 3] * 2, "blue", unicode)
    style = "dim" if card.secret else "red" if card.suit in RED_SUITS else ""
    style = _STYLES.get(card.colour or "", style)
    corner = _suit(card, unicode) or card.colour or ("hid" if card.secret else "")
    columns = max(3, cell_len(card.rank), len(corner) + bool(card.emphasis))
    rank = card.rank + " " * (columns - cell_len(card.rank))
    foot = f"*{corner:>{columns - 1}}" if card.emphasis else corner.rjust(columns)
    return _boxed([rank, foot], style, unicode)


def _die(die: Die, unicode: bool) -> list[Text]:
    face = f"[{die.face}]" if die.emphasis else f"{die.face:^3}"
    return _boxed([face if die.face else _FRAMES[unicode][-1] * 3], "bold", unicode)


def _boxed(inside: Sequence[str], style: str, unicode: bool) -> list[Text]:
    *corners, across, side, _, _ = _FRAMES[unicode]
    edge = across * cell_len(inside[0])
    rows = [Text.assemble(side, (line, style), side) for line in inside]
    return [Text(corners[0] + edge + corners[1]), *rows, Text(corners[2] + edge + corners[3])]


def _side_by_side(boxes: Sequence[list[Text]], width: int) -> list[Text]:
    """Too many for the terminal take more rows."""
    per_row = max(1, width // (max(box[0].cell_len for box in boxes) + 1))
    rows = [boxes[start : start + per_row] for start in range(0, len(boxes), per_row)]
    return [Text(" ").join(line) for row in rows for line in zip(*row, strict=True)]
