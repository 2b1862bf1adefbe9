"""Playing cards, and a table of hands that shrinks its cards until everyone fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from textual.content import Content

from gamenight_client.tui.drawing.layout import BLANK, Scene, fit, spread

LARGE, SMALL, TINY = 5, 3, 1  # a card's rows
WIDEST_TABLE_COLUMNS = 76
CHALK = "#f4f1e6"
FADED = "#a9cdb8"
GOLD = "bold #ffd75f"
ALARM = "bold #ffb3a7"

_INDEX_COLUMNS = 4


@dataclass(frozen=True)
class Face:
    rank: str = ""
    """Empty for the back of a card."""
    suit: str = ""
    secret: bool = False
    """Seen by its holder alone."""

    @property
    def index(self) -> str:
        return self.rank + self.suit

    @property
    def paper(self) -> str:
        return "#b3263a" if not self.rank else "#c9d4f2" if self.secret else "#fbfaf4"

    @property
    def ink(self) -> str:
        ink = "#ffd9dc" if not self.rank else "#c81e2b" if self.suit in ("♥", "♦") else "#1b1b1f"
        return f"bold {ink} on {self.paper}"


BACK = Face()


@dataclass(frozen=True)
class Hand:
    name: str
    faces: Sequence[Face]
    total: Content
    note: Content = BLANK
    beside: str = ""
    """Written next to the cards."""
    acting: bool = False
    prominent: bool = False


def total_of(points: int, target: int) -> Content:
    if points > target:
        return Content.styled(f"{points}, over", ALARM)
    return Content(f"total {points}")


def draw_hands(hands: Sequence[Hand], scene: Scene) -> list[Content]:
    width = min(scene.width - 2, WIDEST_TABLE_COLUMNS)
    heights = _heights(hands, scene.height)
    airy = sum(heights) + len(hands) - 1 <= scene.height
    lines: list[Content] = []
    for hand, rows in zip(hands, heights, strict=True):
        lines += [BLANK] if lines and airy else []
        lines += _one_line(hand, width, scene) if rows == TINY else _block(hand, rows, width, scene)
    return [fit(line, width, CHALK) for line in lines]


def _heights(hands: Sequence[Hand], room: int) -> list[int]:
    for prominent, other in [(LARGE, LARGE), (LARGE, SMALL), (SMALL, SMALL), (LARGE, TINY)]:
        heights = [prominent if hand.prominent else other for hand in hands]
        if sum(heights) <= room:
            return heights
    return [TINY] * len(hands)


def _label_columns(width: int) -> int:
    return 17 if width < 64 else 27


def _name(hand: Hand) -> Content:
    if hand.acting:
        return Content.styled(f"▶ {hand.name}", GOLD)
    return Content.styled(f"  {hand.name}", "bold")


def _block(hand: Hand, rows: int, width: int, scene: Scene) -> list[Content]:
    margin = _label_columns(width)
    facts = [fact.pad_left(2) for fact in (hand.total, hand.note) if fact]
    label = [_name(hand), *facts]
    label = [BLANK, *label] if len(label) < rows else label
    cards = _fan(hand.faces, rows, width - margin, scene)
    if hand.beside:
        cards[rows // 2] += f" {hand.beside}"
    return [
        Content.assemble(fit(words, margin - 1), " ", pictures)
        for words, pictures in zip_longest(label, cards, fillvalue=BLANK)
    ]


def _one_line(hand: Hand, width: int, scene: Scene) -> list[Content]:
    margin = _label_columns(width)
    words = Content(" ").join(part for part in (hand.total, hand.note) if part)
    cards = _fan(hand.faces, TINY, width - margin - words.cell_length - 1, scene)[0]
    left = Content.assemble(fit(_name(hand), margin - 1), " ", cards, f" {hand.beside}".rstrip())
    return [spread(left, words, width)]


def _fan(faces: Sequence[Face], rows: int, room: int, scene: Scene) -> list[Content]:
    """The cards side by side; overlapping if they must be, and in the end as bare ranks."""
    pictures = [_card(face, rows, scene.colour) for face in faces]
    widths = [picture[0].cell_length for picture in pictures]
    if sum(widths) + len(faces) - 1 > room:
        strip = (room - widths[-1]) // max(len(faces) - 1, 1) - 1
        if rows == TINY or strip < _INDEX_COLUMNS:
            ranks = [Content.styled(face.index or "░", face.ink) for face in faces]
            return [Content(" ").join(ranks) if row == rows // 2 else BLANK for row in range(rows)]
        beneath = (_card(face, rows, scene.colour, covered=True) for face in faces[:-1])
        pictures[:-1] = [[line[:strip] for line in picture] for picture in beneath]
    return [Content(" ").join(picture[row] for picture in pictures) for row in range(rows)]


def _card(face: Face, rows: int, colour: bool, *, covered: bool = False) -> list[Content]:
    if rows == TINY:
        index = face.index or "░░"
        return [Content.styled(f"{index:^4}" if colour else f"[{index}]", face.ink)]
    if rows == SMALL:
        inside = [f"{face.index:<3}" if face.suit else f"{face.index:^3}"]
    else:
        middle = "hidden" if face.secret else face.suit
        # A corner that is half covered could be misread: the 1 of a 10.
        corner, across = "" if covered else face.index, max(5, len(middle))
        inside = [face.index.ljust(across), middle.center(across), corner.rjust(across)]
    columns = len(inside[0])
    if not face.rank:
        inside = ["░" * columns] * len(inside)
    if colour:
        top, bottom = (Content.styled(edge * (columns + 2), face.paper) for edge in "▄▀")
        return [top, *(Content.styled(f" {line} ", face.ink) for line in inside), bottom]
    outline = [f"╭{'─' * columns}╮", *(f"│{line}│" for line in inside), f"╰{'─' * columns}╯"]
    return [Content(line) for line in outline]
