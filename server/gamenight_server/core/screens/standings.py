"""Tonight's scoreboard, and the last evening's podium."""

from collections.abc import Sequence

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import ScoreboardRow
from gamenight_protocol.screens import (
    Ceremony,
    Column,
    PodiumScreen,
    Rank,
    Ranking,
)
from gamenight_protocol.wording import counted
from gamenight_server.core.evening.wording import victory
from gamenight_server.core.screens.guest import Guest

MOST_ON_A_PODIUM = 12
RECORD = (Column("Won", "W"), Column("Drawn", "D"), Column("Lost", "L"))
_NO_POINTS = "No points yet. Finish ahead of other people to earn some. Longer games earn more."


def tonight(guest: Guest, most: int | None = None) -> Ranking:
    """The first so many, and the guest."""
    board = guest.recent("scoreboard", guest.evening.scoreboard.describe)
    rows = [*board.rows[:most]]
    rows += [row for row in board.rows[len(rows) :] if row.name == guest.player.name]
    note = "" if board.rows else _NO_POINTS
    if board.rows and (board.more or len(rows) < len(board.rows)):
        note = "There are more in the standings."
    return Ranking([rank(guest, row) for row in rows], RECORD, note)


def rank(guest: Guest, row: ScoreboardRow) -> Rank:
    record = (row.wins, row.draws, row.losses)
    return Rank(row.name, row.place, row.points, record, own=row.name == guest.player.name)


def ceremony(title: str, prize: str, rows: Sequence[Rank], *, scored: bool = True) -> Ceremony:
    headline = victory([row.name for row in rows if row.place == 1], prize)
    more = len(rows) - MOST_ON_A_PODIUM
    note = f"And {counted(more, 'more player')}." if more > 0 else ""
    return Ceremony(title, headline, rows[:MOST_ON_A_PODIUM], scored, note)


def last_evening(guest: Guest) -> Ceremony | None:
    rows = [
        rank(guest, row) for row in guest.shared("podium", guest.evening.scoreboard.last_podium)
    ]
    return ceremony("The evening's winners", "the evening", rows) if rows else None


def podium_screen(guest: Guest) -> PodiumScreen:
    if (podium := last_evening(guest)) is None:
        raise Refused(ErrorCode.NOT_ALLOWED, "No evening has ended yet.")
    return PodiumScreen(ceremony=podium, offers=())
