"""Points, tie-breaks and places. It is all pure. An entrant is their seed."""

from collections.abc import Iterable, Iterator, Sequence
from operator import mul
from typing import Final, Literal, NamedTuple

from gamenight_protocol.terms import Format, Outcome
from gamenight_server.core.world.journal import StoredPairing

POINTS: Final[dict[Outcome, int]] = {"win": 2, "draw": 1, "loss": 0}


def places(merits: Iterable[object]) -> Iterator[int]:
    """For merits that are best first. Equal ones share a place: 1, 1, 3."""
    place, ahead = 0, None
    for position, merit in enumerate(merits, 1):
        if merit != ahead:
            place, ahead = position, merit
        yield place


class Game(NamedTuple):
    """One entrant's round. By default it is one for which they were not paired."""

    rival: int | None = None
    points: int = 0
    played: bool = False
    began: bool | None = None
    """Whether they moved first. None if neither did."""
    floated: Literal["up", "down"] | None = "down"
    """Whether the rival had more points, or fewer. Not playing counts as floating down."""


class Ledger:
    """What the decided pairings add up to. Each list is by seed."""

    def __init__(self, format: Format, entrants: int) -> None:
        self.format = format
        self.points = [0] * entrants
        self.games: list[tuple[Game, ...]] = [()] * entrants
        """A round robin may have 255 rounds, so it keeps only the next two lists instead."""
        self.rivals: list[tuple[int, ...]] = [()] * entrants
        self.earned: list[tuple[int, ...]] = [()] * entrants
        """The points won against each of `rivals`."""
        self.setbacks = [0] * entrants
        """In a knock-out: how many rounds they have been out of."""

    def after(self, round: Sequence[StoredPairing]) -> "Ledger":
        later = Ledger(self.format, 0)
        later.points, later.games = self.points.copy(), self.games.copy()
        later.rivals, later.earned = self.rivals.copy(), self.earned.copy()
        later.setbacks = [rounds + 1 if rounds else 0 for rounds in self.setbacks]
        for pairing in round:
            for seed in pairing.seeds if pairing.decided else ():
                later._add(seed, pairing, self.points)
        if round and self.format == "swiss":
            paired = {seed for pairing in round for seed in pairing.seeds}
            for seed in set(range(len(self.points))) - paired:
                later.games[seed] += (Game(),)
        return later

    def merits(self) -> list[tuple[int, ...]]:
        """What decides each entrant's place, the weightiest first. More is better."""
        seeds = range(len(self.points))
        if self.format == "knockout":
            return [(-setbacks,) for setbacks in self.setbacks]
        if self.format == "round_robin":
            return [self._round_robin_merit(seed) for seed in seeds]
        adjusted = [self._adjusted_points(seed) for seed in seeds]
        return [self._swiss_merit(seed, adjusted) for seed in seeds]

    def _round_robin_merit(self, seed: int) -> tuple[int, ...]:
        """A forfeit counts as any other game (FIDE's C.07, article 15.2)."""
        points, earned = self.points[seed], self.earned[seed]
        theirs = list(map(self.points.__getitem__, self.rivals[seed]))
        among_equals = sum(map(mul, earned, map(points.__eq__, theirs)))
        return points, among_equals, sum(map(mul, earned, theirs))

    def _swiss_merit(self, seed: int, adjusted: Sequence[int]) -> tuple[int, ...]:
        """An unplayed round counts as a game against someone with one's own points (16.4)."""
        points, buchholz, sonneborn_berger = self.points[seed], 0, 0
        for game in self.games[seed]:
            theirs = adjusted[game.rival] if game.played and game.rival is not None else points
            buchholz += theirs
            sonneborn_berger += theirs * game.points
        return points, buchholz, sonneborn_berger

    def _adjusted_points(self, seed: int) -> int:
        """For their rivals' tie-breaks, each round after they dropped out is a draw (16.3)."""
        points = self.points[seed]
        for game in reversed(self.games[seed]):
            if game.played or game.points:
                break
            if game.rival is None:
                points += POINTS["draw"]
        return points

    def _add(self, seed: int, pairing: StoredPairing, before: Sequence[int]) -> None:
        if self.format == "knockout" and seed != pairing.winner:
            self.setbacks[seed] = 1
        earned = POINTS[_outcome(pairing, seed)]
        if len(pairing.seeds) == 1:
            if self.format == "swiss":
                self.points[seed] += earned
                self.games[seed] += (Game(points=earned),)
            return
        first, second = pairing.seeds
        rival = second if seed == first else first
        self.points[seed] += earned
        if self.format == "round_robin":
            self.rivals[seed] += (rival,)
            self.earned[seed] += (earned,)
        elif pairing.played:
            began = None if pairing.began is None else pairing.began == seed
            floated = _float(before[seed], before[rival])
            self.games[seed] += (Game(rival, earned, True, began, floated),)
        else:
            self.games[seed] += (Game(rival, earned),)


def _float(points: int, rivals_points: int) -> Literal["up", "down"] | None:
    if points == rivals_points:
        return None
    return "down" if points > rivals_points else "up"


def _outcome(pairing: StoredPairing, seed: int) -> Outcome:
    if pairing.winner is not None:
        return "win" if seed == pairing.winner else "loss"
    is_draw = pairing.ruled or (pairing.matches and not pairing.forfeited)
    return "draw" if is_draw else "loss"
