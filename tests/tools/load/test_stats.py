import pickle

import pytest

from gamenight_tools.load.stats import Percentiles, Stats, Timings


def test_percentiles_are_those_of_all_workers_samples_together():
    quick, slow, total = Stats(), Stats(), Stats()
    quick.latency.record(0.001, count=980)
    slow.latency.record(0.5, count=20)
    for worker in (quick, slow):
        worker.error("refused:internal", "Oops.")
        total.add(pickle.loads(pickle.dumps(worker)))
    found = total.latency.percentiles()
    assert found.samples == 1000
    assert (found.p50, found.p95, found.p99, found.max) == pytest.approx((1, 1, 500, 500), rel=0.01)
    assert total.errors == {"refused:internal": 2}


def test_any_duration_comes_out_within_one_percent():
    for seconds in (0.0001 * 1.013**step for step in range(1000)):
        timings = Timings()
        timings.record(seconds)
        assert timings.percentiles().p50 == pytest.approx(1000 * seconds, rel=0.01, abs=0.0015)


def test_no_samples_give_no_figures():
    assert Timings().percentiles() == Percentiles(0, None, None, None, None)


def test_a_backlog_counts_every_move_with_its_own_wait():
    timings = Timings()
    assert timings.record_backlog(1.0, 1 / 2**20) == 2**20 + 1
    found = timings.percentiles()
    assert found.samples == 2**20 + 1
    assert (found.p50, found.max) == pytest.approx((500, 1000), rel=0.03)


def test_among_few_samples_the_p99_is_the_worst_however_long_that_is():
    timings = Timings()
    for seconds in (0.001, 0.002, 0.003, 10**6):
        timings.record(seconds)
    found = timings.percentiles()
    assert (found.p50, found.p99, found.max) == pytest.approx((2, 10**9, 10**9), rel=0.01)
