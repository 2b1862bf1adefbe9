"""A trick of four, laid out as on a table: each card lies on its player's side."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.content import Content

from gamenight_client.tui.drawing.layout import BLANK, Space, fit, in_middle, widest
from gamenight_client.tui.drawing.pieces import LARGE, draw_piece
from gamenight_protocol.scenes.scene import Card, Cards, Group

SIDES_OF_A_TABLE = 4
FEWEST_TABLE_COLUMNS = 45
_EMPTY_PLACE = "#2f7a57"


def cards_of_a_trick(seats: Sequence[Group]) -> list[Card | None]:
    """Each seat's, if there are four seats and each has room for one card and nothing else."""
    cards: list[Card | None] = []
    for seat in seats:
        match seat.nodes:
            case [Cards([] | [_] as played, caption="", fan=False)] if seat.title:
                cards.append(played[0] if played else None)
            case _:
                return []
    return cards if len(cards) == SIDES_OF_A_TABLE else []


def draw_trick(
    cards: Sequence[Card | None],
    labels: Sequence[Sequence[Content]],
    rows: int,
    width: int,
    space: Space,
) -> list[Content]:
    """The seats go clockwise from the left, so the last is at the bottom."""
    places = [draw_piece(card, rows, space) if card else _empty_place(rows) for card in cards]
    columns = max(map(widest, places))
    left, top, right, bottom = ([in_middle(line, columns) for line in each] for each in places)
    margin, half = (width - 3 * columns - 2) // 2, (rows + 1) // 2
    above = [BLANK] if rows == LARGE else []
    west, north, east, south = ([*above, *each[:2]] for each in labels)
    west = [fit(line, margin - 1).rstrip() for line in west]
    beside_left = [line.pad_left(margin - 1 - line.cell_length) for line in west]
    on_the_left = [*[BLANK] * half, *_joined(beside_left, margin - 1, left)]
    on_the_right = [
        *_padded(north, half),
        *_joined(right, columns, east),
        *(line for line in south if line),
    ]
    middle = _joined([*top, BLANK, *bottom], columns, on_the_right)
    return _joined(on_the_left, margin + columns, middle)


def _padded(lines: Sequence[Content], rows: int) -> list[Content]:
    return [*lines, *[BLANK] * rows][:rows]


def _joined(left: Sequence[Content], columns: int, right: Sequence[Content]) -> list[Content]:
    pairs = zip_longest(left, right, fillvalue=BLANK)
    return [Content.assemble(fit(first, columns), " ", second) for first, second in pairs]


def _empty_place(rows: int) -> list[Content]:
    across = 5 if rows == LARGE else 3
    lines = [f"╭{'╌' * across}╮", *[f"╎{' ' * across}╎"] * (rows - 2), f"╰{'╌' * across}╯"]
    return [Content.styled(line, _EMPTY_PLACE) for line in lines]
