"""A tournament on paper: its entrants, rounds and results. It knows nothing of rooms or time."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import chain, count

from msgspec import Raw
from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import MAX_ENTRANTS
from gamenight_protocol.terms import Level
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.evening import pairing
from gamenight_server.core.evening.ranking import Ledger, places
from gamenight_server.core.evening.swiss import dutch
from gamenight_server.core.evening.swiss.contestant import Contestant
from gamenight_server.core.evening.swiss.matching import Work
from gamenight_server.core.room.seating import BOT_NAMES
from gamenight_server.core.world.journal import StoredEntrant, StoredPairing, StoredTournament
from gamenight_server.core.world.limits import MAX_TIE_BREAK_MATCHES, PAIRING_EDGES_PER_STEP


class Tournament:
    _ledger: Ledger
    """Of the rounds before the current one."""
    _next_pairs: Work[list[pairing.Pair]] | None
    """The next round, while it is being paired. A change to any result discards it."""

    def __init__(self, stored: StoredTournament, rounds: Sequence[list[StoredPairing]]) -> None:
        self.stored = stored
        self.entrants = stored.entrants
        """In order of entry, and from the start, by seed."""
        self.rounds = list(rounds)
        self._recount()

    @property
    def current(self) -> list[StoredPairing]:
        return self.rounds[-1] if self.rounds else []

    @property
    def planned_rounds(self) -> int:
        entrants = max(len(self.entrants), 2)
        if self.stored.format == "round_robin":
            return pairing.round_robin_rounds(entrants)
        return self.stored.rounds or pairing.halvings(entrants)

    @property
    def is_on_hold(self) -> bool:
        """Whether the next round is all that is waited for, and the organiser holds it."""
        return self.stored.held and all(each.decided for each in self.current)

    @property
    def is_pairing(self) -> bool:
        return self._next_pairs is not None

    # Entering

    def entrant(self, player: int) -> StoredEntrant | None:
        return next((each for each in self.entrants if each.player == player), None)

    def named(self, name: str) -> StoredEntrant:
        key = name_key(name)
        for entrant in self.entrants:
            if name_key(entrant.name) == key:
                return entrant
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"No entrant is called {excerpt(name)}.")

    def add_player(self, player: int, name: str) -> None:
        entrant = StoredEntrant(player, name)
        for bot in self.entrants:
            if bot.level and name_key(bot.name) == name_key(name):
                bot.name = self._unused_bot_name()
        self._add(entrant)

    def add_bot(self, level: Level) -> StoredEntrant:
        self._add(bot := StoredEntrant(None, self._unused_bot_name(), level))
        return bot

    def _add(self, entrant: StoredEntrant) -> None:
        """A latecomer is the lowest seed, and does not make the tournament longer."""
        if self.stored.phase == "playing":
            self.stored.rounds = self.planned_rounds
        self.entrants.append(entrant)
        self._recount()

    def start(self, strength: Callable[[StoredEntrant], int]) -> None:
        self.entrants.sort(key=strength, reverse=True)
        self.stored.phase = "playing"
        self._recount()

    def check_entering(self) -> None:
        if self.stored.phase != "entering":
            problem = f"Tournament {self.stored.id} has already started. You can watch its tables."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)

    def check_name(self, name: str) -> None:
        """Once it has started, the tables know a house bot by its name, so it keeps it."""
        taken = any(name_key(each.name) == name_key(name) for each in self.entrants)
        if taken and self.stored.phase != "entering":
            problem = f"Another entrant is called {name}. Come back under another name to enter."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)

    def check_space(self) -> None:
        if self.stored.phase != "entering" and (reason := self._why_too_late()):
            problem = f"Tournament {self.stored.id} has already started, and {reason}."
            raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} You can watch its tables.")
        if len(self.entrants) >= MAX_ENTRANTS:
            problem = f"That tournament has reached its limit of {MAX_ENTRANTS} entrants."
            raise Refused(ErrorCode.ROOM_FULL, problem)

    def _why_too_late(self) -> str | None:
        if self.stored.format == "knockout":
            return "a knock-out's bracket is fixed"
        if self.stored.format == "round_robin":
            return "a round robin's schedule is fixed"
        return "its last round is paired" if len(self.rounds) == self.planned_rounds else None

    def _unused_bot_name(self) -> str:
        taken = {name_key(entrant.name) for entrant in self.entrants}
        names = chain(BOT_NAMES, (f"Bot {number}" for number in count(1)))
        return next(name for name in names if name_key(name) not in taken)

    # Rounds

    def pair_next_round(self, absent: Collection[int]) -> bool:
        """One short step towards it. Returns whether the round is now paired."""
        self._next_pairs = self._next_pairs or self._pairs(absent)
        try:
            edges = 0
            while edges < PAIRING_EDGES_PER_STEP:
                edges += next(self._next_pairs)
        except StopIteration as finished:
            self._begin_round(finished.value, absent)
            return True
        return False

    def take_back_round(self) -> None:
        self.rounds.pop()
        self._recount()

    def _begin_round(self, pairs: Sequence[pairing.Pair], absent: Collection[int]) -> None:
        """Those who are absent get no bye. They forfeit, or in a Swiss are left out."""
        self._next_pairs = None
        if self.rounds:
            self._close_the_books(self.current)
        self.rounds.append([StoredPairing(pair) for pair in pairs])
        for each in self.current:
            if missing := [seed for seed in each.seeds if seed in absent]:
                self.forfeit(each, missing)
            elif len(each.seeds) < 2:
                each.decided = True
                if each.seeds and self.stored.format != "round_robin":
                    each.winner = each.seeds[0]

    def has_another_round(self, absent: Collection[int]) -> bool:
        enough = self.stored.format != "swiss" or len(self.entrants) - len(absent) >= 2
        return enough and len(self.rounds) < self.planned_rounds

    def _pairs(self, absent: Collection[int]) -> Work[list[pairing.Pair]]:
        if self.stored.format == "round_robin":
            return pairing.round_robin(len(self.entrants), len(self.rounds))
        last_round = len(self.rounds) + 1 == self.planned_rounds
        field = [
            Contestant(seed, games, last_round=last_round)
            for seed, games in enumerate(self._ledger.after(self.current).games)
        ]
        if self.stored.format == "swiss":
            return (yield from dutch.pair_round(each for each in field if each.seed not in absent))
        if self.rounds:
            pairs = pairing.neighbours([each.winner for each in self.current])
        else:
            pairs = pairing.knockout(len(self.entrants))
        # Whoever has moved first less often does so now.
        return [tuple(sorted(pair, key=lambda seed: sum(field[seed].colours))) for pair in pairs]

    def _close_the_books(self, round: Sequence[StoredPairing]) -> None:
        """A past round is added up and encoded once, since a round robin may have 255."""
        self._ledger = self._ledger.after(round)
        self._past.append(Raw(encode(self._describe_round(round))))

    def _recount(self) -> None:
        self._ledger = Ledger(self.stored.format, len(self.entrants))
        self._past: list[Raw] = []
        self._next_pairs = None
        for round in self.rounds[:-1]:
            self._close_the_books(round)

    # Results

    def add_match(self, pairing: StoredPairing, match: int, winner: int | None) -> None:
        pairing.matches += ((match, winner),)
        self._judge(pairing)

    def forfeit(self, pairing: StoredPairing, seeds: Sequence[int]) -> None:
        pairing.decided, pairing.forfeited = True, tuple(seeds)
        pairing.winner = next((seed for seed in pairing.seeds if seed not in seeds), None)

    def rule(self, pairing: StoredPairing, winner: int | None) -> None:
        pairing.decided, pairing.ruled, pairing.winner, pairing.forfeited = True, True, winner, ()
        self._next_pairs = None

    def reset(self, pairing: StoredPairing) -> None:
        pairing.decided = pairing.ruled = pairing.walked_out = False
        pairing.matches, pairing.forfeited = (), ()
        pairing.winner = pairing.began = pairing.room = self._next_pairs = None

    def pairing_of(self, name: str, round: int | None = None) -> tuple[int, StoredPairing]:
        """An entrant's seed and their present pairing. `round`, from 1, must be the present one."""
        entrant = self.named(name)
        if round not in (None, len(self.rounds)):
            problem = "Only a pairing of the present round can be changed."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)
        seed = self.entrants.index(entrant)
        for each in self.current:
            if seed in each.seeds and len(each.seeds) == 2:
                return seed, each
        raise Refused(ErrorCode.NOT_ALLOWED, f"{entrant.name} has no rival in this round.")

    def matches(self) -> list[int]:
        return [match for round in self.rounds for each in round for match, _ in each.matches]

    def counts(self, match: int) -> bool:
        return match in self.matches()

    def pairing_with(self, match: int) -> tuple[int, StoredPairing]:
        """The pairing in which it counts, after the index of its round."""
        rounds = enumerate(self.rounds)
        return next(
            (n, each) for n, round in rounds for each in round if match in dict(each.matches)
        )

    def contenders(self) -> list[StoredEntrant]:
        """The players who are still in, and have not gone missing. House bots are left out."""
        entrants = self.entrants
        if self.stored.format == "knockout" and self.rounds:
            entrants = [
                entrants[seed]
                for pairing in self.current
                for seed in pairing.seeds
                if not pairing.decided or seed == pairing.winner
            ]
        return [each for each in entrants if not (each.level or each.left or each.missed)]

    def is_out(self, entrant: StoredEntrant) -> bool:
        """Whether they have left, or been knocked out."""
        if entrant.left or self.stored.format != "knockout" or not self.rounds:
            return entrant.left
        seed = self.entrants.index(entrant)
        own = next((each for each in self.current if seed in each.seeds), None)
        return own is None or (own.decided and own.winner != seed)

    def strike(self, number: int, pairing: StoredPairing, match: int) -> None:
        """In the current round it is played again. In an earlier one, the other matches decide."""
        self._judge_without(pairing, match, may_go_on=number == len(self.rounds) - 1)
        if not (pairing.decided or pairing.seated):
            pairing.room = None
        self._recount()

    def depends_on(self, pairing: StoredPairing, match: int) -> bool:
        """Whether the pairing would be open again, or go another way, without that match."""
        self._judge_without(trial := replace(pairing), match, may_go_on=True)
        return (trial.decided, trial.winner) != (pairing.decided, pairing.winner)

    def _judge_without(self, pairing: StoredPairing, match: int, *, may_go_on: bool) -> None:
        pairing.matches = tuple(played for played in pairing.matches if played[0] != match)
        if not (pairing.forfeited or pairing.ruled):
            self._judge(pairing, may_go_on=may_go_on)

    def _judge(self, pairing: StoredPairing, *, may_go_on: bool = True) -> None:
        wins = Counter(winner for _, winner in pairing.matches)
        leader, trailer = sorted(pairing.seeds, key=lambda seed: (-wins[seed], seed))
        lead, to_play = wins[leader] - wins[trailer], self.stored.best_of - len(pairing.matches)
        needs_a_winner = self.stored.format == "knockout"
        if needs_a_winner and not lead:
            to_play += MAX_TIE_BREAK_MATCHES
        pairing.decided = not may_go_on or to_play <= 0 or lead > to_play
        pairing.winner = leader if pairing.decided and (lead or needs_a_winner) else None

    # As others see it

    def standings(self) -> list[messages.Entrant]:
        started = bool(self.rounds)
        ledger = self._ledger if started else Ledger(self.stored.format, len(self.entrants))
        ledger = ledger.after(self.current)
        ranked = _ranked(ledger)
        return [
            messages.Entrant(
                name=self.entrants[seed].name,
                place=place,
                points=ledger.points[seed],
                seed=seed + 1,
                tie_breaks=merit[1:],
                level=self.entrants[seed].level,
                out=self.entrants[seed].left or bool(ledger.setbacks[seed]),
            )
            for (seed, merit), place in zip(ranked, places(m for _, m in ranked), strict=True)
        ]

    def encoded_rounds(self) -> list[Raw]:
        return [*self._past, Raw(encode(self._describe_round(self.current)))] if self.rounds else []

    def _describe_round(self, round: Sequence[StoredPairing]) -> list[messages.Pairing]:
        return [self.describe_pairing(each) for each in round if each.seeds]

    def describe_pairing(self, pairing: StoredPairing) -> messages.Pairing:
        winners, entrants = [winner for _, winner in pairing.matches], self.entrants
        return messages.Pairing(
            players=[entrants[seed].name for seed in pairing.seeds],
            room=pairing.room,
            winner=None if pairing.winner is None else entrants[pairing.winner].name,
            decided=pairing.decided,
            wins=[winners.count(seed) for seed in pairing.seeds],
            draws=winners.count(None),
            forfeited=tuple(entrants[seed].name for seed in pairing.forfeited),
            ruled=pairing.ruled,
        )


def _ranked(ledger: Ledger) -> list[tuple[int, tuple[int, ...]]]:
    """Each seed with its merit, best first."""
    merits = enumerate(ledger.merits())
    return sorted(merits, key=lambda each: (each[1], ledger.points[each[0]]), reverse=True)
