"""Reading the club's history, a page at a time. Times are seconds since 1970."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from gamenight_protocol.messages import MatchSummary, ScoreboardRow, TournamentSummary
from gamenight_protocol.terms import Seat
from gamenight_server.core.club.books import Books
from gamenight_server.core.club.ratings import Skill
from gamenight_server.core.club.tables import podium_of, rows_of, told_apart
from gamenight_server.core.world.club_journal import Period, StoredEvening
from gamenight_server.core.world.journal import Journal
from gamenight_server.core.world.namesakes import distinct_names

ALL: Final = 2**31
"""A limit for a reader that holds no table up."""


class Season(Struct, frozen=True):
    season: int
    evenings: int
    began_at: int
    last_at: int
    """When its last evening began. Both times are 0 where they are not known."""
    over: bool
    podium: Sequence[ScoreboardRow]


class PastEvening(Struct, frozen=True):
    evening: int
    """Numbers rise, but skip the evenings on which nothing counted."""
    season: int
    rule: int
    began_at: int
    """0 if an earlier release did not say."""
    over: bool
    podium: Sequence[ScoreboardRow]


class Rating(Struct, frozen=True):
    player: int
    name: str
    game: str
    rating: int
    matches: int
    uncertain: bool


class Rivalry(Struct, frozen=True):
    """How often a member has finished ahead of this rival, level with them, and behind them."""

    player: int
    name: str
    ahead: int
    level: int
    behind: int


class Played(Struct, frozen=True):
    summary: MatchSummary
    seat: Seat
    place: int | None = None
    points: int | None = None
    evening: int | None = None
    """These three are None if the match did not count."""
    tied: bool = False


class History:
    """Lists of evenings, seasons and matches have the latest first, and all others the best."""

    def __init__(self, journal: Journal, books: Books) -> None:
        self._journal, self._stored, self._books = journal, journal.evenings, books

    @property
    def counting(self) -> bool:
        """Whether points or ratings may be about to change, as after a start, a void or a merge."""
        return not self._books.up_to_date

    @property
    def season(self) -> int:
        return self._stored.season()

    def seasons(self, limit: int, offset: int = 0) -> list[Season]:
        """The present one is listed even while it is empty."""
        spans = self._stored.spans()
        if not spans or spans[0][0] != self.season:
            spans.insert(0, (self.season, 0, 0, 0))
        return [
            Season(*span, over=span[0] != self.season, podium=self._podium("season", span[0]))
            for span in spans[offset : offset + limit]
        ]

    def evenings(self, limit: int, offset: int = 0, season: int | None = None) -> list[PastEvening]:
        """Tonight is among them from its first result."""
        return list(map(self._describe, self._stored.with_results(season, limit, offset)))

    def evening(self, number: int) -> PastEvening | None:
        stored = self._stored.with_number(number)
        return self._describe(stored) if stored else None

    def rows(self, period: Period, number: int, limit: int, offset: int = 0) -> list[ScoreboardRow]:
        return told_apart(rows_of(self._stored.totals[period], number, limit, offset))

    def tournaments(self, evening: int, limit: int) -> list[TournamentSummary]:
        return self._journal.tournaments.summaries(evening, limit, of_people=True)

    def rated_games(self) -> list[str]:
        return sorted(game for game, ratings in self._books.ratings.items() if ratings.skills)

    def ratings(self, game: str, limit: int, offset: int = 0) -> list[Rating]:
        skills = self._skills(game)
        names = self._names(list(skills))
        best = sorted(names, key=lambda id: (-skills[id].mu, id))[offset : offset + limit]
        return [_rating(id, names[id], game, skills[id]) for id in best]

    def name_of(self, player: int) -> str | None:
        """None for a number that is no member's."""
        return self._names([player]).get(player)

    def ratings_of(self, player: int) -> list[Rating]:
        """The game that they have played most is first."""
        name = self.name_of(player)
        skills = ((game, self._skills(game).get(player)) for game in self.rated_games())
        found = [_rating(player, name, game, skill) for game, skill in skills if skill and name]
        return sorted(found, key=lambda each: -each.matches)

    def rating_over_time(self, player: int, game: str) -> list[tuple[int, int]]:
        """The number of each evening on which they played it, in order, and their rating after."""
        skill = self._skills(game).get(player)
        return list(zip(skill.evenings, skill.ratings, strict=True)) if skill else []

    def rivalries(self, player: int, limit: int, offset: int = 0) -> list[Rivalry]:
        """Over all games. The rival whom they have met most often is first."""
        totals: dict[int, tuple[int, ...]] = {}
        for skills in map(self._skills, self.rated_games()):
            if not (own := skills.get(player)):
                continue
            for id, rival in skills.items():
                met = own.ahead_of[id], own.level_with[id], rival.ahead_of[player]
                if any(met):
                    totals[id] = tuple(map(sum, zip(met, totals.get(id, (0, 0, 0)), strict=True)))
        names = self._names(list(totals))
        most_met = sorted(names, key=lambda id: (-sum(totals[id]), id))[offset : offset + limit]
        return [Rivalry(id, names[id], *totals[id]) for id in most_met]

    def matches_of(self, player: int, limit: int, offset: int = 0) -> list[Played]:
        """All that have a record, those against bots and those that are void too."""
        seats = self._journal.members.seats(player, limit, offset)
        summaries = ((self._journal.results.summary(match), seat) for match, seat in seats)
        return [self._played(player, summary, seat) for summary, seat in summaries if summary]

    def _played(self, player: int, summary: MatchSummary, seat: Seat) -> Played:
        contest = self._stored.contest(summary.match)
        if contest is None:
            return Played(summary, seat)
        place = next((each.place for each in contest.placings if each.player == player), None)
        tied = sum(each.place == place for each in contest.placings) > 1
        points = self._stored.earned(contest.id, player)
        return Played(summary, seat, place, points, contest.evening, tied)

    def _describe(self, stored: StoredEvening) -> PastEvening:
        number, season, rule, began_at, _ = stored
        over = number != self._stored.current()[0]
        return PastEvening(number, season, rule, began_at, over, self._podium("evening", number))

    def _podium(self, period: Period, number: int) -> list[ScoreboardRow]:
        return told_apart(podium_of(self._stored.totals[period], number))

    def _skills(self, game: str) -> dict[int, Skill]:
        ratings = self._books.ratings.get(game)
        return ratings.skills if ratings else {}

    def _names(self, ids: Sequence[int]) -> dict[int, str]:
        return distinct_names(self._journal.members.names(ids).items())


def _rating(player: int, name: str, game: str, skill: Skill) -> Rating:
    return Rating(player, name, game, skill.rating, skill.matches, skill.uncertain)
