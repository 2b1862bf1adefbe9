"""A table of hands, whose cards and dice shrink until everyone fits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, product, zip_longest
from textwrap import wrap

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.scenes.signs import without_tint
from gamenight_client.tui.drawing.layout import (
    BLANK,
    CURSOR,
    FELT_TONES,
    Space,
    fit,
    in_middle,
    spread,
)
from gamenight_client.tui.drawing.pieces import LARGE, SMALL, TINY, draw_fan, draw_piece, index_of
from gamenight_client.tui.drawing.trick import (
    FEWEST_TABLE_COLUMNS,
    SIDES_OF_A_TABLE,
    cards_of_a_trick,
    draw_trick,
)
from gamenight_protocol.scenes.scene import Card, Cards, Dice, Die, Figure, Group, Text

WIDEST_TABLE_COLUMNS = 76

_INDEX_COLUMNS = 4
_SIZES = [
    (LARGE, LARGE, LARGE),
    (LARGE, LARGE, SMALL),
    (LARGE, SMALL, SMALL),
    (SMALL, SMALL, SMALL),
    (LARGE, SMALL, TINY),
    (SMALL, SMALL, TINY),
    (LARGE, TINY, TINY),
    (SMALL, TINY, TINY),
    (TINY, TINY, TINY),
]
"""Of the viewer's own hand, of what lies in the middle, and of the rest, in order of preference."""


@dataclass(frozen=True)
class _Row:
    """Cards or dice, with the words that go with them."""

    name: Content
    notes: Sequence[Content]
    pieces: Sequence[Card | Die]
    caption: str
    is_fanned: bool
    is_muted: bool


@dataclass(frozen=True)
class _Table:
    width: int
    margin: int
    """Where the pieces begin."""
    narrow_margin: int
    """The same, for a hand that has one line."""
    is_terse: bool
    """Whether words are cut short, rather than given a line of their own."""


def draw_hands(runs: Sequence[Sequence[Group]], space: Space) -> list[list[Content]]:
    """The lines of each run of hands. They share the space, and shrink together."""
    width, hands = min(space.width - 2, WIDEST_TABLE_COLUMNS), list(chain(*runs))
    margin = narrow = 17 if width < 64 else 27
    if any(hand.note for hand in hands):
        narrow = min(margin, 1 + max(_name(hand).cell_length for hand in hands))
    for is_terse, sizes in product((False, True), _SIZES):
        table = _Table(width, margin, narrow, is_terse)
        drawn = [_blocks(run, sizes, table, space) for run in runs]
        if (height := sum(map(len, chain(*drawn)))) <= space.height:
            break
    is_airy = height + sum(map(len, drawn)) - 1 <= space.height
    tables = []
    for blocks in drawn:
        lines: list[Content] = []
        for block in blocks:
            lines += [BLANK, *block] if lines and is_airy else block
        tables.append([fit(line, width) for line in lines])
    return tables


def _blocks(
    run: Sequence[Group], sizes: Sequence[int], table: _Table, space: Space
) -> list[list[Content]]:
    """The lines of each hand, or of a trick and then of the viewer's own hand."""
    seats = run[:SIDES_OF_A_TABLE]
    cards, size, trick = cards_of_a_trick(seats), sizes[1], []
    if cards and size > TINY and table.width >= FEWEST_TABLE_COLUMNS:
        labels = [[_name(seat)[0 if seat.active else 2 :], *_notes(seat)] for seat in seats]
        trick, run = [draw_trick(cards, labels, size, table.width, space)], run[len(seats) :]
    return [*trick, *(_hand(each, sizes[_tier(each)], table, space) for each in run)]


def _tier(hand: Group) -> int:
    return 0 if hand.prominent else 2 if hand.title else 1


def _name(hand: Group) -> Content:
    if hand.active:
        return Content.styled(f"▶ {hand.title}", FELT_TONES["accent"])
    return Content.styled(f"  {hand.title}", FELT_TONES["muted"] if hand.muted else "bold")


def _notes(hand: Group) -> list[Content]:
    notes = [
        Content.styled(
            node.text if isinstance(node, Text) else f"{node.label} {node.value}".strip(),
            FELT_TONES.get(node.colour, "bold"),
        )
        for node in hand.nodes
        if isinstance(node, Text | Figure)
    ]
    own = Content.styled(hand.note, FELT_TONES["muted" if hand.muted else None])
    return [*notes, own] if own else notes


def _rows(hand: Group) -> list[_Row]:
    """One, unless several have captions of their own, as the hands of a split do."""
    nodes = [node for node in hand.nodes if isinstance(node, Cards | Dice)]
    are_apart = sum(bool(node.caption) for node in nodes) > 1
    rows: list[_Row] = []
    for part in [[node] for node in nodes] if are_apart else [nodes]:
        cards = [card for node in part if isinstance(node, Cards) for card in node.cards]
        dice = [die for node in part if isinstance(node, Dice) for die in node.dice]
        name, notes = (BLANK, []) if rows else (_name(hand), _notes(hand))
        caption = " ".join(node.caption for node in part if node.caption)
        if caption and not hand.title and not are_apart:
            notes, caption = [Content.styled(caption, "bold"), *notes], ""
        is_fanned = any(isinstance(node, Cards) and node.fan for node in part)
        rows.append(
            _Row(name, notes, [*without_tint(cards), *dice], caption, is_fanned, hand.muted)
        )
    return rows


