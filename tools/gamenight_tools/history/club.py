"""All that a data folder knows of a club, read once for every report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from gamenight_protocol.messages import ScoreboardRow, TournamentSummary
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.club.history import ALL, History, PastEvening, Rating, Season
from gamenight_server.core.club.tables import PODIUM_PLACES
from gamenight_server.core.world.namesakes import distinct_names
from gamenight_server.past import read_past


class Evening(NamedTuple):
    about: PastEvening
    rows: Sequence[ScoreboardRow]
    tournaments: Sequence[TournamentSummary]

    @property
    def podium(self) -> list[ScoreboardRow]:
        return [row for row in self.rows if row.place <= PODIUM_PLACES]


class SeasonTable(NamedTuple):
    about: Season
    rows: Sequence[ScoreboardRow]


class Rated(NamedTuple):
    now: Rating
    over_time: Sequence[tuple[int, int]]
    """The number of each evening on which they played, and their rating after it."""


@dataclass(frozen=True)
class Club:
    """Evenings and seasons have the oldest first. A member has one name throughout."""

    evenings: Sequence[Evening]
    seasons: Sequence[SeasonTable]
    ratings: Mapping[str, Sequence[Rated]]
    """By game, the most played first."""
    lost: Sequence[str]

    @property
    def latest_season(self) -> SeasonTable:
        """The present one, unless it is still empty and an earlier one is not."""
        return next((each for each in reversed(self.seasons) if each.rows), self.seasons[-1])


def read_club(folder: Path) -> Club:
    with read_past(folder) as (history, lost):
        seasons = [
            SeasonTable(each, history.rows("season", each.season, ALL))
            for each in reversed(history.seasons(ALL))
        ]
        ratings = {game: history.ratings(game, ALL) for game in history.rated_games()}
        listed = [row for each in seasons for row in each.rows]
        names = _names(history, [*listed, *(each for rows in ratings.values() for each in rows)])

        def named(rows: Sequence[ScoreboardRow]) -> list[ScoreboardRow]:
            return [
                replace(row, name=names.get(row.player or 0, row.name), player=None) for row in rows
            ]

        evenings = [
            Evening(
                each,
                named(history.rows("evening", each.evening, ALL)),
                history.tournaments(each.evening, ALL),
            )
            for each in reversed(history.evenings(ALL))
        ]
        rated = {
            game: [
                Rated(
                    replace(each, name=names[each.player]),
                    history.rating_over_time(each.player, game),
                )
                for each in rows
            ]
            for game, rows in sorted(
                ratings.items(), key=lambda item: -sum(each.matches for each in item[1])
            )
            if rows
        }
    return Club(evenings, [SeasonTable(about, named(rows)) for about, rows in seasons], rated, lost)


def _names(history: History, rows: Sequence[ScoreboardRow | Rating]) -> dict[int, str]:
    """Namesakes are told apart even if they never came on the same evening."""
    listed = {row.player or 0: row.name for row in rows}
    return distinct_names((id, history.name_of(id) or name) for id, name in listed.items())


@cache
def title_of(game: str) -> str:
    """A plug-in's title is in its file, so it goes by its name."""
    return next((each.rules.spec.title for each in BUILT_IN if each.name == game), game)
