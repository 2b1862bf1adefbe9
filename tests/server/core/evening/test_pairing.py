from collections import Counter
from itertools import combinations

import pytest

from gamenight_server.core.evening import pairing


def test_a_bracket_keeps_the_highest_seeds_apart_and_gives_them_the_byes():
    assert pairing.knockout(8) == [(0, 7), (3, 4), (1, 6), (2, 5)]
    assert pairing.knockout(5) == [(0,), (3, 4), (1,), (2,)]
    assert pairing.knockout(2) == [(0, 1)]


@pytest.mark.parametrize("entrants", [2, 3, 4, 7, 8, 33, 256])
def test_in_a_round_robin_all_meet_once_and_move_first_half_of_the_time(entrants):
    rounds = [pairing.round_robin(entrants, n) for n in range(pairing.round_robin_rounds(entrants))]
    assert all(sorted(sum(round, ())) == list(range(entrants)) for round in rounds)
    pairs = [pair for round in rounds for pair in round if len(pair) == 2]
    assert sorted(tuple(sorted(pair)) for pair in pairs) == list(combinations(range(entrants), 2))
    firsts = Counter(first for first, _ in pairs)
    assert all(abs(2 * firsts[seed] - (entrants - 1)) <= 1 for seed in range(entrants))
