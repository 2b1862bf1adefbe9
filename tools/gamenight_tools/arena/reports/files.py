"""The reports that go to files: JSON for programs, CSV for a mark book, and the page."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.text import printable
from gamenight_tools.arena.entrants import HOUSE
from gamenight_tools.arena.ranking import Ranking, Standing
from gamenight_tools.arena.reports.feedback import feedback_pages
from gamenight_tools.arena.reports.page import as_html
from gamenight_tools.reporting.files import check_paths, is_file, write_files
from gamenight_tools.reporting.spreadsheets import as_text, spreadsheet

_ADDRESS: Final = re.compile(r" at 0x[\dA-Fa-f]+")


class ReportFiles:
    def __init__(
        self,
        *,
        json: Path | None,
        csv: Path | None,
        html: Path | None,
        feedback: Path | None = None,
    ) -> None:
        wanted = (json, as_json), (csv, as_csv), (html, as_html)
        self._writers: list[tuple[Path, Callable[[Ranking], str]]] = [
            (expanded(path), writer) for path, writer in wanted if path
        ]
        self.paths = [path for path, _ in self._writers]
        self.feedback = expanded(feedback) if feedback else None
        self.folders = [*(path.parent for path in self.paths), *filter(None, [self.feedback])]
        places = [*filter(is_file, self.paths), *filter(None, [self.feedback])]
        self._targets = {path: os.path.realpath(path) for path in places}

    def check(self) -> None:
        check_paths(self.paths, ["--json", "--csv", "--html"])
        if self.feedback == Path("-") or self.feedback in self.paths:
            raise GamenightError("Give --feedback a folder of its own: it writes many pages.")
        if self.feedback:
            check_paths([self.feedback / "page.html"], ["--feedback"])

    def write(self, ranking: Ranking) -> None:
        """Where a strategy is not confined, it could put a link in a report's place."""
        links = [path for path, was in self._targets.items() if os.path.realpath(path) != was]
        texts = {path: writer(ranking) for path, writer in self._writers if path not in links}
        if self.feedback and self.feedback not in links:
            for name, page in feedback_pages(ranking):
                if os.path.islink(path := self.feedback / name):  # noqa: PTH114
                    links.append(path)
                else:
                    texts[path] = page
        write_files(texts)
        if links:
            name = printable(str(links[0]))
            raise GamenightError(f"{name} has become a link, so no report was written to it.")


def as_json(ranking: Ranking) -> str:
    """The report holds no times or addresses, so that the same seed gives the same file."""
    contest, standings = ranking.contest, ranking.standings
    report = {
        "game": contest.spec.name,
        "options": contest.options,
        "seed": contest.seed,
        "matches_a_pair": contest.matches_per_pair,
        "matches": ranking.matches,
        "complete": ranking.complete,
        "ranking": [
            _row(each) | {"id": each.entrant.id or None, "against_house": each.against_house}
            for each in standings
        ],
        "files": {each.name: each.file for each in contest.entrants if each.file},
        "close_to": {each.name: [other.name for other in each.close_to] for each in standings},
        "problems": {each.name: problem for each in standings if (problem := _problem(each))},
        "notes": {each.name: each.notes for each in contest.entrants if each.notes},
        "not_held": contest.confinement.not_held(),
        "changed": ranking.changed,
    }
    return json.dumps(report, indent=2) + "\n"


def as_csv(ranking: Ranking) -> str:
    house = [each.name for each in HOUSE if each in ranking.contest.entrants]
    rows = [
        _row(each)
        | {"name": as_text(each.name), "file": as_text(each.entrant.file), "id": each.entrant.id}
        | {f"against {name}": each.against_house.get(name, "") for name in house}
        | {
            "problem": as_text(_ADDRESS.sub("", str(each.failure or ""))),
            "notes": as_text(" ".join(each.entrant.notes)),
        }
        for each in ranking.standings
    ]
    columns = ["rank", *(column for column in rows[0] if column != "rank")]
    return spreadsheet(columns, rows)


def _row(standing: Standing) -> dict[str, Any]:
    return {
        "name": standing.name,
        "rank": standing.rank,
        "score": standing.score,
        "low": standing.low,
        "high": standing.high,
        "wins": standing.tally["win"],
        "draws": standing.tally["draw"],
        "losses": standing.tally["loss"],
        "forfeits": standing.forfeits.total(),
    }


def _problem(standing: Standing) -> dict[str, Any] | None:
    if (failure := standing.failure) is None:
        return None
    message = _ADDRESS.sub("", failure.message)
    return {"cause": failure.cause, "message": message, "retired": standing.retired}
