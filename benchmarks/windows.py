"""Run this checkout's commands on conda-forge's CPython for Windows, under Wine.

Run it as `python -m benchmarks.windows [FOLDER]`, on x86-64 Linux. It needs `uv`, `micromamba`, and
Debian's `wine`, `wine64`, `binutils-mingw-w64-x86-64` and `openssh-client`. The downloads are kept
in FOLDER, which by default is in the user's cache.
"""

import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import Any

from platformdirs import user_cache_path

from benchmarks.harness import ROOT

PYTHON = "3.11"  # Later ones ask WMI for the version of Windows, which crashes Wine 8.
STEP_SECONDS = 180


def install(folder: Path) -> Path:
    """Return python.exe, which has the locked dependencies and this checkout."""
    python = folder / "python"
    if not (python / "python.exe").exists():
        conda = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        run(*conda, "--platform", "win-64", "--prefix", python, f"python={PYTHON}")
    # Wine 8 lacks this library, from which `cryptography` takes only its random bytes.
    (exports := folder / "random.def").write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036")
    run("x86_64-w64-mingw32-ld", "--shared", "-e0", "-o", python / "bcryptprimitives.dll", exports)
    locked = folder / "requirements.txt"
    run("uv", "export", "--quiet", "--frozen", "--no-dev", "--no-emit-project", "-o", locked)
    target = ["--target", python / "Lib" / "site-packages", "--python-version", PYTHON]
    pip = ["uv", "pip", "install", "--quiet", "--python-platform", "windows", *target]
    run(*pip, "--requirements", locked, "--reinstall-package", "gamenight", ROOT)
    return python / "python.exe"


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), cwd=ROOT, check=True)


def passes(title: str, command: Sequence[object], expected: str, typed: str = "") -> bool:
    words = list(map(str, command))
    done = subprocess.run(
        words, cwd=ROOT, input=typed.encode(), capture_output=True, timeout=STEP_SECONDS
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    return tell(title, not done.returncode and bool(re.search(expected, said)), said)


def tell(title: str, passed: bool, said: str) -> bool:
    passed = passed and "Traceback" not in said
    print(f"ok      {title}" if passed else f"FAILED  {title}\n{said}", flush=True)
    return passed


@contextmanager
def hosting(gamenight: Sequence[str], data: Path, port: int, said: list[str]) -> Iterator[int]:
    """Yield the server's port, and add all that it prints to `said`."""
    flags = ["--bind", "127.0.0.1", "--port", str(port), "--data", str(data)]
    # Under Wine, Python cannot start with a file as a standard stream.
    pipes: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT, "errors": "replace"}
    with subprocess.Popen([*gamenight, "host", *flags], **pipes) as server:
        try:
            for line in server.stdout or ():
                said.append(line)
                if found := re.search(r"gamenight join \S+:(\d+)", line):
                    yield int(found[1])
                    return
            sys.exit("".join(["FAILED  host\n", *said]))
        finally:
            server.kill()
            said.append(server.communicate(timeout=STEP_SECONDS)[0])


def reset_connections(port: int) -> None:
    """Break off at each stage of a handshake, as a phone that leaves the Wi-Fi does."""
    for sent in (b"", b"S", b"\x16\x03\x01", b"GET /", b"GET / HTTP/1.1\r\nHost: here\r\n\r\n"):
        for pause_seconds in (0, 0.001, 0.05):
            with socket.create_connection(("127.0.0.1", port)) as peer:
                peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                peer.send(sent)
                time.sleep(pause_seconds)


def try_commands(wine: Sequence[str], scratch: Path) -> bool:
    gamenight, data, backup = [*wine, "-m", "gamenight"], scratch / "data", scratch / "backup"
    log: list[str] = []
    ssh = ["ssh", "-T", "-F", "none", "-o", "PreferredAuthentications=keyboard-interactive"]
    ssh += ["-o", "StrictHostKeyChecking=no", "-o", f"UserKnownHostsFile={scratch / 'known'}"]
    with hosting(gamenight, data, 0, log) as port:
        address = f"127.0.0.1:{port}"
        reset_connections(port)
        table = ["--game", "simple21", "--bots", 1]
        join = [*gamenight, "join", address, "--plain", "--name", "Ann"]
        load = [
            *gamenight,
            "load",
            "--clients",
            10,
            "--rate",
            50,
            "--seconds",
            2,
            "--max-errors",
            0,
        ]
        results = [
            passes("join, by TLS", [*join, *table], "Ann passes", "pass\n"),
            passes("ssh", [*ssh, "-p", port, "plain@127.0.0.1"], "Games:", "Bob\nquit\n"),
            passes("load, by TLS", [*load, address], "moves"),
            passes("admin", [*gamenight, "admin", "players", "--data", data], "Ann|Nobody"),
            passes("backup", [*gamenight, "backup", backup, "--data", data], "Saved"),
        ]
    restored = scratch / "restored"
    results.append(
        passes("restore", [*gamenight, "restore", backup, "--data", restored], "Restored")
    )
    with hosting(gamenight, restored, port, log):
        results.append(passes("join, under the restored certificate", join, "Welcome"))
    arena = [*gamenight, "arena", r"examples\strat*.py", "--house", "--matches", 2, "--workers", 1]
    results += [
        tell("host, with no traceback for a reset", True, "".join(log)),
        passes("load, on a server of its own", load, "moves"),
        passes("arena, with a wildcard", arena, "strategy"),
    ]
    return all(results)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    python = install(folder)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all"}
        os.environ |= {"GAMENIGHT_HOME": f"{scratch}/home", "PYTHONDONTWRITEBYTECODE": ""}
        run("wine", "winecfg", "-v", "win10")
        sys.exit(not try_commands(["wine", str(python)], Path(scratch)))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else user_cache_path("gamenight") / "windows")
