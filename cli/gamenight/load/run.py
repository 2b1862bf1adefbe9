"""A load test from end to end: its server, its workers, its progress line and its report."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from rich.console import Console
from rich.live import Live
from rich.text import Text

from gamenight.hosting.file_limit import raise_file_limit
from gamenight.load.temporary_server import temporary_server
from gamenight_client.bots.strategy import Strategy
from gamenight_client.connection.address import Address
from gamenight_client.load.coordinator import Coordinator, Run
from gamenight_client.load.report import Report, make_report
from gamenight_client.load.text_report import progress, summary
from gamenight_client.load.workload import Target, Workload, plan_run
from gamenight_client.process import on_stop_signals
from gamenight_protocol.errors import GamenightError

SPARE_CONNECTIONS = 100


def run_load_test(
    workload: Workload,
    address: str | None,
    *,
    password: str | None,
    tls_ca: Path | None,
    plugins: Sequence[Path],
    json_file: Path | None,
) -> int:
    """Returns the exit code."""
    run, failure = Run(), None
    if json_file:  # Find out now if it cannot be written, and let no older report pass for ours.
        unfinished = GamenightError("The run has not finished.")
        _save(make_report(workload, address, run, unfinished), json_file)
    try:
        with on_stop_signals(signal.default_int_handler), ExitStack() as stack:
            _prepare(workload, address, plugins)
            # A dropped connection may still be counted when its successor arrives.
            capacity = 2 * workload.connections + SPARE_CONNECTIONS
            address = address or stack.enter_context(
                temporary_server(capacity=capacity, password=password, plugins=plugins)
            )
            target = Target(Address.parse(address), password, tls_ca)
            plan = asyncio.run(plan_run(workload, target))
            Coordinator(plan, run, stack.enter_context(_progress_line(workload))).run()
    except KeyboardInterrupt:
        run.interrupted = True
    except GamenightError as error:
        failure = error
    report = make_report(workload, address, run, failure)
    try:
        if json_file:
            _save(report, json_file)
    finally:
        _tell(workload, report, failure)
    return report.exit_code


def _prepare(workload: Workload, address: str | None, plugins: Sequence[Path]) -> None:
    if address and plugins:
        raise GamenightError("With an address, give --plugin to `gamenight host` instead.")
    if workload.bot:
        Strategy.load(workload.bot)
    raise_file_limit()


def _tell(workload: Workload, report: Report, failure: GamenightError | None) -> None:
    with suppress(OSError):  # the terminal was closed
        if failure:
            print(failure, file=sys.stderr)
        else:
            unicode = sys.stdout.encoding.lower().startswith("utf")
            print(summary(workload, report, unicode=unicode), flush=True)


def _save(report: Report, file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
    except OSError as error:
        raise GamenightError(f"Cannot write the report to {file}: {error.strerror}.") from None


@contextmanager
def _progress_line(workload: Workload) -> Iterator[Callable[[Run], None]]:
    console = Console(stderr=True)
    if not console.is_terminal or console.is_dumb_terminal:
        yield lambda run: None
        return
    live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)

    def draw(run: Run) -> None:
        with suppress(OSError):
            live.update(Text(progress(workload, run), no_wrap=True), refresh=True)

    live.start()
    try:
        yield draw
    finally:
        with suppress(OSError):
            live.stop()
