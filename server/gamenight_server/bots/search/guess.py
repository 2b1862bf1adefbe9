"""The one state that a search is given, and the guard that keeps the match's seed out of it."""

import pickle
from io import BytesIO
from typing import Any

from gamenight_protocol.fairness import Seed
from gamenight_protocol.terms import Seat
from gamenight_server.games.rules import AnyRules, defines


class Unsearchable(Exception):
    """No state can be handed to a search. The text tells the game's author why."""


def can_be_searched(rules: AnyRules) -> bool:
    """The search has no clock, so it would take a pause between two phases for the end."""
    return (rules.spec.hides_nothing or defines(rules, "redeal")) and not defines(rules, "deadline")


def is_exact(rules: AnyRules) -> bool:
    """Whether a guess is the true state. A `redeal` outweighs a claim to hide nothing."""
    return rules.spec.hides_nothing and not defines(rules, "redeal")


def guess_for(rules: AnyRules, state: Any, seat: Seat, match_seed: Seed, turn: int) -> Any:
    """A state that looks the same from the seat. The search deals all its others from this one."""
    if is_exact(rules):
        refuse_a_seed(state, match_seed)
        return state
    # The bot's luck must not lead to this seed, or a shuffle of the true deck could be undone.
    guess = rules.redeal(state, seat, match_seed.derive("guess", seat, turn))
    if guess is None:
        raise Unsearchable("`redeal` gave None, so there is no state for a bot to search.")
    kept = _seeds_in(guess, match_seed)
    if kept and not kept.isdisjoint(_seeds_in(state, match_seed)):
        raise Unsearchable(
            "`redeal` left the match's seed in the state, from which a bot would foresee every "
            "draw. Replace it with the seed that `redeal` is given."
        )
    return guess


def refuse_a_seed(state: Any, match_seed: Seed) -> None:
    if _seeds_in(state, match_seed):
        raise Unsearchable(
            "The spec says `hides_nothing`, but the state holds a seed, from which a bot would "
            "foresee every draw. Remove the flag, and write a `redeal` that replaces the seed."
        )


def _seeds_in(state: Any, match_seed: Seed) -> set[Seed]:
    """Pickling visits just what a bot's process would receive, however it is wrapped."""
    packed = BytesIO()
    finder = _SeedFinder(packed)
    try:
        finder.dump(state)
    except Exception as error:
        raise Unsearchable(
            f"The state cannot be sent to a bot's process: {error}. Build it from plain values, "
            "and from classes that are defined at the top of the file."
        ) from error
    return finder.seeds | ({match_seed} if match_seed.key in packed.getvalue() else set())


class _SeedFinder(pickle.Pickler):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.seeds: set[Seed] = set()

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Seed):
            self.seeds.add(value)
        return NotImplemented
