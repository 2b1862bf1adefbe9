"""The tables of the club's sheet. Each is asked for one page of its rows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final, TypeVar

from msgspec.structs import replace

from gamenight_protocol.commands import ClubTopic, Open
from gamenight_protocol.messages import ScoreboardRow
from gamenight_protocol.screens import Column, Line, Offer, Table
from gamenight_protocol.wording import date_in_words, listed
from gamenight_server.core.club.history import Played, Rating
from gamenight_server.core.evening import wording
from gamenight_server.core.room.announcer import variant_in_words
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.standings import RECORD
from gamenight_server.core.world.club_journal import Period
from gamenight_server.core.world.namesakes import distinct_names

MOST_NAMED: Final = 3
_POINTS: Final = Column("Points", "Pts")
_RATING: Final = (Column("Matches", "Played"), Column("Rating", "Rating"))
_UNCERTAIN: Final = "Everyone starts at 1500. A rating with a ? rests on few matches."
_OUTCOMES: Final = {"win": "Won", "draw": "Drew", "loss": "Lost"}

T = TypeVar("T")


class Page:
    """Ask for `limit` rows from `offset`, and `cut` them: an extra row shows that more follow."""

    def __init__(self, number: int, size: int) -> None:
        self.number, self.size = number, size
        self.limit, self.offset = size + 1, size * (number - 1)
        self.has_more = False

    def cut(self, rows: Sequence[T]) -> Sequence[T]:
        self.has_more |= len(rows) > self.size
        return rows[: self.size]


def link(label: str, topic: ClubTopic, number: int | None = None, game: str = "") -> Line:
    opening = Open("club", topic=topic, number=number, game=game)
    return Line(label, offer=Offer("open", "Open", opening, subject=label))


def few_named(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], f"{more} others"] if more > 1 else names)


def _member(guest: Guest, id: int | None, name: str, *figures: object, place: int = 0) -> Line:
    own = id == guest.player.id
    return replace(link(name, "member", id), figures=[*map(str, figures)], place=place, own=own)


def points(guest: Guest, period: Period, number: int, page: Page) -> Table:
    lines = [
        _member(
            guest,
            row.player,
            row.name,
            row.wins,
            row.draws,
            row.losses,
            row.points,
            place=row.place,
        )
        for row in page.cut(guest.evening.history.rows(period, number, page.limit, page.offset))
    ]
    return Table("", lines, (*RECORD, _POINTS), "" if lines else "No points yet.")


def _winners(podium: Sequence[ScoreboardRow], *, over: bool) -> str:
    names = few_named([row.name for row in podium if row.place == 1])
    return names and f"{'Won' if over else 'Led'} by {names}"


def evenings(guest: Guest, page: Page, season: int | None) -> Table:
    lines = []
    for each in page.cut(guest.evening.history.evenings(page.limit, page.offset, season)):
        opening = Open("club", topic="evening", number=each.evening)
        offer = Offer("open", "Open", opening, subject=str(each.evening))
        day = date_in_words(each.began_at) if each.over else "Tonight"
        note = _winners(each.podium, over=each.over)
        lines.append(Line(day, [str(each.season)], note=note, offer=offer))
    return Table(
        "", lines, [Column("Season", "Season")], "" if lines else "None has been kept yet."
    )


def seasons(guest: Guest, page: Page) -> Table:
    lines = [
        replace(
            link(f"Season {each.season}", "season", each.season),
            figures=[str(each.evenings)],
            note=_winners(each.podium, over=each.over),
        )
        for each in page.cut(guest.evening.history.seasons(page.limit, page.offset))
    ]
    return Table("", lines, [Column("Evenings", "Evenings")])


def tournaments(guest: Guest, evening: int, page: Page) -> Table:
    lines = []
    for each in page.cut(
        guest.evening.history.tournaments(evening, page.offset + page.limit)[page.offset :]
    ):
        title = wording.title(guest.world.title_of(each.game), each.format)
        note = f"Won by {few_named(each.winners)}" if each.winners else ""
        offer = Offer(
            "open", "Open", Open("tournament", each.tournament), subject=str(each.tournament)
        )
        lines.append(Line(title, [str(each.entrants)], note=note, offer=offer))
    return Table("Tournaments", lines, [Column("Entrants", "Entrants")])


def _rated(rating: Rating) -> list[str]:
    return [str(rating.matches), f"{rating.rating}{'?' if rating.uncertain else ''}"]


def rated_games(guest: Guest, games: Sequence[str], ratings: Sequence[Rating], title: str) -> Table:
    """With one member's rating in each."""
    figures = {each.game: _rated(each) for each in ratings}
    lines = [
        replace(
            link(guest.world.title_of(game), "ratings", game=game), figures=figures.get(game, ())
        )
        for game in games
    ]
    note = _UNCERTAIN if lines else "No ratings yet: they come from matches between people."
    return Table(title, lines, _RATING, note)


