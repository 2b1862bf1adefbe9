"""Tonight's scoreboard, the last evening's podium, and the all-time standings."""

from collections import defaultdict
from collections.abc import Sequence

from gamenight_protocol.commands import Open
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Scoreboard, ScoreboardRow
from gamenight_protocol.screens import (
    Ceremony,
    Column,
    Offer,
    PodiumScreen,
    Rank,
    Ranking,
    StandingsScreen,
    Table,
)
from gamenight_protocol.wording import counted
from gamenight_server.core.commands.lookups import standings
from gamenight_server.core.evening.wording import victory
from gamenight_server.core.room.announcer import variant_in_words
from gamenight_server.core.screens.guest import Guest

MOST_ON_A_PODIUM = 12
_RECORD = (Column("Won", "W"), Column("Drawn", "D"), Column("Lost", "L"))
_BEST = (Column("Best score", "best"),)
_NO_POINTS = "No points yet. Finish ahead of other people to earn some. Longer games earn more."


def tonight(guest: Guest, most: int | None = None) -> Ranking:
    """The first so many, and the guest."""
    return _ranking(guest, guest.shared("scoreboard", guest.evening.scoreboard.describe), most)


def _ranking(guest: Guest, board: Scoreboard, most: int | None = None) -> Ranking:
    rows = [*board.rows[:most]]
    rows += [row for row in board.rows[len(rows) :] if row.name == guest.player.name]
    note = "" if board.rows else _NO_POINTS
    if board.rows and (board.more or len(rows) < len(board.rows)):
        note = "There are more in the standings."
    return Ranking([_rank(guest, row) for row in rows], _RECORD, note)


def _rank(guest: Guest, row: ScoreboardRow) -> Rank:
    record = (row.wins, row.draws, row.losses)
    return Rank(row.name, row.place, row.points, record, own=row.name == guest.player.name)


def ceremony(title: str, prize: str, rows: Sequence[Rank], *, scored: bool = True) -> Ceremony:
    headline = victory([row.name for row in rows if row.place == 1], prize)
    more = len(rows) - MOST_ON_A_PODIUM
    note = f"And {counted(more, 'more player')}." if more > 0 else ""
    return Ceremony(title, headline, rows[:MOST_ON_A_PODIUM], scored, note)


def last_evening(guest: Guest) -> Ceremony | None:
    rows = [
        _rank(guest, row) for row in guest.shared("podium", guest.evening.scoreboard.last_podium)
    ]
    return ceremony("The evening's winners", "the evening", rows) if rows else None


def podium_screen(guest: Guest) -> PodiumScreen:
    if (podium := last_evening(guest)) is None:
        raise Refused(ErrorCode.NOT_ALLOWED, "No evening has ended yet.")
    return PodiumScreen(ceremony=podium, offers=())


def standings_screen(guest: Guest, page: int) -> StandingsScreen:
    # Without a page's number, namesakes come with their own numbers.
    numbered = page if page > 1 else None
    board = guest.evening.scoreboard.describe(numbered)
    all_time = standings(guest.world.journal.results, numbered)
    tables: dict[tuple[str, Sequence[Column]], list[list[str]]] = defaultdict(list)
    for row in all_time.standings:
        title = f"{guest.world.title_of(row.game)}, all time"
        tables[title, _RECORD].append([row.name, str(row.wins), str(row.draws), str(row.losses)])
    for best in all_time.best_scores:
        parts = (guest.world.title_of(best.game), variant_in_words(best.variant), "best scores")
        tables[", ".join(filter(None, parts)), _BEST].append([best.name, str(best.score)])
    offers = []
    if page > 1:
        offers.append(Offer("back", "Higher places", Open("standings", page=page - 1), "left"))
    if all_time.more or (board.rows and board.more):
        offers.append(Offer("more", "Lower places", Open("standings", page=page + 1), "right"))
    return StandingsScreen(
        tonight=_ranking(guest, board),
        last_evening=last_evening(guest),
        tables=[Table(title, columns, rows) for (title, columns), rows in tables.items()],
        offers=offers,
    )
