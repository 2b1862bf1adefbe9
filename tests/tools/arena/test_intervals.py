from random import Random
from statistics import fmean

import pytest

from gamenight_tools.arena.intervals import differ, interval


@pytest.mark.parametrize(
    ("shares", "weights"),
    [((0, 1), (1, 1)), ((0, 0.5, 1), (1, 8, 1)), ((0.25, 0.5, 0.75, 1), (1, 2, 3, 6))],
)
def test_intervals_hold_the_true_score_about_95_times_in_100(shares, weights):
    random, truth = Random(1), fmean(shares, weights)
    samples = [random.choices(shares, weights, k=60) for _ in range(1000)]
    intervals = [interval(sample, fmean(sample)) for sample in samples]
    assert 0.93 <= fmean(low <= truth <= high for low, high in intervals) <= 0.975
    assert 0.025 <= fmean(differ([each - truth for each in sample]) for sample in samples) <= 0.07


def test_a_clean_sweep_of_a_few_deals_is_no_certainty():
    # Wilson's lower bound for n out of n is n / (n + t²), and t is 2.262 for nine degrees.
    assert interval([1] * 10, 1) == pytest.approx((10 / (10 + 2.262**2), 1), abs=0.001)
    assert interval([1], 1) == (0, 1)
    assert not differ([1])


def test_deals_that_all_came_out_level_still_leave_room():
    low, high = interval([0.5] * 20, 0.5)
    assert (low, high) == pytest.approx((0.447, 0.553), abs=0.001)
    assert not differ([0] * 20)
