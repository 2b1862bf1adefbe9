"""Swiss pairing, with py4swiss as the referee. `SWISS_SEEDS=1000 pytest -s` tries more."""

import os
from collections import Counter
from itertools import combinations
from random import Random

import pytest

from gamenight_server.core.evening.ranking import Game, Ledger
from gamenight_server.core.evening.swiss.contestant import Contestant
from gamenight_server.core.evening.swiss.dutch import pair_round
from gamenight_server.core.evening.swiss.matching import heaviest_matching
from gamenight_server.core.world.journal import StoredPairing

SEEDS = int(os.environ.get("SWISS_SEEDS", "25"))


def finish(work):
    try:
        while True:
            next(work)
    except StopIteration as stop:
        return stop.value


def heaviest(vertices, weigh):
    if not vertices:
        return 0
    first, *others = vertices
    return max(
        weigh(first, mate) + heaviest([each for each in others if each != mate], weigh)
        for mate in others
    )


def test_a_matching_is_as_heavy_as_the_best_of_all():
    luck = Random(1)
    for _ in range(300):
        size, most = luck.choice([2, 6, 8, 10]), luck.choice([2, 10, 10**30])
        weights = [[0] * size for _ in range(size)]
        for one, other in combinations(range(size), 2):
            weights[one][other] = weights[other][one] = luck.randrange(most)
        edges = finish(heaviest_matching(weights))
        assert sorted(sum(edges, ())) == list(range(size))
        best = heaviest(range(size), lambda one, other, weights=weights: weights[one][other])
        assert sum(weights[one][other] for one, other in edges) == best


def test_where_the_rules_allow_no_round_as_few_as_can_be_meet_again():
    luck, forced = Random(1), 0
    for _ in range(200):
        size = luck.choice([2, 4, 6, 8])
        met = {pair for pair in combinations(range(size), 2) if luck.random() < 0.65}
        games = [[] for _ in range(size)]
        for pair in met:
            for seed, rival in (pair, pair[::-1]):
                games[seed].append(Game(rival, luck.randrange(3), True, luck.random() < 0.5))
        pairs = finish(pair_round(map(Contestant, range(size), games)))
        assert sorted(sum(pairs, ())) == list(range(size))
        repeats = sum(tuple(sorted(pair)) in met for pair in pairs)
        assert repeats == -heaviest(range(size), lambda *pair, met=met: -(pair in met))
        forced += repeats > 0
    assert forced > 20


def test_when_all_have_had_a_bye_the_lowest_of_those_with_fewest_has_another():
    bye = Game(points=2)
    games = [[bye, Game(9, 2, True)], [bye, Game(9, 0, True)], [bye, bye]]
    assert finish(pair_round(map(Contestant, range(3), games)))[-1] == (1,)


def played(pair, luck):
    if len(pair) == 1:
        return StoredPairing(pair, decided=True, winner=pair[0])
    winner = luck.choice([*pair, min(pair), None])
    if luck.random() < 0.06:
        absent = tuple(seed for seed in pair if seed != winner)
        return StoredPairing(pair, forfeited=absent, decided=True, winner=winner)
    return StoredPairing(pair, matches=((1, winner),), decided=True, winner=winner, began=pair[0])


def referees_round(ledger, absent, rounds):
    """None if the rules allow no round."""
    from py4swiss.engines import DutchEngine
    from py4swiss.engines.common import PairingError
    from py4swiss.trf.parsed_trf import ParsedTrf
    from py4swiss.trf.results import RoundResult
    from py4swiss.trf.sections import PlayerSection, XSection

    def result(game):
        if game.rival is None:
            return RoundResult(id=0, color="-", result="U" if game.points else "Z")
        token = "0=1"[game.points] if game.played else "- +"[game.points]
        return RoundResult(id=game.rival + 1, color="w" if game.began else "b", result=token)

    players = [
        PlayerSection(
            code="001",
            starting_number=seed + 1,
            rank=seed + 1,
            points_times_ten=5 * ledger.points[seed],
            results=[result(game) for game in games],
        )
        for seed, games in enumerate(ledger.games)
    ]
    terms = XSection(number_of_rounds=rounds, zeroed_ids={seed + 1 for seed in absent})
    try:
        pairs = DutchEngine.generate_pairings(ParsedTrf(player_sections=players, x_section=terms))
    except PairingError:
        return None
    return [tuple(number - 1 for number in (each.white, each.black) if number) for each in pairs]


def test_rounds_are_paired_as_py4swiss_pairs_them():
    """The same pairs, colours and order of tables, with draws, forfeits and absences."""
    pytest.importorskip("py4swiss")
    tally, differing = Counter(), []
    for seed in range(SEEDS):
        luck = Random(seed)
        size = luck.choice([luck.randint(4, 12), luck.randint(4, 12), luck.randint(13, 40)])
        rounds, ledger = luck.randint(3, min(size - 1, 9)), Ledger("swiss", size)
        for number in range(1, rounds + 1):
            absent = {each for each in range(2, size) if luck.random() < 0.04}
            present = [
                Contestant(each, games, last_round=number == rounds)
                for each, games in enumerate(ledger.games)
                if each not in absent
            ]
            pairs = finish(pair_round(present))
            expected = referees_round(ledger, absent, rounds)
            if expected is None:
                tally["left to the arbiter"] += 1
            elif pairs == expected:
                tally["the same"] += 1
            else:
                differing.append((seed, number))
            ledger = ledger.after([played(pair, luck) for pair in pairs])
    print(tally, f"{len(differing)} differ")
    assert differing == []
