"""The reports that go to files: JSON for programs, and the page."""

from pathlib import Path

import msgspec

from gamenight.home import expanded
from gamenight.load.reports.page import as_html
from gamenight.reporting.files import check_paths, write_files
from gamenight_client.load.report import Report
from gamenight_client.load.workload import Workload


class ReportFiles:
    def __init__(self, *, json: Path | None, html: Path | None) -> None:
        self._json = json and expanded(json)
        self._html = html and expanded(html)

    def check(self) -> None:
        check_paths([path for path in (self._json, self._html) if path], ["--json", "--html"])

    def write(self, workload: Workload, report: Report) -> None:
        texts = {}
        if self._json:
            texts[self._json] = msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"
        if self._html:
            texts[self._html] = as_html(workload, report)
        write_files(texts)
