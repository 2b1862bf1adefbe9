"""Cards and dice, and a table of hands that shrinks them until everyone fits."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.scenes.signs import RED_SUITS, SUITS
from gamenight_client.tui.drawing.layout import BLANK, FELT_TONES, Space, centred, fit, spread
from gamenight_protocol.scenes.scene import Card, Cards, Dice, Die, Figure, Group, Text

LARGE, SMALL, TINY = 5, 3, 1  # a card's rows
WIDEST_TABLE_COLUMNS = 76

_INDEX_COLUMNS = 4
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
    heights = _heights(hands, space.height)
    blocks = [
        _one_line(hand, width, space) if rows == TINY else _block(hand, rows, width, space)
        for hand, rows in zip(hands, heights, strict=True)
    ]
    airy = sum(map(len, blocks)) + len(hands) - 1 <= space.height
    lines: list[Content] = []
    for block in blocks:
        lines += [BLANK, *block] if lines and airy else block
    return [fit(line, width) for line in lines]


def _heights(hands: Sequence[Group], room: int) -> list[int]:
    sizes = [(LARGE, LARGE), (LARGE, SMALL), (SMALL, SMALL), (LARGE, TINY), (SMALL, TINY)]
    for prominent, other in sizes:
        heights = [prominent if hand.prominent else other for hand in hands]
        if sum(heights) <= room:
            return heights
    return [TINY] * len(hands)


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


def _block(hand: Group, rows: int, width: int, space: Space) -> list[Content]:
    margin, (pieces, caption) = _label_columns(width), _pieces(hand)
    fan = _fan(pieces, rows, width - margin, space)
    label = [_name(hand), *(note.pad_left(2) for note in _notes(hand))]
    label = [BLANK, *label] if len(label) < len(fan) else label
    fan[len(fan) // 2] += caption
    return [
        Content.assemble(fit(words, margin - 1), " ", pictures)
        for words, pictures in zip_longest(label, fan, fillvalue=BLANK)
    ]


def _one_line(hand: Group, width: int, space: Space) -> list[Content]:
    margin, (pieces, caption) = _label_columns(width), _pieces(hand)
    words = Content(" ").join(_notes(hand))
    fan = _fan(pieces, TINY, width - margin - words.cell_length - 1, space)[0]
    return [spread(Content.assemble(fit(_name(hand), margin - 1), " ", fan, caption), words, width)]


def _fan(pieces: Sequence[Card | Die], rows: int, room: int, space: Space) -> list[Content]:
    """The pieces side by side; overlapping if they must be, and in the end as bare ranks."""
    pictures = [_picture(piece, rows, space) for piece in pieces]
    widths = [picture[0].cell_length for picture in pictures]
    if sum(widths) + len(pieces) - 1 > room and pieces:
        if rows == LARGE and isinstance(pieces[0], Die):  # half a die cannot be read
            return _fan(pieces, SMALL, room, space)
        strip = (room - widths[-1]) // max(len(pieces) - 1, 1) - 1
        if rows == TINY or strip < _INDEX_COLUMNS:
            return _bare(pieces, rows, room, space)
        beneath = (_picture(piece, rows, space, covered=True) for piece in pieces[:-1])
        pictures[:-1] = [[line[:strip] for line in picture] for picture in beneath]
    return [Content(" ").join(picture[row] for picture in pictures) for row in range(rows)]


def _bare(pieces: Sequence[Card | Die], rows: int, room: int, space: Space) -> list[Content]:
    """Only their ranks, on as many of the rows as those take."""
    lines = [BLANK]
    for piece in pieces:
        text = _marked(piece, _index(piece) or "░", space)
        rank = space.pointer.clickable(piece, Content.styled(text, _ink(piece, space)))
        if lines[-1].cell_length + rank.cell_length >= room and rows > TINY:
            lines.append(BLANK)
        lines[-1] += rank + " "
    return [BLANK] * ((rows - len(lines)) // 2) + lines + [BLANK] * ((rows - len(lines) + 1) // 2)


def _picture(piece: Card | Die, rows: int, space: Space, *, covered: bool = False) -> list[Content]:
    index, ink = _index(piece), _ink(piece, space)
    if rows == TINY:
        text = _marked(piece, index or "░░", space)
        lines = [Content.styled(centred(text, 4) if space.colour else f"[{text}]", ink)]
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
    return ("▼" if piece is space.pointer.piece else "★" if piece.emphasis else "") + text


def _index(piece: Card | Die) -> str:
    """Empty for what lies hidden."""
    if isinstance(piece, Die):
        return str(piece.face or "")
    return piece.rank and piece.rank + SUITS.get(piece.suit or "", "")


def _ink(piece: Card | Die, space: Space) -> str:
    if not _index(piece) and piece is not space.pointer.piece:
        return "bold #ffd9dc on #b3263a"
    secret, red = isinstance(piece, Card) and piece.secret, getattr(piece, "suit", "") in RED_SUITS
    paper = "#ffe9a3" if piece.emphasis else "#c9d4f2" if secret else "#fbfaf4"
    paper = "#ffb454" if piece is space.pointer.piece else paper
    return f"bold {'#c81e2b' if red else '#1b1b1f'} on {paper}"
