"""Lists that run on into further columns, as a newspaper's do."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TypeVar

from textual.content import Content

from gamenight_client.tui.drawing.layout import BLANK, MUTED, fit
from gamenight_protocol.screens import Rank, Ranking, Rival

T = TypeVar("T")

GAP = "   "


def name_of(player: Rank | Rival) -> Content:
    return Content.styled(player.name, "bold underline $text-accent" if player.own else "")


def own_row(ranking: Ranking) -> int | None:
    return next((row for row, rank in enumerate(ranking.rows) if rank.own), None)


def centred(content: Content, columns: int) -> Content:
    return fit(" " * ((columns - content.cell_length) // 2) + content, columns)


def side_by_side(blocks: Sequence[Sequence[Content]], widths: Sequence[int]) -> list[Content]:
    rows = zip_longest(*blocks, fillvalue=BLANK)
    return [Content(GAP).join(map(fit, row, widths)) for row in rows]


def flowed(
    items: Sequence[T],
    line: Callable[[T, int], Content],
    space: tuple[int, int],
    fewest_columns: int,
    *,
    heading: Callable[[int], Content] | None = None,
    keep: int | None = None,
    more: bool = False,
) -> list[Content]:
    """As many as fit, the one at `keep` among them, and then how many do not.

    With `more`, the items are only the first of a longer list.
    """
    columns, rows = space
    heading = heading if rows > 2 else None
    depth = max(rows - bool(heading), 1)
    possible = max((columns + len(GAP)) // (fewest_columns + len(GAP)), 1)
    count = min(possible, max(-(-len(items) // depth), 1))
    width = (columns + len(GAP)) // count - len(GAP)
    all_fit = len(items) <= count * depth and not more
    shown = list(items if all_fit else items[: count * depth - 1])
    if keep is not None and keep >= len(shown) > 1:
        shown[-1] = items[keep]
    lines = [line(item, width) for item in shown]
    hidden = len(items) - len(shown)
    if more:
        lines.append(Content.styled(f"and over {hidden} more" if hidden else "and more", MUTED))
    elif hidden:
        lines.append(Content.styled(f"and {hidden} more", MUTED))
    depth = max(-(-len(lines) // count), 1)
    top = [heading(width)] if heading else []
    blocks = [top + lines[start : start + depth] for start in range(0, len(lines), depth)]
    return side_by_side(blocks, [width] * count)[:rows]
