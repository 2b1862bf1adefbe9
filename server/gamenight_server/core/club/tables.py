"""An evening's or a season's table, as its rows are shown."""

from typing import Final

from msgspec.structs import replace

from gamenight_protocol.messages import ScoreboardRow
from gamenight_server.core.world import limits
from gamenight_server.core.world.club_journal import Totals
from gamenight_server.core.world.namesakes import distinct_names

PODIUM_PLACES: Final = 3


def rows_of(totals: Totals, number: int, limit: int, offset: int = 0) -> list[ScoreboardRow]:
    """Each has its player's number and plain name. Equal points share a place."""
    rows: list[ScoreboardRow] = []
    for position, (player, name, points, *counts) in enumerate(
        totals.leaders(number, limit, offset), offset + 1
    ):
        if not rows:  # it may share its place with some on earlier pages
            place = totals.count_above(number, points) + 1
        elif points != rows[-1].points:
            place = position
        wins, draws, losses = counts
        rows.append(ScoreboardRow(name, place, points, wins, draws, losses, player))
    return rows


def podium_of(totals: Totals, number: int) -> list[ScoreboardRow]:
    least = totals.points_at(number, PODIUM_PLACES - 1) or 0
    sharing = totals.count_above(number, least - 1)
    return rows_of(totals, number, min(sharing, limits.MAX_SCOREBOARD_ROWS))


def told_apart(rows: list[ScoreboardRow], *, numbered: bool = True) -> list[ScoreboardRow]:
    """The rows with a distinct name each, and without their players' numbers unless `numbered`."""
    names = distinct_names((row.player or 0, row.name) for row in rows)
    return [
        replace(row, name=names[row.player or 0], player=row.player if numbered else None)
        for row in rows
    ]
