from collections import Counter
from itertools import combinations
from random import Random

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


def test_a_swiss_pairs_the_top_half_of_equals_with_the_bottom_half():
    strangers = [set()] * 7
    pairs = pairing.swiss(range(7), [2, 2, 2, 2, 0, 0, 0], strangers, byes=[0] * 6 + [1])
    assert pairs == [(0, 2), (1, 3), (4, 6), (5,)]


def fewest_repeats(field, met):
    if not field:
        return 0
    first, *others = field
    return min(
        (rival in met[first]) + fewest_repeats([each for each in others if each != rival], met)
        for rival in others
    )


def test_a_swiss_repeats_and_gives_byes_as_trying_every_pairing_would():
    luck, forced = Random(1), 0
    for _ in range(600):
        size, crowding = luck.randint(2, 10), luck.uniform(0.4, 0.85)
        met = [set() for _ in range(size)]
        for one, other in combinations(range(size), 2):
            if luck.random() < crowding:
                met[one].add(other)
                met[other].add(one)
        ranked, byes = luck.sample(range(size), size), luck.choices([0, 0, 1], k=size)
        points = [(size - ranked.index(seed)) // 3 for seed in range(size)]
        pairs = pairing.swiss(ranked, points, met, byes)
        assert sorted(sum(pairs, ())) == list(range(size))
        repeats = sum(pair[1] in met[pair[0]] for pair in pairs if len(pair) == 2)
        forced += repeats > 0
        if size % 2 == 0:
            assert repeats == fewest_repeats(ranked, met)
            continue
        best = min(
            (fewest_repeats([*{*ranked} - {seed}], met), byes[seed], -ranked.index(seed), seed)
            for seed in ranked
        )
        assert (repeats, pairs[-1]) == (best[0], (best[-1],))
    assert 50 < forced < 550
