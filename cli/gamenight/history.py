"""The club's history: a summary on the terminal, or the files that were asked for."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from gamenight.tables import table
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, date_in_words, listed
from gamenight_tools.history.club import Club, read_club, title_of
from gamenight_tools.history.files import as_csv, as_json
from gamenight_tools.history.page import as_html
from gamenight_tools.reporting.files import check_paths, is_file, write_files

MOST_ROWS: Final = 10
MOST_NAMED: Final = 3
_SERVERS_OWN: Final = ("journal.*", "admin.json", "keys/*", "*.lock")


def report(folder: Path, *, json: Path | None, csv: Path | None, html: Path | None) -> None:
    wanted = (json, as_json), (csv, as_csv), (html, as_html)
    writers = [(expanded(path), writer) for path, writer in wanted if path]
    paths = [path for path, _ in writers]
    for path in paths:
        _check_is_not_the_servers(path, folder)
    check_paths(paths, ["--json", "--csv", "--html"])
    club = read_club(folder)
    for each in club.lost:
        print(f"The data folder is damaged. Lost: {each}.", file=sys.stderr)
    write_files({path: writer(club) for path, writer in writers})
    if not paths:
        print("\n\n".join(_summary(club)))
    elif all(map(is_file, paths)):
        print(printable(f"Wrote {counted(len(club.evenings), 'evening')} to {listed(paths)}."))


def _check_is_not_the_servers(path: Path, folder: Path) -> None:
    place, home = Path(os.path.realpath(path)), Path(os.path.realpath(folder))
    if place.is_relative_to(home) and any(map(place.relative_to(home).match, _SERVERS_OWN)):
        problem = "belongs to the server, so no report is written over it. Give another name."
        raise GamenightError(f"{printable(str(path))} {problem}")


def _summary(club: Club) -> Iterator[str]:
    if not club.evenings:
        yield "No evening has been kept yet. One begins with its first match between people."
        return
    about, rows = club.latest_season
    over = ", which is over" if about.over else ""
    title = f"Season {about.season}{over}: {counted(about.evenings, 'evening')}"
    points = [(row.place, row.name, row.wins, row.draws, row.losses, row.points) for row in rows]
    yield f"{title}\n{_first_rows(('#', 'Member', 'Won', 'Drawn', 'Lost', 'Points'), points)}"
    evenings = [
        (
            date_in_words(each.about.began_at),
            len(each.rows),
            _first_names([f"{row.name} ({row.points})" for row in each.podium]),
        )
        for each in reversed(club.evenings)
    ]
    yield _first_rows(("Evening", "Players", "Podium"), evenings)
    leaders = [
        (
            title_of(game),
            _first_names([f"{r.name} {r.rating}{'?' if r.uncertain else ''}" for r, _ in rated]),
        )
        for game, rated in club.ratings.items()
    ]
    if leaders:
        yield table([("Game", "Best rated (? after few matches)"), *leaders])
    yield "For all of it, give --html FILE, --csv FILE or --json FILE."


def _first_rows(head: Sequence[str], rows: Sequence[Sequence[str | int]]) -> str:
    more = len(rows) - MOST_ROWS
    return table([head, *rows[:MOST_ROWS]]) + (f"\nAnd {more} more." if more > 0 else "")


def _first_names(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
