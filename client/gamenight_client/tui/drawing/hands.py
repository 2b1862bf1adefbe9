"""A table of hands, whose cards and dice shrink until everyone fits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.tui.drawing.layout import BLANK, CURSOR, FELT_TONES, Space, fit, spread
from gamenight_client.tui.drawing.pieces import LARGE, SMALL, TINY, draw_fan, draw_piece, index_of
from gamenight_protocol.scenes.scene import Card, Cards, Dice, Die, Figure, Group, Text

WIDEST_TABLE_COLUMNS = 76

_INDEX_COLUMNS = 4
_SIZES = [
    (LARGE, LARGE, LARGE),
    (LARGE, SMALL, SMALL),
    (SMALL, SMALL, SMALL),
    (LARGE, SMALL, TINY),
    (SMALL, SMALL, TINY),
    (LARGE, TINY, TINY),
    (SMALL, TINY, TINY),
    (TINY, TINY, TINY),
]
"""Of the viewer's own hand, of those with a face up, and of the rest, in order of preference."""


def draw_hands(runs: Sequence[Sequence[Group]], space: Space) -> list[list[Content]]:
    """The lines of each run of hands. They share the space, and shrink together."""
    width = min(space.width - 2, WIDEST_TABLE_COLUMNS)
    for sizes in _SIZES:
        drawn = [[_hand(each, sizes[_tier(each)], width, space) for each in run] for run in runs]
        if (height := sum(len(block) for blocks in drawn for block in blocks)) <= space.height:
            break
    is_airy = height + sum(len(run) - 1 for run in runs) <= space.height
    tables = []
    for run, blocks in zip(runs, drawn, strict=True):
        lines: list[Content] = []
        for hand, block in zip(run, blocks, strict=True):
            if hand.prominent and space.pointer.piece is None:
                block = [line.stylize(CURSOR) for line in block]
            lines += [BLANK, *block] if lines and is_airy else block
        tables.append([fit(line, width) for line in lines])
    return tables


def _tier(hand: Group) -> int:
    return 0 if hand.prominent else 1 if any(map(index_of, _pieces(hand)[0])) else 2


def _label_columns(width: int) -> int:
    return 17 if width < 64 else 27


def _name(hand: Group) -> Content:
    if hand.active:
        return Content.styled(f"▶ {hand.title}", FELT_TONES["accent"])
    return Content.styled(f"  {hand.title}", FELT_TONES["muted"] if hand.muted else "bold")


def _notes(hand: Group) -> list[Content]:
    note = [Content.styled(hand.note, FELT_TONES["muted" if hand.muted else None])]
    return (note if hand.note else []) + [
        Content.styled(
            node.text if isinstance(node, Text) else f"{node.label} {node.value}".strip(),
            FELT_TONES.get(node.colour, "bold"),
        )
        for node in hand.nodes
        if isinstance(node, Text | Figure)
    ]


def _pieces(hand: Group) -> tuple[list[Card | Die], str]:
    """With their caption."""
    rows = [node for node in hand.nodes if isinstance(node, Cards | Dice)]
    pieces = [each for row in rows for each in (row.cards if isinstance(row, Cards) else row.dice)]
    return pieces, "".join(f" {row.caption}" for row in rows if row.caption)


def _hand(hand: Group, rows: int, width: int, space: Space) -> list[Content]:
    """Beside its name if it fits there, and otherwise beneath it, in as many rows as it takes."""
    margin, (pieces, caption) = _label_columns(width), _pieces(hand)
    if hand.muted or any(id(piece) in space.pointer.keys for piece in pieces):
        idle = {id(piece) for piece in pieces}.difference(space.pointer.keys)
        space = replace(space, pointer=replace(space.pointer, passed_over=idle))
    notes = Content(" ").join(_notes(hand))
    cards = [piece for piece in pieces if isinstance(piece, Card) and piece.rank]
    is_fanned = any(isinstance(node, Cards) and node.fan for node in hand.nodes)
    is_fanned &= rows > TINY and 0 < len(cards) == len(pieces)
    if is_fanned and (fan := draw_fan(cards, rows, width - 2, space)):
        return [spread(_name(hand) + caption, notes, width), *("  " + line for line in fan)]
    room = width - margin - (notes.cell_length + 1) * (rows == TINY)
    fan = _in_a_row(pieces, rows, room, space)
    if fan is None and not any(index_of(each) or each.action is not None for each in pieces):
        fan, caption = _in_a_row(pieces[:1], rows, room, space), f" × {len(pieces)}{caption}"
    if fan is None:
        return [spread(_name(hand) + caption, notes, width), *_wrapped(pieces, rows, width, space)]
    fan[len(fan) // 2] += caption
    if rows == TINY:
        return [spread(Content.assemble(fit(_name(hand), margin - 1), " ", fan[0]), notes, width)]
    label = [_name(hand), *(note.pad_left(2) for note in _notes(hand))]
    label = [BLANK, *label] if len(label) < len(fan) else label
    return [
        Content.assemble(fit(words, margin - 1), " ", pictures)
        for words, pictures in zip_longest(label, fan, fillvalue=BLANK)
    ]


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
