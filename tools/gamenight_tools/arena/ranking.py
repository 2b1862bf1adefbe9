"""From scoresheets to a ranking."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby
from statistics import fmean
from typing import NamedTuple

from gamenight_protocol.records import MatchRecord
from gamenight_protocol.terms import Outcome, Seat
from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.entrants import HOUSE, Entrant
from gamenight_tools.arena.intervals import differ, interval
from gamenight_tools.arena.isolation.messages import Cause, Failure
from gamenight_tools.arena.scoresheet import POINTS, FailedMove, Finish, Scoresheet, SeatStats


class Tally(Counter[Outcome]):
    @property
    def score(self) -> float:
        return (self["win"] + self["draw"] / 2) / (self.total() or 1)


class Loss(NamedTuple):
    finish: Finish
    record: MatchRecord
    seat: Seat


@dataclass(eq=False)
class Standing:
    entrant: Entrant
    rank: int = 0
    low: float = 0
    high: float = 0
    tally: Tally = field(default_factory=Tally)
    against: defaultdict[Entrant, Tally] = field(default_factory=lambda: defaultdict(Tally))
    forfeits: Counter[Cause] = field(default_factory=Counter)
    shares: dict[int, float] = field(default_factory=dict)
    """For each deal, this is the share of its points that the entrant won."""
    close_to: list["Standing"] = field(default_factory=list)
    """The entrant cannot be told apart from these."""
    seconds: "array[float]" = field(default_factory=lambda: array("f"))
    first_failure: FailedMove | None = None
    loss: Loss | None = None

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def score(self) -> float:
        return self.tally.score

    @property
    def against_house(self) -> dict[str, float]:
        return {bot.name: self.against[bot].score for bot in HOUSE if bot in self.against}

    @property
    def failure(self) -> Failure | None:
        """This is why it does not load, or else its first failure in play."""
        in_play = self.first_failure.failure if self.first_failure else None
        return self.entrant.load_failure or in_play

    @property
    def retired(self) -> bool:
        return "retired" in self.forfeits and not self.entrant.load_failure


@dataclass(frozen=True)
class Ranking:
    contest: Contest
    standings: Sequence[Standing]
    """The best comes first."""
    matches: int
    """The ranking rests on this many matches."""
    complete_deals: int
    """Every pair has finished this many deals."""
    cut_short: int
    repeating_pairs: int
    """This many pairs played every deal the same way, because nothing was left to chance."""
    changed: Sequence[str] = ()
    """These originals were not the same after the run as before it."""

    @property
    def complete(self) -> bool:
        return self.complete_deals == self.contest.deals

    def close_groups(self) -> list[Sequence[Standing]]:
        """Return the longest runs of neighbours in which no two can be told apart."""
        standings, end = self.standings, 0
        groups = []
        for start in range(len(standings)):
            reached, end = end, max(end, start + 1)
            while end < len(standings) and {*standings[start:end]} <= {*standings[end].close_to}:
                end += 1
            if end > max(reached, start + 1):
                groups.append(standings[start:end])
        return groups


class _Side(NamedTuple):
    entrant: Entrant
    outcome: Outcome
    forfeit: Cause | None


_Play = tuple[tuple[Entrant, ...], tuple[Finish, ...]]


def rank(contest: Contest, sheets: Sequence[Scoresheet]) -> Ranking:
    """If the contest is unfinished, only the deals that all have played count, if there are any."""
    deals = defaultdict[int, list[_Play]](list)
    for sheet in sheets:
        for deal, finishes in zip(sheet.leg.deals, sheet.finishes, strict=False):
            deals[deal].append((sheet.leg.seats, finishes))
    complete = {
        deal: plays for deal, plays in deals.items() if len(plays) == contest.plays_per_deal
    }
    standings = {entrant: Standing(entrant) for entrant in contest.entrants}
    matches = sum(
        _count_deal(
            deal, _against_the_deck(plays) if contest.solo else _head_to_head(plays), standings
        )
        for deal, plays in (complete or deals).items()
    )
    for sheet in sheets:
        for seat, entrant in enumerate(sheet.leg.seats):
            _add_seat_stats(standings[entrant], sheet.notes[seat], seat)
    return Ranking(
        contest,
        _ranked(standings.values()),
        matches,
        complete_deals=len(complete),
        cut_short=sum(sheet.cut_short for sheet in sheets),
        repeating_pairs=0 if contest.solo else _repeating_pairs(sheets),
    )


def _head_to_head(plays: Iterable[_Play]) -> Iterator[Sequence[_Side]]:
    for seats, finishes in plays:
        yield [
            _Side(who, how.outcome, how.forfeit) for who, how in zip(seats, finishes, strict=True)
        ]


def _against_the_deck(plays: Iterable[_Play]) -> Iterator[Sequence[_Side]]:
    for ((one,), (first,)), ((other,), (second,)) in combinations(plays, 2):
        yield (
            _Side(one, _outcome(first, second), first.forfeit),
            _Side(other, _outcome(second, first), second.forfeit),
        )


def _outcome(own: Finish, rival: Finish) -> Outcome:
    if own.forfeit or own.ranking_key < rival.ranking_key:
        return "loss"
    return "win" if own.ranking_key > rival.ranking_key else "draw"


def _count_deal(
    deal: int, matches: Iterable[Sequence[_Side]], standings: dict[Entrant, Standing]
) -> int:
    points = defaultdict[Standing, list[float]](list)
    for one, other in matches:
        for side, rival in ((one, other), (other, one)):
            standing = standings[side.entrant]
            standing.tally[side.outcome] += 1
            standing.against[rival.entrant][side.outcome] += 1
            if side.forfeit:
                standing.forfeits[side.forfeit] += 1
            points[standing].append(POINTS[side.outcome])
    for standing, won in points.items():
        standing.shares[deal] = fmean(won)
    return sum(map(len, points.values())) // 2


def _add_seat_stats(standing: Standing, notes: SeatStats, seat: Seat) -> None:
    standing.seconds += notes.seconds
    standing.first_failure = standing.first_failure or notes.first_failure
    if notes.lost:
        finish, record = notes.lost
        if not standing.loss or finish.review_order < standing.loss.finish.review_order:
            standing.loss = Loss(finish, record, seat)


def _ranked(standings: Iterable[Standing]) -> list[Standing]:
    """Equal scores share a rank, and files that do not load come after all that do."""

    def place(standing: Standing) -> tuple[bool, float]:
        return standing.entrant.load_failure is not None, -standing.score

    placed = list[Standing]()
    for _, level in groupby(sorted(standings, key=place), place):
        rank = len(placed) + 1
        for standing in level:
            standing.rank = rank
            placed.append(standing)
    playing = [standing for standing in placed if not standing.entrant.load_failure]
    for standing in playing:
        standing.low, standing.high = interval([*standing.shares.values()], standing.score)
    for one, other in combinations(playing, 2):
        shared = one.shares.keys() & other.shares.keys()
        if not differ([one.shares[deal] - other.shares[deal] for deal in shared]):
            one.close_to.append(other)
            other.close_to.append(one)
    return placed


def _repeating_pairs(sheets: Iterable[Scoresheet]) -> int:
    repeats = dict[frozenset[Entrant], bool]()
    for sheet in sheets:
        if len(sheet.finishes) > 2:
            pair = frozenset(sheet.leg.seats)
            played_out = not any(finish.forfeit for finish in sheet.finishes[0])
            repeats[pair] = repeats.get(pair, True) and played_out and len(sheet.match_hashes) == 1
    return sum(repeats.values())
