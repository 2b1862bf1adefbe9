"""Playing cards, and a table of hands that shrinks its cards until everyone fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from textual.content import Content

from gamenight_client.tui.drawing.scene import BLANK, Scene, fit, spread

LARGE, SMALL, TINY = 5, 3, 1  # a card's rows
WIDEST_TABLE_COLUMNS = 76
CHALK = "#f4f1e6"
FADED = "#a9cdb8"
GOLD = "bold #ffd75f"
ALARM = "bold #ffb3a7"

_BLACK_INK = "#1b1b1f on #fbfaf4"
_RED_INK = "#c81e2b on #fbfaf4"
_SECRET_INK = "#1b1b1f on #c9d4f2"
_BACK = "#dbe3ff on #34479b"


@dataclass(frozen=True)
class Face:
    rank: str = ""
    """Empty for the back of a card."""
    suit: str = ""
    secret: bool = False
    """Seen by its holder alone."""

    @property
    def ink(self) -> str:
        if not self.rank:
            return _BACK
        return _SECRET_INK if self.secret else _RED_INK if self.suit in ("♥", "♦") else _BLACK_INK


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
    label = [BLANK] * (rows // LARGE) + [_name(hand), hand.total.pad_left(2), hand.note.pad_left(2)]
    cards = _fan(hand.faces, rows, width - margin, scene)
    cards[rows // 2] += Content(f" {hand.beside}")
    return [
        Content.assemble(fit(words, margin - 1), " ", pictures)
        for words, pictures in zip_longest(label, cards, fillvalue=BLANK)
    ]


def _one_line(hand: Hand, width: int, scene: Scene) -> list[Content]:
    margin = _label_columns(width)
    words = Content(" ").join(part for part in (hand.total, hand.note) if part)
    cards = _fan(hand.faces, TINY, width - margin - words.cell_length - 1, scene)[0]
    left = Content.assemble(fit(_name(hand), margin - 1), " ", cards, f" {hand.beside}")
    return [spread(left, words, width)]


def _fan(faces: Sequence[Face], rows: int, room: int, scene: Scene) -> list[Content]:
    """The cards side by side; overlapping if they must be, and in the end as bare ranks."""
    pictures = [_picture(face, rows, scene.colour) for face in faces]
    whole = sum(len(picture[0]) + 1 for picture in pictures) - 1
    if whole <= room:
        return [
            Content(" ").join(
                Content.styled(picture[row], face.ink)
                for face, picture in zip(faces, pictures, strict=True)
            )
            for row in range(rows)
        ]
    strip = min((room - len(pictures[-1][0])) // max(len(faces) - 1, 1), len(pictures[0][0]))
    if rows == TINY or strip < 4:
        ranks = [Content.styled(face.rank + face.suit or "░", face.ink) for face in faces]
        return [Content(" ").join(ranks) if row == rows // 2 else BLANK for row in range(rows)]
    return [
        Content.assemble(
            *((p[row][:strip], face.ink) for face, p in zip(faces[:-1], pictures, strict=False)),
            (pictures[-1][row], faces[-1].ink),
        )
        for row in range(rows)
    ]


def _picture(face: Face, rows: int, colour: bool) -> list[str]:
    index = face.rank + face.suit
    if rows == TINY:
        return [f"{index or '░░':^4}" if colour else f"[{index or '░░'}]"]
    if rows == SMALL:
        inside = [f"{index:<3}" if face.suit else f"{index:^3}"]
    else:
        middle = "hidden" if face.secret else face.suit or "·"
        inside = [f"{index:<6}", f"{middle:^6}", f"{index:>6}"]
    columns = len(inside[0])
    if not face.rank:
        inside = ["░" * columns] * len(inside)
    across, down = "╌╎" if face.secret else "─│"
    return [
        f"╭{across * columns}╮",
        *(f"{down}{line}{down}" for line in inside),
        f"╰{across * columns}╯",
    ]