def ratings(guest: Guest, game: str, page: Page) -> Table:
    best = page.cut(guest.evening.history.ratings(game, page.limit, page.offset))
    lines = [
        _member(guest, each.player, each.name, *_rated(each), place=place)
        for place, each in enumerate(best, page.offset + 1)
    ]
    return Table("", lines, _RATING, _UNCERTAIN)


def rivals(guest: Guest, player: int, page: Page) -> Table:
    lines = [
        _member(guest, each.player, each.name, each.ahead, each.level, each.behind)
        for each in page.cut(guest.evening.history.rivalries(player, page.limit, page.offset))
    ]
    columns = [Column(word, word) for word in ("Ahead", "Level", "Behind")]
    return Table("Head to head", lines, columns)


def matches(guest: Guest, player: int, page: Page) -> Table:
    played = page.cut(guest.evening.history.matches_of(player, page.limit, page.offset))
    lines = [_match(guest, each, own=player == guest.player.id) for each in played]
    note = "Open a match to replay it." if lines else "No matches yet."
    return Table("Matches", lines, [Column("Result", "Result"), _POINTS], note)


def _match(guest: Guest, played: Played, *, own: bool) -> Line:
    """A guest sees their own match from their seat, and any other as a spectator."""
    summary, seat = played.summary, played.seat
    others = few_named([name for each, name in enumerate(summary.players) if each != seat])
    if summary.voided or summary.aborted:
        result = "Void" if summary.voided else "Called off"
    elif not others:
        result = str(summary.scores[seat])
    elif played.place and len(summary.players) > 2 and summary.outcomes[seat] == "loss":
        result = f"{'Tied ' if played.tied else ''}{played.place} of {len(summary.players)}"
    else:
        result = _OUTCOMES[summary.outcomes[seat]]
    opening = Open("replay", number=summary.match, seat=seat if own else None)
    return Line(
        guest.world.title_of(summary.game),
        [result, "" if played.points is None else str(played.points)],
        note=f"{date_in_words(summary.finished_at)}, {f'with {others}' if others else 'alone'}",
        offer=Offer("open", "Replay", opening, subject=str(summary.match)),
    )


def all_time(guest: Guest, page: Page) -> list[Table]:
    """Wins, draws and losses in each game, and the best scores."""
    results, title_of = guest.world.journal.results, guest.world.title_of
    records = results.standings(page.size, page.number)
    scores = results.best_scores(page.size, page.number)
    page.has_more = results.has_more_than(page.offset + page.size)
    names = distinct_names(
        (row.player or 0, row.name) for rows in (records, scores) for row in rows
    )
    tables: dict[tuple[str, Sequence[Column]], list[Line]] = defaultdict(list)
    for row in records:
        line = _member(guest, row.player, names[row.player or 0], row.wins, row.draws, row.losses)
        tables[title_of(row.game), RECORD].append(line)
    for best in scores:
        parts = (title_of(best.game), variant_in_words(best.variant), "best scores")
        line = _member(guest, best.player, names[best.player or 0], best.score)
        tables[", ".join(filter(None, parts)), (Column("Best score", "Best"),)].append(line)
    none = Table("", (), note="No standings yet: they count matches between people.")
    return [Table(title, lines, columns) for (title, columns), lines in tables.items()] or [none]
