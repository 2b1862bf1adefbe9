"""Running a real `gamenight host`, and its clients, on a core each. Linux only."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gamenight_client.process import raise_file_limit

ROOT = Path(__file__).resolve().parent.parent
SERVER_CORE, CLIENT_CORE = 0, -1
OURS = (sys.executable,)


@contextmanager
def python(
    core: int, *arguments: object, limit_seconds: float, interpreter: Sequence[str] = OURS
) -> Iterator[subprocess.Popen[str]]:
    """Run Python on one core for at most this long, and kill it on the way out."""
    raise_file_limit()
    pinned = ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[core]), *interpreter]
    command = [*pinned, *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(limit_seconds, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def expect(process: subprocess.Popen[str], pattern: str) -> str:
    """Wait for a line that matches, and return the pattern's group."""
    for line in process.stdout or ():
        if found := re.search(pattern, line):
            return found[1]
    sys.exit(f"{process.args!r} ended before it printed {pattern!r}")


@dataclass
class Host:
    process: subprocess.Popen[str]
    address: str
    data: Path

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def rss_kib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1024

    def data_kib(self) -> float:
        return sum(file.stat().st_size for file in self.data.iterdir()) / 1024


@contextmanager
def host(
    data: Path | None = None,
    port: int = 0,
    limit_seconds: float = 180,
    interpreter: Sequence[str] = OURS,
) -> Iterator[Host]:
    """A server with default settings and its journal on disk. It ends by `kill -9`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = data or Path(scratch)
        command = [
            "-m",
            "gamenight",
            "host",
            "--bind",
            "127.0.0.1",
            "--port",
            port,
            "--data",
            folder,
        ]
        with python(
            SERVER_CORE, *command, limit_seconds=limit_seconds, interpreter=interpreter
        ) as process:
            yield Host(process, expect(process, r"gamenight join (\S+)"), folder)


def load(server: Host, seconds: float, *flags: object, encrypted: bool = False) -> dict[str, Any]:
    """Run `gamenight load` with one worker, and return its report."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        address = server.address if encrypted else f"ws://{server.address}"
        command = ["-m", "gamenight", "load", address, "--workers", 1, "--json", report]
        with python(
            CLIENT_CORE, *command, "--seconds", seconds, *flags, limit_seconds=seconds + 120
        ) as process:
            process.communicate()
        return dict(json.loads(report.read_text()))
