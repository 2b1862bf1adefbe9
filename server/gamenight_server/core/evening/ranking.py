"""Points, tie-breaks and places. It is all pure. An entrant is their seed."""

from collections.abc import Iterable, Iterator, Sequence
from operator import mul
from typing import Final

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


class Ledger:
    """What the decided pairings add up to. Each list is by seed."""

    def __init__(self, format: Format, entrants: int) -> None:
        self.format = format
        self.points = [0] * entrants
        self.byes = [0] * entrants
        self.starts = [0] * entrants
        """How many more pairings they have begun by moving first than second."""
        self.rivals: list[tuple[int, ...]] = [()] * entrants
        self.earned: list[tuple[int, ...]] = [()] * entrants
        """The points won against each of `rivals`."""
        self.setbacks = [0] * entrants
        """In a knock-out: how many rounds they have been out of."""

    def after(self, round: Sequence[StoredPairing]) -> "Ledger":
        later = Ledger(self.format, 0)
        later.points, later.byes = self.points.copy(), self.byes.copy()
        later.rivals, later.earned = self.rivals.copy(), self.earned.copy()
        later.starts = self.starts.copy()
        later.setbacks = [rounds + 1 if rounds else 0 for rounds in self.setbacks]
        for pairing in round:
            if pairing.decided:
                later._add(pairing)
        return later

    def merit(self, seed: int) -> tuple[int, ...]:
        """What decides a place, the weightiest first. More is better."""
        if self.format == "knockout":
            return (-self.setbacks[seed],)
        points, earned = self.points[seed], self.earned[seed]
        theirs = list(map(self.points.__getitem__, self.rivals[seed]))
        sonneborn_berger = sum(map(mul, earned, theirs))
        if self.format == "swiss":
            return points, sum(theirs), sonneborn_berger
        among_equals = sum(map(mul, earned, map(points.__eq__, theirs)))
        return points, among_equals, sonneborn_berger

    def _add(self, pairing: StoredPairing) -> None:
        seeds = pairing.seeds
        for seed in seeds:
            if self.format == "knockout" and seed != pairing.winner:
                self.setbacks[seed] = 1
        if len(seeds) == 1:
            self.byes[seeds[0]] += 1
            self.points[seeds[0]] += POINTS["win"] if self.format == "swiss" else 0
        elif seeds:
            for seed, rival, start in ((*seeds, 1), (*seeds[::-1], -1)):
                earned = POINTS[_outcome(pairing, seed)]
                self.points[seed] += earned
                self.starts[seed] += start
                self.rivals[seed] += (rival,)
                self.earned[seed] += (earned,)


def _outcome(pairing: StoredPairing, seed: int) -> Outcome:
    if pairing.winner is not None:
        return "win" if seed == pairing.winner else "loss"
    return "draw" if pairing.matches and not pairing.forfeited else "loss"
