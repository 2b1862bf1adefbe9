"""Playing cards as small pictures, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

CARD_COLUMNS = 6  # with the gap after it


@dataclass(frozen=True)
class Face:
    rank: str
    suit: str = ""
    style: str = ""


def draw_cards(faces: Sequence[Face | None], *, unicode: bool, width: int) -> Text:
    """None is a card that lies face down. A hand too wide for the terminal takes more rows."""
    per_row = max(1, width // CARD_COLUMNS)
    cards = [_card(face, unicode) for face in faces]
    rows = [cards[start : start + per_row] for start in range(0, len(cards), per_row)]
    return Text("\n").join(Text(" ").join(line) for row in rows for line in zip(*row, strict=True))


def _card(face: Face | None, unicode: bool) -> list[Text]:
    top, side, bottom, back = ("┌───┐", "│", "└───┘", "░░░") if unicode else _ASCII
    if face is None:
        inside = [Text(back, "blue")] * 2
    else:
        inside = [Text(f"{face.rank:<3}", face.style), Text(f"{face.suit:>3}", face.style)]
    return [Text(top), *(Text.assemble(side, line, side) for line in inside), Text(bottom)]


_ASCII = ("+---+", "|", "+---+", "###")
