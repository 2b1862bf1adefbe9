"""Cards and dice, and a table of hands that shrinks them until everyone fits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from rich.cells import cell_len
from textual.color import Color
from textual.content import Content

from gamenight_client.scenes.signs import RED_SUITS, SIDES, SUITS
from gamenight_client.tui.drawing.layout import BLANK, FELT_TONES, Space, centred, fit, spread
from gamenight_protocol.scenes.scene import Card, Cards, Dice, Die, Figure, Group, Text

LARGE, SMALL, TINY = 5, 3, 1  # a card's rows
WIDEST_TABLE_COLUMNS = 76

_INDEX_COLUMNS = 4
_SIZES = [
    (LARGE, LARGE),
    (LARGE, SMALL),
    (SMALL, SMALL),
    (LARGE, TINY),
    (SMALL, TINY),
    (TINY, TINY),
]
"""Of the prominent hands and of the others, in order of preference."""
_PIPS = {
    1: ("     ", "  ●  ", "     "),
    2: ("●    ", "     ", "    ●"),
    3: ("●    ", "  ●  ", "    ●"),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}


def draw_hands(hands: Sequence[Group], space: Space) -> list[Content]:
    width = min(space.width - 2, WIDEST_TABLE_COLUMNS)
    for prominent, other in _SIZES:
        blocks = [
            _hand(each, prominent if each.prominent else other, width, space) for each in hands
        ]
        if sum(map(len, blocks)) <= space.height:
            break
    airy = sum(map(len, blocks)) + len(hands) - 1 <= space.height
    lines: list[Content] = []
    for block in blocks:
        lines += [BLANK, *block] if lines and airy else block
    return [fit(line, width) for line in lines]


def _label_columns(width: int) -> int:
    return 17 if width < 64 else 27


def _name(hand: Group) -> Content:
    if hand.active:
        return Content.styled(f"▶ {hand.title}", FELT_TONES["accent"])
    return Content.styled(f"  {hand.title}", "bold")


def _notes(hand: Group) -> list[Content]:
    return [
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
    if any(id(piece) in space.pointer.keys for piece in pieces):
        idle = {id(piece) for piece in pieces}.difference(space.pointer.keys)
        space = replace(space, pointer=replace(space.pointer, passed_over=idle))
    notes = Content(" ").join(_notes(hand))
    room = width - margin - (notes.cell_length + 1) * (rows == TINY)
    fan = _fan(pieces, rows, room, space)
    if fan is None and not any(_index(each) or each.action is not None for each in pieces):
        fan, caption = _fan(pieces[:1], rows, room, space), f" × {len(pieces)}{caption}"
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


def _fan(pieces: Sequence[Card | Die], rows: int, room: int, space: Space) -> list[Content] | None:
    """The pieces side by side, overlapping if they must. None if that would hide what one is."""
    pictures = [_picture(piece, rows, space) for piece in pieces]
    widths = [picture[0].cell_length for picture in pictures]
    if sum(widths) + len(pieces) - 1 > room and pieces:
        if rows == LARGE and isinstance(pieces[0], Die):  # half a die cannot be read
            return _fan(pieces, SMALL, room, space)
        strip = (room - widths[-1]) // max(len(pieces) - 1, 1) - 1
        needed = max(_INDEX_COLUMNS, *(cell_len(_index(piece)) + 1 for piece in pieces))
        if rows == TINY or strip < needed:
            return _bare(pieces, room, space) if rows == TINY else None
        beneath = (_picture(piece, rows, space, covered=True) for piece in pieces[:-1])
        pictures[:-1] = [[line[:strip] for line in picture] for picture in beneath]
    return [Content(" ").join(picture[row] for picture in pictures) for row in range(rows)]


def _bare(pieces: Sequence[Card | Die], room: int, space: Space) -> list[Content] | None:
    line = Content(" ").join(_picture(piece, TINY, space, covered=True)[0] for piece in pieces)
    return [line] if line.cell_length <= room else None


def _wrapped(pieces: Sequence[Card | Die], rows: int, width: int, space: Space) -> list[Content]:
    pictures = [_picture(piece, rows, space, covered=rows == TINY) for piece in pieces]
    per_row = max(1, (width - 1) // (max(picture[0].cell_length for picture in pictures) + 1))
    runs = [pictures[start : start + per_row] for start in range(0, len(pictures), per_row)]
    return ["  " + Content(" ").join(line) for run in runs for line in zip(*run, strict=True)]


def _picture(piece: Card | Die, rows: int, space: Space, *, covered: bool = False) -> list[Content]:
    """A `covered` one gives up all but its index."""
    index, ink = _index(piece), _ink(piece, space)
    if rows == TINY:
        text = _marked(piece, index or "░" * (2 - covered), space)
        padded = centred(text, 4) if space.colour else f"[{text}]"
        lines = [Content.styled(text if covered else padded, ink)]
    else:
        inside = _inside(piece, rows, covered)
        columns = cell_len(inside[0])
        inside = inside if index else ["░" * columns] * len(inside)
        sign = _marked(piece, "", space)[:1]
        if space.colour:
            top, bottom = (edge * (columns + 2) for edge in "▄▀")
            paper = ink.rpartition(" ")[2]
            body = [Content.styled(f" {line} ", ink) for line in inside]
        else:
            top, bottom, paper = f"╭{'─' * columns}╮", f"╰{'─' * columns}╯", ""
            body = [Content(f"│{line}│") for line in inside]
        top = top[:1] + sign + top[1 + len(sign) :]
        lines = [Content.styled(top, paper), *body, Content.styled(bottom, paper)]
    return [space.pointer.clickable(piece, line) for line in lines]


def _inside(piece: Card | Die, rows: int, covered: bool) -> list[str]:
    index = _index(piece)
    if isinstance(piece, Die):
        pips = _PIPS.get(piece.face, ("     ", centred(index, 5), "     "))
        return list(pips) if rows == LARGE else [centred(index, 3)]
    if rows == SMALL:
        return [index + " " * (3 - cell_len(index)) if piece.suit else centred(index, 3)]
    middle = "hidden" if piece.secret else SUITS.get(piece.suit or "", "")
    across = max(5, len(middle), cell_len(index))
    padding = " " * (across - cell_len(index))
    # A corner that is half covered could be misread: the 1 of a 10.
    return [index + padding, middle.center(across), " " * across if covered else padding + index]


def _marked(piece: Card | Die, text: str, space: Space) -> str:
    offered = "*" if id(piece) in space.pointer.keys and not space.colour else ""
    return ("▼" if piece is space.pointer.piece else "★" if piece.emphasis else offered) + text


def _index(piece: Card | Die) -> str:
    """Empty for what lies hidden."""
    if isinstance(piece, Die):
        return str(piece.face or "")
    sign = SIDES[piece.colour].sign if piece.colour else ""
    return piece.rank and piece.rank + SUITS.get(piece.suit or "", sign)


def _ink(piece: Card | Die, space: Space) -> str:
    if not _index(piece) and piece is not space.pointer.piece:
        return "bold #ffd9dc on #b3263a"
    secret, red = isinstance(piece, Card) and piece.secret, getattr(piece, "suit", "") in RED_SUITS
    paper = "#ffe9a3" if piece.emphasis else "#c9d4f2" if secret else "#fbfaf4"
    ink = "#c81e2b" if red else "#1b1b1f"
    if isinstance(piece, Card) and piece.colour:
        ink, paper = SIDES[piece.colour].ink, SIDES[piece.colour].paint
    if piece is space.pointer.piece:
        ink, paper = "#c81e2b" if red else "#1b1b1f", "#ffb454"
    elif id(piece) in space.pointer.passed_over:
        paper = Color.parse(paper).blend(Color(96, 110, 102), 0.45).hex
    return f"bold {ink} on {paper}"
