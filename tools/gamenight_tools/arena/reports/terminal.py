"""The arena in the terminal: what will be played, a progress bar, and the ranking."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from gamenight_protocol.text import printable
from gamenight_protocol.wording import listed
from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.ranking import Ranking, Standing
from gamenight_tools.arena.reports import wording
from gamenight_tools.reporting.progress import progress_line

_HEADINGS: Final = ("Rank", "Name", "Score", "95% interval", "Won", "Drawn", "Lost", "Forfeits")
_UNLIMITED_COLUMNS: Final = 10_000


def announce(contest: Contest, left_out: Sequence[str], matches_asked: int) -> None:
    _say(
        f"{wording.title(contest)}: {len(contest.entrants)} strategies, "
        f"{wording.matches(contest.matches_per_pair)} a pair, --seed {contest.seed}"
    )
    if contest.matches_per_pair != matches_asked:
        _say("That is one match more than you asked for, so that each deal has both seats.")
    for warning in wording.not_held(contest):
        _say(warning)
    for entrant in contest.entrants:
        for note in entrant.notes:
            _say(f"{entrant.name}: {note}")
    for name in left_out:
        _say(f"Left out {printable(name)}, which is not a Python file, a notebook or an archive.")


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    bar = Progress(doing, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    task = bar.add_task(doing, total=total)

    def show_done(count: int) -> None:
        bar.update(task, completed=count)
        redraw()

    with progress_line(bar.get_renderable) as redraw:
        yield show_done


def show(ranking: Ranking) -> None:
    has_ids = any(standing.entrant.id for standing in ranking.standings)
    headings = [*_HEADINGS, "Id"] if has_ids else _HEADINGS
    columns = [Column(name, justify="left" if name == "Name" else "right") for name in headings]
    table = Table(*columns, box=None, pad_edge=False)
    for standing in ranking.standings:
        cells = [*_row(standing), standing.entrant.id][: len(headings)]
        table.add_row(*map(Text, cells), style="dim" if standing.entrant.is_house else "")
    Console(width=_UNLIMITED_COLUMNS).print("", table, "")
    if groups := ranking.close_groups():
        _say("These cannot be told apart, so their order may be luck:")
        for group in groups:
            _say(wording.names(group), indent=2)
    else:
        _say("Each can be told apart from the next.")
    for standing in ranking.standings:
        _print_failures(standing)
    for caveat in wording.caveats(ranking):
        _say(f"\n{caveat}")


def list_reports(reports: Sequence[Path]) -> None:
    if reports:
        _say(f"\nWrote {listed(map(_as_typed, reports))}.")


def _row(standing: Standing) -> Sequence[str]:
    score, low, high = map(wording.percent, (standing.score, standing.low, standing.high))
    tally = standing.tally
    counts = tally["win"], tally["draw"], tally["loss"], standing.forfeits.total()
    return str(standing.rank), standing.name, score, f"{low[:-1]} to {high:>5}", *map(str, counts)


def _print_failures(standing: Standing) -> None:
    if failure := standing.entrant.load_failure:
        _say(f"\n{standing.name} does not load.")
        _say(str(failure), indent=2)
    elif standing.forfeits:
        _say(f"\n{standing.name} {wording.forfeits(standing)}.")
        if standing.first_failure:
            _say(str(standing.first_failure.failure), indent=2)


def _as_typed(path: Path) -> str:
    here = Path.cwd()
    return printable(str(path.relative_to(here) if path.is_relative_to(here) else path))


def _say(text: str, indent: int = 0) -> None:
    """At a terminal, lines break between words. In a pipe they stay whole."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNLIMITED_COLUMNS
    wrapper = textwrap.TextWrapper(width, " " * indent, " " * indent * 2, break_on_hyphens=False)
    print(*map(wrapper.fill, text.split("\n")), sep="\n", flush=True)
