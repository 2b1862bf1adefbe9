"""A throw-away server in another process, for a load test that was given no address."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gamenight_protocol.errors import GamenightError

START_SECONDS = 60
STOP_SECONDS = 10
_PR_SET_PDEATHSIG = 1


@contextmanager
def temporary_server(
    *, capacity: int, password: str | None, plugins: Sequence[Path]
) -> Iterator[str]:
    """Yields its address. Afterwards the process and its data are gone."""
    with TemporaryDirectory(prefix="gamenight-load-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "host.log")
        command = [sys.executable, "-m", "gamenight", "host", "--bind", "127.0.0.1", "--port", "0"]
        command += ["--data", str(Path(folder, "data")), *(f"--plugin={file}" for file in plugins)]
        command += [f"--max-{limit}={capacity}" for limit in ("connections", "rooms", "spectators")]
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                env=_environment(password),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                # Out of the reach of Ctrl-C, for it must outlast the clients that are leaving.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                preexec_fn=_end_with_parent if sys.platform == "linux" else None,
            )
        try:
            yield _await_address(process, log)
        finally:
            _stop(process)


def _environment(password: str | None) -> dict[str, str]:
    """Without the settings of the user's real server, such as its certificate."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GAMENIGHT_")}
    return kept | {"GAMENIGHT_PASSWORD": password or "", "PYTHONIOENCODING": "utf-8"}


def _end_with_parent() -> None:
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))


def _await_address(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + START_SECONDS
    while True:
        gone = process.poll() is not None or time.monotonic() > deadline
        said = log.read_text("utf-8", errors="replace")
        if line := re.search(r"gamenight join (\S+:\d+)\s", said):
            return line[1]
        if gone:
            raise GamenightError(f"The server for the load test did not start. {said.strip()}")
        time.sleep(0.02)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
