"""The search for a limit, against servers that are only a curve."""

from itertools import count
from random import Random

import pytest

from gamenight_tools.load.limit_search import MAX_STEPS
from tests.support.load_runs import queueing, run_of, searched


def except_step(number, instead, serve):
    numbers = count(1)
    return lambda rate: instead(rate) if next(numbers) == number else serve(rate)


@pytest.mark.parametrize("capacity", [30, 1000, 14_000, 300_000])
@pytest.mark.parametrize("first", [None, 0.001, 5000, 1e9])
def test_it_ends_within_five_per_cent_of_the_limit_from_any_start(capacity, first):
    report = searched(queueing(capacity), rate=first)
    assert 0.9 * capacity / 1.06 <= report.limit.moves_per_second <= 0.9 * capacity * 1.001
    assert (report.exit_code, report.limit.bound_by) == (0, "server")
    assert len(report.limit.steps) < MAX_STEPS


def test_the_report_has_the_figures_at_the_limit_and_one_sentence():
    report = searched(queueing(10_000), rate=8800)
    assert report.limit.steps[0].rate == report.workload["rate"] == 8800
    assert report.moves_per_second == report.limit.moves_per_second == 8800
    assert report.findings == [
        "This server holds 8,800 moves a second from 100 clients (connect4) with p99 within 20 ms "
        "and no errors; at 9,180 a second p99 was 24.4 ms."
    ]


@pytest.mark.parametrize("number", range(1, 12))
@pytest.mark.parametrize(
    "fluke",
    [lambda rate: run_of(rate, p99=900), lambda rate: run_of(rate / 2, missed=rate / 2), run_of],
    ids=["hiccup", "freeze", "luck"],
)
def test_no_single_step_decides_it(number, fluke):
    report = searched(except_step(number, fluke, queueing(10_000)))
    assert 9000 / 1.06 <= report.limit.moves_per_second <= 9010


def test_a_busy_spell_that_spoils_two_steps_is_seen_through():
    numbers, serve = count(1), queueing(10_000)
    report = searched(
        lambda r: run_of(r, p99=900) if next(numbers) in (2, 3) else serve(r), rate=1500
    )
    assert [step.held for step in report.limit.steps[:3]] == [True, False, False]
    assert report.limit.steps[1].rate < 9000
    assert report.limit.moves_per_second > report.limit.steps[1].rate


@pytest.mark.parametrize("seed", range(10))
def test_a_server_that_is_all_noise_cannot_keep_it_going(seed):
    chance = Random(seed)
    report = searched(lambda rate: run_of(rate, p99=chance.choice([2, 200])))
    assert len(report.limit.steps) <= MAX_STEPS


def test_without_a_rate_that_fails_there_is_no_limit_to_tell():
    report = searched(run_of)
    assert (report.exit_code, report.limit.bound_by) == (1, None)
    assert report.findings[0].startswith("No limit was found")


@pytest.mark.parametrize(("lag", "exit_code", "side"), [(0.1, 3, "server"), (25, 5, "generator")])
def test_when_no_rate_holds_there_is_no_figure(lag, exit_code, side):
    report = searched(lambda rate: run_of(rate, p99=30, lag=lag))
    assert (report.limit.moves_per_second, report.limit.bound_by) == (None, side)
    assert report.exit_code == exit_code
    assert "No rate held with p99 within 20 ms and no errors: even at 1 a" in report.findings[0]


def test_a_generator_that_gives_out_first_owns_up():
    report = searched(queueing(5000, side="busy"))
    assert (report.exit_code, report.limit.bound_by) == (0, "generator")
    assert "holds at least 4," in report.findings[0]
    assert "the generator gave out first: give it more --workers" in report.findings[0]


@pytest.mark.parametrize(
    ("busy", "server_busy", "side"),
    [(0.75, 0.1, "generator"), (0.75, 0.8, "server"), (0.88, 1, "server"), (0.98, 1, "generator")],
)
def test_the_busier_side_gave_out_and_in_doubt_the_generator(busy, server_busy, side):
    report = searched(lambda rate: run_of(rate, p99=rate / 100, busy=busy, server_busy=server_busy))
    assert report.limit.bound_by == side


def test_a_generator_that_is_kept_waiting_is_not_taken_for_a_slow_server():
    report = searched(lambda rate: run_of(rate, p99=rate / 100, lag=rate / 150))
    assert report.limit.bound_by == "generator"
    assert "it ran late" in report.findings[0]


@pytest.mark.parametrize(
    ("tables", "server_busy", "side"),
    [
        (1, 0.3, "generator"),
        (1, None, "generator"),
        (50, 0.3, "generator"),
        (1, 0.95, "server"),
        (50, None, "server"),
    ],
)
def test_tables_that_can_move_no_faster_are_not_the_servers_limit(tables, server_busy, side):
    def serve(rate):
        return run_of(min(rate, 1000), p50=0.3, missed=max(rate - 1000, 0), server_busy=server_busy)

    report = searched(serve, tables)
    assert report.limit.bound_by == side
    assert ("add --clients" in report.findings[0]) == (side == "generator")


def test_errors_end_a_rate_however_quick_it_is_unless_they_are_allowed():
    def serve(rate):
        run = queueing(10_000)(rate)
        if rate > 2000:
            run.stats.error("refused:rate_limited", "Wait a moment.")
        return run

    report = searched(serve)
    assert 1900 <= report.limit.moves_per_second <= 2000
    assert "there were errors (1, such as refused:rate_limited)" in report.findings[0]
    assert searched(serve, max_errors=1).limit.moves_per_second > 8000


@pytest.mark.parametrize(
    ("error", "counts", "exit_code"),
    [
        ("check:move_lost", {}, 1),
        ("strategy", {}, 1),
        ("connect:busy", {"seated": -40}, 1),
        ("connection_ended", {"offline": 100}, 4),
    ],
)
def test_a_fault_that_no_lower_rate_would_mend_ends_the_search(error, counts, exit_code):
    broken = run_of(500, error=error)
    broken.stats.counts.update(counts)
    report = searched(except_step(2, lambda rate: broken, run_of))
    assert (report.exit_code, report.errors_by_cause) == (exit_code, {error: 1})
    assert (len(report.limit.steps), report.limit.bound_by) == (1, None)
    assert report.findings[-1] == (
        "The search was stopped at 333 moves a second, before it found the limit, "
        "when 100 moves a second had held."
    )


def test_ctrl_c_keeps_what_was_known_and_not_the_step_that_it_cut_short():
    cut = run_of(7)
    cut.interrupted = True
    report = searched(except_step(2, lambda rate: cut, run_of))
    assert (report.exit_code, report.moves_per_second, len(report.limit.steps)) == (130, 100, 1)
