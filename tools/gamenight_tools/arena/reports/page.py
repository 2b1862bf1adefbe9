"""The report as one HTML file, which fetches nothing."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from hashlib import sha256
from importlib.resources import files
from math import ceil, floor
from typing import Final, NamedTuple

from jinja2 import Template
from rich.pretty import pretty_repr

from gamenight_protocol.text import printable
from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.ranking import Ranking, Standing
from gamenight_tools.arena.reports import wording
from gamenight_tools.arena.reports.lost_match import COLUMNS, positions_of
from gamenight_tools.reporting.pages import Axis, logarithmic_axis, report_template

SHORTEST_SECONDS: Final = 1e-6


class Times(NamedTuple):
    median: float
    longest: float


def as_html(ranking: Ranking) -> str:
    contest, standings = ranking.contest, ranking.standings
    times = {standing: _times(standing) for standing in standings if standing.seconds}
    return page_template("report.html", contest).render(
        ranking=ranking,
        standings=standings,
        caveats=[*wording.not_held(contest), *wording.caveats(ranking)],
        scores=_score_axis(standings),
        times=times,
        clock=_time_axis(contest.move_seconds, list(times.values())),
    )


def page_template(name: str, contest: Contest) -> Template:
    filters: dict[str, Callable[..., object]] = {
        "printable": printable,
        "percent": wording.percent,
        "matches": wording.matches,
        "names": wording.names,
        "forfeits": wording.forfeits,
        "duration": _duration,
        "python": lambda value: pretty_repr(value, max_width=COLUMNS, indent_size=2),
        "positions": lambda loss: positions_of(loss, contest),
    }
    script = (files(__package__) / "templates" / "report.js").read_text("utf-8")
    template = report_template(__package__, filters, name)
    template.globals.update(
        contest=contest,
        title=wording.title(contest),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return template


def _score_axis(standings: Sequence[Standing]) -> Axis:
    """The axis spans only the range of the scores, so that the differences show."""
    shown = [each for each in standings if each.score and not each.retired]
    low = min((each.low for each in shown), default=0)
    high = max((each.high for each in shown), default=1)
    step = next(step for step in (0.02, 0.05, 0.1, 0.2) if high - low <= 5 * step)
    return Axis([round(tick * step, 2) for tick in range(floor(low / step), ceil(high / step) + 1)])


def _time_axis(limit: float, times: Sequence[Times]) -> Axis:
    low = max(SHORTEST_SECONDS, min([limit / 10, *(each.median for each in times)]))
    high = max([limit, *(each.longest for each in times)])
    return logarithmic_axis(low, high)


def _times(standing: Standing) -> Times:
    seconds = sorted(standing.seconds)
    return Times(seconds[len(seconds) // 2], seconds[-1])


def _duration(seconds: float) -> str:
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            two_digits = float(f"{seconds / size:.2g}")
            return f"{two_digits:g} {unit}"
    return f"{seconds:.3g} s"