def _hand(hand: Group, size: int, table: _Table, space: Space) -> list[Content]:
    lines = [line for row in _rows(hand) for line in _row(row, size, table, space)]
    is_followed = hand.prominent and space.pointer.piece is None
    return [line.stylize(CURSOR) for line in lines] if is_followed else lines


def _row(row: _Row, size: int, table: _Table, space: Space) -> list[Content]:
    """Beside its name if it fits there, and otherwise beneath it, in as many lines as it takes."""
    pieces, caption, notes = row.pieces, row.caption, Content("  ").join(row.notes)
    if row.is_muted or any(id(piece) in space.pointer.keys for piece in pieces):
        idle = {id(piece) for piece in pieces}.difference(space.pointer.keys)
        space = replace(space, pointer=replace(space.pointer, passed_over=idle))
    margin = table.narrow_margin if size == TINY else table.margin
    room = table.width - margin - (notes.cell_length + 1 if size == TINY else 0)
    heading = spread(row.name + f" {caption}", notes, table.width)
    cards = [piece for piece in pieces if isinstance(piece, Card) and piece.rank]
    is_fanned = row.is_fanned and size > TINY and len(cards) == len(pieces)
    if is_fanned and (fan := draw_fan(cards, size, table.width - 2, space)):
        return [heading, *(in_middle(line, table.width) for line in fan)]
    picture = _in_a_row(pieces, size, room, space)
    if picture is None and not any(index_of(each) or each.action is not None for each in pieces):
        picture, caption = _in_a_row(pieces[:1], size, room, space), f"× {len(pieces)} {caption}"
    if picture is None:
        return [heading, *_wrapped(pieces, size, table.width, space)]
    if size > TINY:
        return _beside(row, picture, caption, table)
    line = Content.assemble(fit(row.name, margin - 1), " ", picture[0])
    if (
        table.is_terse
        or line.cell_length + cell_len(caption) + notes.cell_length + 2 <= table.width
    ):
        return [spread(line + f" {caption}".rstrip(), notes, table.width)]
    return [
        spread(line, notes, table.width),
        *([Content(" " * margin + caption)] if caption else []),
    ]


def _beside(row: _Row, picture: Sequence[Content], caption: str, table: _Table) -> list[Content]:
    """The name and the notes on the left of the pieces, and the caption on their right."""
    notes = [
        line.rstrip().pad_left(2) for note in row.notes for line in note.wrap(table.margin - 3)
    ]
    left = [row.name, *notes] if row.name.plain.strip() else notes
    room = table.width - table.margin - picture[0].cell_length - 1
    words = wrap(caption, max(room, 1), break_long_words=False)
    is_below = len(words) > len(picture) or any(cell_len(line) > room for line in words)
    right = (
        [] if is_below else [BLANK] * ((len(picture) - len(words)) // 2) + [*map(Content, words)]
    )
    left = [BLANK, *left] if len(left) < len(picture) else left
    lines = [
        Content.assemble(fit(label, table.margin - 1), " ", pieces, " " + said if said else "")
        for label, pieces, said in zip_longest(left, picture, right, fillvalue=BLANK)
    ]
    return [*lines, Content(" " * table.margin + caption)] if is_below else lines


def _in_a_row(
    pieces: Sequence[Card | Die], rows: int, room: int, space: Space
) -> list[Content] | None:
    """The pieces side by side, overlapping if they must. None if that would hide what one is."""
    pictures = [draw_piece(piece, rows, space) for piece in pieces]
    widths = [picture[0].cell_length for picture in pictures]
    if sum(widths) + len(pieces) - 1 > room and pieces:
        if rows == LARGE and isinstance(pieces[0], Die):  # half a die cannot be read
            return _in_a_row(pieces, SMALL, room, space)
        strip = (room - widths[-1]) // max(len(pieces) - 1, 1) - 1
        needed = max(_INDEX_COLUMNS, *(cell_len(index_of(piece)) + 1 for piece in pieces))
        if rows == TINY or strip < needed:
            return _bare(pieces, room, space) if rows == TINY else None
        beneath = (draw_piece(piece, rows, space, covered=True) for piece in pieces[:-1])
        pictures[:-1] = [[line[:strip] for line in picture] for picture in beneath]
    return [Content(" ").join(picture[row] for picture in pictures) for row in range(rows)]


def _bare(pieces: Sequence[Card | Die], room: int, space: Space) -> list[Content] | None:
    line = Content(" ").join(draw_piece(piece, TINY, space, covered=True)[0] for piece in pieces)
    return [line] if line.cell_length <= room else None


def _wrapped(pieces: Sequence[Card | Die], rows: int, width: int, space: Space) -> list[Content]:
    pictures = [draw_piece(piece, rows, space, covered=rows == TINY) for piece in pieces]
    per_row = max(1, (width - 1) // (max(picture[0].cell_length for picture in pictures) + 1))
    runs = [pictures[start : start + per_row] for start in range(0, len(pictures), per_row)]
    return ["  " + Content(" ").join(line) for run in runs for line in zip(*run, strict=True)]
