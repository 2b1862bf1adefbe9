"""`gamenight report`"""

import json
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_protocol.errors import GamenightError
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.report import make_report
from gamenight_tools.load.reports.saved import read_report
from tests.support.load_runs import queueing, run_of, searched, workload

RELEASES = sorted((Path(__file__).parents[2] / "releases").glob("*/load-report.json"))


def saved(rate=1000, p99=10, error=None, **asked):
    report = make_report(workload(**asked), "here", run_of(rate, error=error))
    document = msgspec.to_builtins(report)
    document["latency_ms"]["p99"] = p99
    return document


def never_began():
    return make_report(workload(), None, Run(), GamenightError("Nothing answered."))


@pytest.fixture
def compare(tmp_path):
    def compare(a, b, *flags):
        files = [tmp_path / "a.json", tmp_path / "b.json"]
        for file, report in zip(files, (a, b), strict=True):
            file.write_bytes(msgspec.json.encode(report))
        result = CliRunner().invoke(
            app, ["report", *map(str, files), *flags], catch_exceptions=False
        )
        return result.exit_code, " ".join(result.output.split())

    return compare


def test_it_shows_each_change_and_judges_only_when_asked(compare):
    code, printed = compare(saved(1000, 10), saved(1200, 15))
    assert code == 0
    assert "moves a second 1,000 1,200 +20.0% better" in printed
    assert "latency p99, ms 10 15 +50.0% worse" in printed
    assert "Warning" not in printed


@pytest.mark.parametrize(
    ("rate", "p99", "percent", "code"),
    [
        (1000, 10, 0, 0),
        (5000, 1, 0, 0),
        (901, 10.9, 10, 0),
        (1000, 11, 10, 3),
        (900, 10, 10, 3),
        (5000, 12, 10, 3),
        (0, None, 500, 3),
        (1000, None, 10, 1),
    ],
)
def test_b_fails_when_its_p99_or_its_throughput_is_that_much_worse(
    compare, rate, p99, percent, code
):
    assert compare(saved(), saved(rate, p99), f"--max-slowdown={percent}")[0] == code


@pytest.mark.parametrize(
    ("unsound", "why"),
    [(saved(error="check:move_lost"), "move_lost"), (never_began(), "Nothing answered")],
)
def test_a_run_that_failed_is_named_and_never_passes(compare, unsound, why):
    for letter, pair in ("A", (unsound, saved())), ("B", (saved(), unsound)):
        assert compare(*pair)[0] == 0
        code, printed = compare(*pair, "--max-slowdown=10")
        assert code == 1
        assert f"Warning: {letter} ended as failed" in printed
        assert why in printed


def test_it_warns_of_what_changes_the_load_and_of_nothing_else(compare):
    same = saved(options=["b=2", "a=1"], game=" Connect4", max_errors=5)
    same["generator"]["machine"]["memory_bytes"] += 4096
    assert "Warning" not in compare(saved(options=["a=1", "b=2"]), same)[1]
    other = saved(churn=2.5)
    other["generator"]["machine"]["cores"] = 999
    printed = compare(saved(), other)[1]
    assert "The workloads differ: churn is not set in A and 2.5 in B." in printed
    assert "machines differ: cores is" in printed


def test_two_searches_are_judged_by_their_limits(compare):
    strong, weak = searched(queueing(10_000)), searched(queueing(7000), rate=500)
    assert compare(weak, strong, "--max-slowdown=0")[0] == 0
    code, printed = compare(strong, weak, "--max-slowdown=20")
    assert (code, "B's limit is" in printed, "Warning" in printed) == (3, True, False)
    assert compare(strong, searched(lambda rate: run_of(rate, p99=99)), "--max-slowdown=20")[0] == 3
    unfinished = msgspec.to_builtins(weak) | {"status": "interrupted"}
    assert compare(strong, unfinished, "--max-slowdown=20")[0] == 1
    assert "max_p99_ms is 20 in A" in compare(strong, searched(queueing(7000), max_p99_ms=9))[1]
    assert "only A is a search" in compare(strong, saved())[1]


