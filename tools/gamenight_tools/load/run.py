"""A load test from end to end: its server, its workers, its progress line and its report."""

import asyncio
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from gamenight_client.bots.strategy import Strategy
from gamenight_client.connection.address import Address
from gamenight_client.connection.trust import KnownCertificates
from gamenight_client.process import on_stop_signals, raise_file_limit
from gamenight_client.terminal import can_draw
from gamenight_protocol.errors import GamenightError
from gamenight_tools.load.coordinator import Coordinator, Run
from gamenight_tools.load.limit_findings import Search
from gamenight_tools.load.report import Report, make_report, with_problem
from gamenight_tools.load.reports.files import ReportFiles
from gamenight_tools.load.reports.terminal import BLOCKS, progress, step_row, summary
from gamenight_tools.load.temporary_server import temporary_server
from gamenight_tools.load.workload import RunPlan, Target, Workload, plan_run
from gamenight_tools.reporting.progress import progress_line
from gamenight_tools.reporting.standard_output import keeping_stdout_for

SPARE_CONNECTIONS = 100


class OneRun:
    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self._run = Run()

    def execute(self, plan: RunPlan) -> None:
        _run(plan, self._run)

    def interrupt(self) -> None:
        self._run.interrupted = True

    def report(self, address: str | None, failure: GamenightError | None) -> Report:
        return make_report(self._workload, address, self._run, failure)


class FindLimit:
    """Each step has new workers, clients and rooms, so that it inherits no backlog."""

    def __init__(self, workload: Workload) -> None:
        self._search = Search(workload)

    def execute(self, plan: RunPlan) -> None:
        search = self._search
        search.tables = len(plan.rooms)
        while workload := search.next_workload():
            run, number = Run(), len(search.steps) + 1
            _run(
                replace(plan, workload=workload),
                run,
                f"Step {number}, at {workload.rate:,.10g}/s. ",
            )
            if step := search.add(workload, run):
                with suppress(OSError):
                    print(step_row(number, step), flush=True)

    def interrupt(self) -> None:
        self._search.interrupted = True

    def report(self, address: str | None, failure: GamenightError | None) -> Report:
        return self._search.report(address, failure)


def run_load_test(
    workload: Workload,
    address: str | None,
    *,
    find_limit: bool,
    password: str | None,
    tls_ca: Path | None,
    certificates: KnownCertificates,
    plugins: Sequence[Path],
    files: ReportFiles,
) -> int:
    """Returns the exit code."""
    test, failure = FindLimit(workload) if find_limit else OneRun(workload), None
    files.check()
    files.write_placeholders(
        workload, test.report(address, GamenightError("The run has not finished."))
    )
    try:
        with on_stop_signals(signal.default_int_handler), ExitStack() as stack:
            stack.enter_context(keeping_stdout_for(*files.paths))
            _prepare(workload, address, plugins)
            # A dropped connection may still be counted when its successor arrives.
            capacity = 2 * workload.connections + SPARE_CONNECTIONS
            if address:
                target = Target(Address.parse(address), password, tls_ca, certificates)
            else:
                address = stack.enter_context(
                    temporary_server(capacity=capacity, password=password, plugins=plugins)
                )
                target = Target(Address.parse(f"ws://{address}"), password)
            test.execute(asyncio.run(plan_run(workload, target)))
    except KeyboardInterrupt:
        test.interrupt()
    except GamenightError as error:
        failure = error
    return _deliver(workload, test.report(address, failure), failure, files)


def _deliver(
    workload: Workload, report: Report, failure: GamenightError | None, files: ReportFiles
) -> int:
    """The JSON holds the exit code, so it is written after all else that can fail."""
    problems = []
    try:
        files.write_page(workload, report)
    except GamenightError as error:
        problems.append(str(error))
    try:
        with keeping_stdout_for(*files.paths):
            _print_summary(workload, report, failure)
    except OSError as error:
        problems.append(f"Cannot print the summary: {error.strerror}.")
    for problem in problems:
        report = with_problem(report, problem)
        with suppress(OSError):  # The terminal may have been closed.
            print(problem, file=sys.stderr)
    files.write_json(report)
    return report.exit_code


def _run(plan: RunPlan, run: Run, heading: str = "") -> None:
    with progress_line(lambda: Text(heading + progress(plan.workload, run), no_wrap=True)) as draw:
        Coordinator(plan, run, draw).run()


def _prepare(workload: Workload, address: str | None, plugins: Sequence[Path]) -> None:
    if address and plugins:
        raise GamenightError("With an address, give --plugin to `gamenight host` instead.")
    if workload.bot:
        Strategy.load(workload.bot)
    raise_file_limit()


def _print_summary(workload: Workload, report: Report, failure: GamenightError | None) -> None:
    if failure:
        print(failure, file=sys.stderr)
    else:
        unicode = can_draw(sys.stdout, f"{BLOCKS}µ")
        print(summary(workload, report, unicode=unicode), flush=True)
