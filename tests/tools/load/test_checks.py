import pytest

from gamenight_client.connection.events import Pledged
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result
from gamenight_tools.load.clients.checks import Results, SeatCheck
from gamenight_tools.load.stats import Stats

SECRET, ENTROPY = b"s" * 32, b"e" * 32


def state(turn, match=1, result=None):
    return State(match, ["Ann"], 0, {}, [0], turn, [], None, result)


def result(secret=SECRET, entropy=ENTROPY, score=1):
    return Result(["win"], [score], secret, [entropy])


@pytest.fixture
def stats():
    return Stats()


@pytest.fixture
def seat(stats):
    seat = SeatCheck(stats.error)
    seat.pledge = Pledged(commitment_to(SECRET), ENTROPY)
    seat.see(state(0), False)
    return seat


def test_an_honest_match_passes_even_with_states_sent_again(seat, stats):
    shown = [seat.see(state(0), True), seat.see(state(1), True), seat.see(state(1), False)]
    seat.see(state(1, result=result()), False)
    seat.see(state(1, result=result()), False)
    seat.see(state(0, match=2), False)
    assert shown == [False, True, False]
    assert not stats.errors


@pytest.mark.parametrize(
    ("states", "cause"),
    [
        ([state(2)], "move_doubled"),
        ([state(1), state(2)], "move_doubled"),
        ([state(1), state(0)], "move_lost"),
        ([state(1), state(0, match=2)], "no_result"),
        ([state(1, result=result(secret=b"x" * 32))], "commitment"),
        ([state(1, result=result(entropy=bytes(32)))], "entropy"),
    ],
)
def test_each_way_of_mishandling_a_move_is_named(seat, stats, states, cause):
    moving = True
    for each in states:
        moving &= not seat.see(each, moving)
    assert stats.errors == {f"check:{cause}": 1}


def test_a_result_counts_once_and_must_be_the_same_for_all(stats):
    results = Results("connect4", stats.error)
    assert [results.add(1, result()), results.add(1, result())] == [True, False]
    assert not stats.errors
    results.add(1, result(score=2))
    assert stats.errors == {"check:results_differ": 1}