@pytest.mark.parametrize(
    ("a_gave_out", "b_gave_out", "b_capacity", "code"),
    [
        ("server_busy", "busy", 5000, 1),
        ("server_busy", "busy", 20_000, 0),
        ("busy", "server_busy", 5000, 3),
        ("busy", "server_busy", 20_000, 1),
        ("busy", "busy", 10_000, 1),
    ],
)
def test_a_limit_that_the_generator_set_counts_only_as_a_lower_bound(
    compare, a_gave_out, b_gave_out, b_capacity, code
):
    a = searched(queueing(10_000, side=a_gave_out))
    b = searched(queueing(b_capacity, side=b_gave_out))
    assert compare(a, b, "--max-slowdown=20")[0] == code


def test_errors_and_another_server_are_pointed_out(compare):
    there = saved(error="connection_dropped", max_errors=0) | {"address": "wss://there/games"}
    printed = compare(saved() | {"address": "here:1"}, there)[1]
    assert "errors 0 1 worse" in printed
    assert "Warning: B had errors (1)" in printed
    assert "A was run against here and B against there" in printed
    assert "Warning" not in compare(saved(), saved() | {"address": "here:2"})[1]


@pytest.mark.parametrize("report", RELEASES, ids=lambda path: path.parent.name)
def test_it_reads_the_reports_of_every_release(compare, report):
    old = json.loads(report.read_bytes())
    today = saved(1000, 2 * old["latency_ms"]["p99"]) | {"address": old["address"]}
    today["workload"] |= old["workload"]
    today["generator"] = old["generator"]
    code, printed = compare(old, today, "--max-slowdown=50")
    assert (code, "B's p99 is 100.0% worse" in printed) == (3, True)
    assert "differ" not in printed


@pytest.mark.parametrize(
    ("p99", "server", "code"),
    [
        (2.15, {}, 0),
        (3.5, {}, 3),
        (1.67, {"cpu_us_per_move": 90}, 0),
        (1.67, {"cpu_us_per_move": 700}, 3),
        (1.67, {"bots_busy": 0.6}, 3),
    ],
)
def test_a_nearly_idle_server_fails_for_a_real_cost_and_not_for_noise(compare, p99, server, code):
    after = saved(200, p99)
    after["server"] |= server
    assert compare(saved(200, 1.67), after, "--max-slowdown=20")[0] == code


def test_a_reports_text_cannot_control_the_terminal(compare):
    wild = "\x1b[2J\x07"
    report = saved(game=wild) | {
        "status": "failed",
        "findings": [wild],
        "server": {"version": wild},
    }
    report["workload"][wild] = wild
    assert compare(saved(), report)[1].isprintable()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_may_have_been_saved_on_windows(tmp_path, encoding):
    (tmp_path / "a").write_text(json.dumps(saved(), indent=2), encoding, newline="\r\n")
    assert read_report(tmp_path / "a").latency_ms.p99 == 10


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (None, "Cannot read"),
        (b"\n", "empty"),
        (b"<!doctype html>", "a page"),
        (b'{"format": 1,\n"sta', "cut short at line 2"),
        (b"\x89PNG\r\n", "not text"),
        (b'{"ranking": []}', "another kind"),
        (b"[" * 500_000, "nests too deeply"),
        (saved() | {"format": 2}, "Upgrade gamenight"),
        (saved() | {"format": "1"}, "Expected `int`"),
        (saved() | {"status": "fine"}, "status 'fine'"),
        (saved(p99="fast"), "latency_ms.p99"),
        (saved(p99=float("nan")), "latency_ms.p99"),
        (saved(p99=-1), "latency_ms.p99"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_report_is_refused_with_the_cause(tmp_path, content, why):
    file = tmp_path / "odd.json"
    if content is not None:
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(GamenightError, match=why) as refusal:
        read_report(file)
    assert "odd.json" in str(refusal.value)
