"""The reports that go to files: JSON for programs, and the page."""

from json import dumps
from pathlib import Path

import msgspec

from gamenight.home import expanded
from gamenight.load.reports.page import as_html
from gamenight.reporting.files import check_paths, is_stream, write_files
from gamenight_client.load.report import Report
from gamenight_client.load.workload import Workload


class ReportFiles:
    def __init__(self, *, json: Path | None, html: Path | None) -> None:
        self._json = json and expanded(json)
        self._html = html and expanded(html)

    def check(self) -> None:
        check_paths([path for path in (self._json, self._html) if path], ["--json", "--html"])

    def hold_places(self, workload: Workload, unfinished: Report) -> None:
        """So that no older report passes for this one."""
        texts = self._texts(workload, unfinished)
        write_files({path: text for path, text in texts.items() if not is_stream(path)})

    def write(self, workload: Workload, report: Report) -> None:
        write_files(self._texts(workload, report))

    def _texts(self, workload: Workload, report: Report) -> dict[Path, str]:
        texts = {}
        if self._json:  # msgspec refuses the stray bytes that an argument can hold
            document = dumps(msgspec.to_builtins(report), indent=2, ensure_ascii=False)
            texts[self._json] = f"{document}\n"
        if self._html:
            texts[self._html] = as_html(workload, report)
        return texts
