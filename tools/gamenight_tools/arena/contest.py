"""What is played, on which deals, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain, permutations, repeat
from typing import Any, Final, NamedTuple

from gamenight_protocol.fairness import NO_ENTROPY, Seed
from gamenight_protocol.games.spec import Spec
from gamenight_protocol.records import Setup
from gamenight_server.core.world.game import Game
from gamenight_server.games.packs import Item
from gamenight_server.games.rules import AnyRules, defines, is_shipped
from gamenight_tools.arena.entrants import Entrant
from gamenight_tools.arena.isolation.confinement import Confinement

DEALS_IN_FIRST_ROUNDS: Final = (5, 20)
"""The first rounds are short, so that a strategy that hangs is retired early."""
DEALS_PER_ROUND: Final = 75


def seats_for(rules: AnyRules) -> int:
    """The fewest. But a party game is about beating others, so that is played in pairs."""
    spec = rules.spec
    is_party_game = defines(rules, "deadline") and not spec.keeps_best_scores
    return max(spec.min_seats, min(2, spec.max_seats)) if is_party_game else spec.min_seats


class Leg(NamedTuple):
    """A run of deals with one seating. It gets new processes, so that none sees a deal twice."""

    seats: tuple[Entrant, ...]
    deals: range
    first_match: int


@dataclass(frozen=True, kw_only=True)
class Contest:
    game: Game
    options: dict[str, Any]
    entrants: Sequence[Entrant]
    deals: int
    seed: int
    move_seconds: float
    confinement: Confinement

    @property
    def spec(self) -> Spec[Any, Any, Any]:
        return self.game.rules.spec

    @property
    def seats(self) -> int:
        return seats_for(self.game.rules)

    @property
    def solo(self) -> bool:
        """In a solo game each entrant plays alone, and results on the same deal are compared."""
        return self.seats == 1

    @property
    def matches_per_pair(self) -> int:
        return self.deals * self.seats

    @property
    def plays_per_deal(self) -> int:
        """Each deal is played once for every way to fill the seats."""
        return len(self._seatings)

    def legs(self) -> Iterator[Leg]:
        """Yield the legs round by round. Within a round, every seating plays the same deals."""
        start, match = 0, 1
        for size in chain(DEALS_IN_FIRST_ROUNDS, repeat(DEALS_PER_ROUND)):
            deals = range(start, min(start + size, self.deals))
            if not deals:
                return
            for seats in self._seatings:
                yield Leg(seats, deals, match)
                match += len(deals)
            start = deals.stop

    def setup(self, leg: Leg, deal: int) -> Setup:
        return Setup(
            match=leg.first_match + deal - leg.deals.start,
            room="",
            game=self.spec.name,
            rules_version=self.spec.version,
            options=self.options,
            players=[entrant.name for entrant in leg.seats],
            round=0,
            secret=self._root.derive("deal", deal).key,
            entropies=[NO_ENTROPY] * len(leg.seats),
            items=self._items(deal),
            shipped=is_shipped(self.game.rules),
        )

    def _items(self, deal: int) -> Sequence[Item]:
        if not self.game.packs:
            return ()
        count = self.game.rules.items_needed(self.spec.read_options(self.options), self.seats)
        return self._root.shuffled(self.game.packs[self.options["pack"]], "items", deal)[:count]

    def strategy_seed(self, *labels: str | int) -> bytes:
        """Return a seed for a strategy's `random`, from which no deal can be worked out."""
        return self._root.derive("luck", *labels).key

    @cached_property
    def _root(self) -> Seed:
        return Seed(sha256(b"gamenight.arena/%d" % self.seed).digest())

    @cached_property
    def _seatings(self) -> list[tuple[Entrant, ...]]:
        """Neighbours in the list meet first, so that all progress at the same pace."""
        count = len(self.entrants)
        places = permutations(range(count), self.seats)
        ordered = sorted(places, key=lambda seats: (seats[-1] - seats[0]) % count)
        return [tuple(self.entrants[place] for place in seats) for seats in ordered]
