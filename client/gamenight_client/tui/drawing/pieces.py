"""One card or die, and a fan of cards, in each of their sizes."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.color import Color
from textual.content import Content

from gamenight_client.scenes.signs import RED_SUITS, SIDES, SUITS
from gamenight_client.tui.drawing.layout import Space, centred
from gamenight_protocol.scenes.scene import Card, Die

LARGE, SMALL, TINY = 5, 3, 1  # a card's rows

_FULL_CARD_COLUMNS = 6
_CARD_EDGE = "#6b6f76"
_PIPS = {
    1: ("     ", "  ●  ", "     "),
    2: ("●    ", "     ", "    ●"),
    3: ("●    ", "  ●  ", "    ●"),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}


def draw_fan(cards: Sequence[Card], rows: int, room: int, space: Space) -> list[Content] | None:
    """Each card shows its corner, and a picked one stands out of the hand. None if too wide."""
    corner = 1 + max(cell_len(card.rank) for card in cards)
    strip = min(_FULL_CARD_COLUMNS - 1, (room - _FULL_CARD_COLUMNS) // max(len(cards) - 1, 1))
    if strip < corner:
        return None
    widths = [*[strip] * (len(cards) - 1), _FULL_CARD_COLUMNS]
    strips = [_strip(card, rows, width, space) for card, width in zip(cards, widths, strict=True)]
    if not space.colour:
        strips.append([Content("│" if line.plain.startswith("│") else " ") for line in strips[-1]])
    return [Content.assemble(*parts) for parts in zip(*strips, strict=True)]


def _strip(card: Card, rows: int, columns: int, space: Space) -> list[Content]:
    ink, edge = _ink(card, space), "▏" if space.colour else "│"
    suit = SUITS.get(card.suit or "", SIDES[card.colour].sign if card.colour else "")
    face = [card.rank, suit, *[""] * (rows - SMALL)]
    body = [Content(edge + text + " " * (columns - 1 - cell_len(text))) for text in face]
    if space.colour:
        body = [line.stylize(ink).stylize(_CARD_EDGE, 0, 1) for line in body]
    is_picked, paper = id(card) in space.pointer.picked, ink.rpartition(" ")[2]
    sign = _marked(card, "", space)[:1].replace("▼", "▲" if is_picked else "▼")
    rim = Content.styled(f" {sign}".ljust(columns), paper if space.colour else "")
    lines = [*body, rim] if is_picked else [rim, *body]
    return [space.pointer.clickable(card, line, shows_pick=True) for line in lines]


def draw_piece(
    piece: Card | Die, rows: int, space: Space, *, covered: bool = False
) -> list[Content]:
    """A `covered` one gives up all but its index."""
    index, ink = index_of(piece), _ink(piece, space)
    if rows == TINY and space.colour and not (index or covered or id(piece) in space.pointer.keys):
        # A low block leaves a gap, so that the backs in a column do not run into one bar.
        lines = [Content.styled("▆" * 4, ink.rpartition(" ")[2])]
    elif rows == TINY:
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
    return [space.pointer.clickable(piece, line, shows_pick=True) for line in lines]


def _inside(piece: Card | Die, rows: int, covered: bool) -> list[str]:
    index = index_of(piece)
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
    if piece is space.pointer.piece:
        return f"▼{text}"
    if id(piece) in space.pointer.picked:
        return f"✓{text}"
    # Where every card may be played, pointing them out would say nothing.
    offered = "*" if space.pointer.passed_over and id(piece) in space.pointer.keys else ""
    return ("★" if piece.emphasis else "" if space.colour else offered) + text


def index_of(piece: Card | Die) -> str:
    """Empty for what lies hidden."""
    if isinstance(piece, Die):
        return str(piece.face or "")
    sign = SIDES[piece.colour].sign if piece.colour else ""
    return piece.rank and piece.rank + SUITS.get(piece.suit or "", sign)


def _ink(piece: Card | Die, space: Space) -> str:
    if not index_of(piece) and piece is not space.pointer.piece:
        return "bold #ffd9dc on #b3263a"
    secret, red = isinstance(piece, Card) and piece.secret, getattr(piece, "suit", "") in RED_SUITS
    paper = "#ffe9a3" if piece.emphasis else "#c9d4f2" if secret else "#fbfaf4"
    ink = "#c81e2b" if red else "#1b1b1f"
    if isinstance(piece, Card) and piece.colour:
        ink, paper = SIDES[piece.colour].ink, SIDES[piece.colour].paint
    if piece is space.pointer.piece:
        ink, paper = "#c81e2b" if red else "#1b1b1f", "#ffb454"
    elif id(piece) in space.pointer.picked:
        paper = "#bfe3ff"
    elif id(piece) in space.pointer.passed_over:
        paper = Color.parse(paper).blend(Color(96, 110, 102), 0.45).hex
    return f"bold {ink} on {paper}"
