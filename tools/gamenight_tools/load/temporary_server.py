"""A throw-away server in another process, for a load test that was given no address."""

import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.processes import environment_without_settings, spawn_python

START_SECONDS = 60
STOP_SECONDS = 10


@contextmanager
def temporary_server(
    *, capacity: int, password: str | None, plugins: Sequence[Path]
) -> Iterator[str]:
    """Yields its address. Afterwards the process and its data are gone."""
    with TemporaryDirectory(prefix="gamenight-load-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "host.log")
        command = ["-m", "gamenight", "host", "--bind", "127.0.0.1", "--port", "0"]
        command += ["--data", str(Path(folder, "data")), *(f"--plugin={file}" for file in plugins)]
        command += [f"--max-{limit}={capacity}" for limit in ("connections", "rooms", "spectators")]
        # The settings of the user's real server, such as its certificate, must not apply.
        env = environment_without_settings()
        env |= {"GAMENIGHT_PASSWORD": password or "", "PYTHONIOENCODING": "utf-8"}
        with log.open("wb") as output:
            process = spawn_python(
                command,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                ends_with_parent=True,
            )
        try:
            yield _await_address(process, log)
        finally:
            _stop(process)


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
