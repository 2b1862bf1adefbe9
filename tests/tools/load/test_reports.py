import re
from html.parser import HTMLParser

import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_tools.load.coordinator import Interval, Run
from gamenight_tools.load.report import TimelineEntry, make_report
from gamenight_tools.load.reports import charts
from gamenight_tools.load.reports.files import ReportFiles
from gamenight_tools.load.reports.page import as_html
from gamenight_tools.load.reports.terminal import BLOCKS, CHART_ROWS, chart, summary
from gamenight_tools.load.server_metrics import ServerFigures
from gamenight_tools.load.stats import Percentiles
from tests.support.load_runs import queueing, run_of, searched, workload

MARKUP = '"><script>alert(1)</script>{{7*7}}'


class Page(HTMLParser):
    def __init__(self, report, **asked):
        super().__init__()
        self.tags, self.text = [], ""
        self.source = as_html(workload(**asked), report)
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def report_of(run, **asked):
    return make_report(workload(**asked), "here", run)


def test_a_run_without_moves_shows_no_latency():
    assert "move latency" in summary(workload(), report_of(run_of(10)), unicode=False)
    assert "move latency" not in summary(workload(), report_of(run_of(0)), unicode=False)


@pytest.mark.parametrize("moments", [2, 59, 61, 120])
def test_the_chart_loses_no_spike(moments):
    for spike in (0, moments // 2, moments - 1):
        timeline = [
            TimelineEntry(i, 1, Percentiles(p99=900 if i == spike else 1)) for i in range(moments)
        ]
        rows = chart(timeline, moments, BLOCKS)[1:-1]
        assert rows[0].lstrip().startswith("900 ms")
        assert sum("█" in row for row in rows) == CHART_ROWS


def test_both_reports_tell_the_servers_figures_or_why_there_are_none():
    unread = run_of(10, server_busy=None)
    unread.server_note = "A proxy."
    for run, told in (
        (run_of(10), "1.0 on Python 3.14.0, 70 µs of CPU a move"),
        (unread, "A proxy."),
    ):
        assert told in summary(workload(), report_of(run), unicode=True)
        assert told in Page(report_of(run)).text


def test_the_page_has_four_charts_and_fetches_nothing():
    page = Page(report_of(run_of(500, error="withdrawn")))
    assert len(page.all("figure")) == 4
    assert not any({"src", "href"} & attributes.keys() for _, attributes in page.tags)
    assert not re.search(r"url\(|@import|://", page.source)


def test_what_users_and_servers_wrote_stays_text():
    run = run_of(500)
    run.stats.moves[MARKUP] = 1
    run.stats.error(MARKUP, MARKUP)
    run.server, run.server_note = ServerFigures(MARKUP, MARKUP), MARKUP
    page = Page(make_report(workload(options=[MARKUP]), MARKUP, run))
    assert not page.all("script")
    assert page.text.count(MARKUP) == 9


def test_the_charts_put_each_figure_where_it_belongs():
    run = run_of(400, p50=1.5, p99=30)
    run.intervals[5] = Interval()
    intervals = charts.intervals_of(report_of(run))
    moves = charts.throughput(intervals, 500)
    assert [moves.y.share(rate) for _, rate in moves.bars] == [0.8] * 5 + [0] + [0.8] * 4
    latency = charts.percentiles(intervals, 20)
    assert (latency.y.ticks, latency.level.value) == ([1, 10, 100], 20)
    before, after = latency.path(latency.lines[1]).split("M")[1:]  # the outage is a gap
    assert before.startswith("5.00,26.")
    assert after.startswith("65.00,26.")


def test_a_search_is_drawn_step_by_step():
    report = searched(queueing(10_000))
    steps, dots = report.limit.steps, Page(report, max_p99_ms=20).all("circle")
    assert ["hollow" in dot["class"] for dot in dots] == [not step.held for step in steps] * 2
    assert summary(workload(), report, unicode=True).splitlines()[-1] == report.findings[0]


def test_a_run_that_never_began_has_a_page_that_says_why():
    page = Page(make_report(workload(), None, Run(), GamenightError("Nothing answered.")))
    assert "Nothing answered." in page.text
    assert not page.all("figure")


@pytest.mark.parametrize(
    ("html", "why"),
    [(".", "Cannot write"), ("old.json/a.html", "Cannot write"), ("old.json", "a file each")],
)
def test_a_path_that_will_not_do_is_refused_and_spoils_no_other(tmp_path, html, why):
    (tmp_path / "old.json").write_text("old")
    with pytest.raises(GamenightError, match=why):
        ReportFiles(json=tmp_path / "old.json", html=tmp_path / html).check()
    assert (tmp_path / "old.json").read_text() == "old"
