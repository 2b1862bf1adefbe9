"""How long `gamenight --help` takes to answer, and `gamenight play` to draw its first screen.

Run it as `python benchmarks/startup.py [RUNS]`. It needs a pseudo-terminal, so not on Windows.
"""

import os
import statistics
import sys
import tempfile
import time

import pexpect  # type: ignore[import-untyped]

CASES = [
    ("--help", "Commands"),
    ("play", "your name"),
    ("play simple21 --name Ann", "Take or pass"),
]


def seconds_until(arguments: str, expected: str, byte_code: str) -> float:
    """From starting the process, with an empty home, until the text reaches the terminal."""
    with tempfile.TemporaryDirectory() as home:
        variables = {
            "GAMENIGHT_HOME": home,
            "TERM": "xterm-256color",
            "PYTHONPYCACHEPREFIX": byte_code,
            "PYTHONDONTWRITEBYTECODE": "",
        }
        started = time.perf_counter()
        child = pexpect.spawn(
            sys.executable,
            ["-m", "gamenight", *arguments.split()],
            env=os.environ | variables,
            dimensions=(24, 80),
        )
        child.expect_exact(expected)
        seconds = time.perf_counter() - started
        child.sendintr()
        child.expect(pexpect.EOF)
        child.close()
    return seconds


def main(runs: int, byte_code: str) -> None:
    print(f"Seconds over {runs} runs, at a load average of {os.getloadavg()[0]:.1f}")
    print(f"{'gamenight':<28}{'until':<16}{'best':>6}{'median':>8}{'worst':>7}")
    for arguments, expected in CASES:
        seconds_until(arguments, expected, byte_code)  # compiles it, as an installer does
        times = [seconds_until(arguments, expected, byte_code) for _ in range(runs)]
        figures = f"{min(times):>6.2f}{statistics.median(times):>8.2f}{max(times):>7.2f}"
        print(f"{arguments:<28}{expected!r:<16}{figures}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 9, folder)
