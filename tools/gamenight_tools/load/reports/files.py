"""The reports that go to files: JSON for programs, and the page."""

from json import dumps
from pathlib import Path

import msgspec

from gamenight_protocol.files.paths import expanded
from gamenight_tools.load.report import Report
from gamenight_tools.load.reports.page import as_html
from gamenight_tools.load.workload import Workload
from gamenight_tools.reporting.files import check_paths, is_file, write_files


class ReportFiles:
    def __init__(self, *, json: Path | None, html: Path | None) -> None:
        self._json = json and expanded(json)
        self._html = html and expanded(html)
        self.paths = [path for path in (self._json, self._html) if path]

    def check(self) -> None:
        check_paths(self.paths, ["--json", "--html"])

    def write_placeholders(self, workload: Workload, unfinished: Report) -> None:
        """Overwrite older reports now, so that none is taken for this run's."""
        if self._json and is_file(self._json):
            self.write_json(unfinished)
        if self._html and is_file(self._html):
            self.write_page(workload, unfinished)

    def write_json(self, report: Report) -> None:
        if self._json:  # msgspec refuses the stray bytes that an argument can hold
            document = dumps(msgspec.to_builtins(report), indent=2, ensure_ascii=False)
            write_files({self._json: f"{document}\n"})

    def write_page(self, workload: Workload, report: Report) -> None:
        if self._html:
            write_files({self._html: as_html(workload, report)})
