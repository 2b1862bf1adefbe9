#!/usr/bin/env python3
"""Run gamenight from this checkout, with nothing installed but Python and pip.

    python3 run.py [ARGS]        the same as `gamenight [ARGS]`
    python3 run.py test [ARGS]   the tests; ARGS go to pytest

All that it installs goes into `.tools/`, at the versions in `uv.lock`.
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
ENVIRONMENT = TOOLS / "venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
UV_REQUIREMENT = "uv>=0.9,<1"
MAX_TEST_PROCESSES = 4


def main(arguments: list[str]) -> NoReturn:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is how an older Python finds out
        sys.exit(
            f"gamenight needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
            "Get a newer one from https://www.python.org/downloads/."
        )
    testing = arguments[:1] == ["test"]
    install_dependencies(for_tests=testing)
    if testing:
        os.chdir(ROOT)
        # One more than there are cores, since tests also wait for disks and other processes.
        processes = min((os.cpu_count() or 1) + 1, MAX_TEST_PROCESSES)
        become("pytest", "-n", str(processes), "--dist=worksteal", *arguments[1:])
    become("gamenight", *arguments)


def install_dependencies(*, for_tests: bool) -> None:
    if not ENVIRONMENT.exists():
        print(f"Installing into {TOOLS}, which is needed only once...", file=sys.stderr)
        os.environ.setdefault("UV_COMPILE_BYTECODE", "1")  # or every start may compile Textual anew
    # uv needs no `venv` module, which Debian and Ubuntu leave out of their Python.
    command = [own_uv(), "sync", "--quiet", "--frozen", "--inexact", "--project", str(ROOT)]
    command += ["--python", sys.executable, *([] if for_tests else ["--no-dev"])]
    # On an Intel Mac zeroconf would look for a compiler, and macOS would offer to install one.
    install(command, UV_PROJECT_ENVIRONMENT=str(ENVIRONMENT), SKIP_CYTHON="1")


def own_uv() -> str:
    folder = TOOLS / "uv"
    if not folder.exists():
        TOOLS.mkdir(exist_ok=True)
        # Moved into place whole, for an interrupted install or a second terminal's sake.
        with tempfile.TemporaryDirectory(dir=TOOLS) as scratch:
            draft = Path(scratch, "uv")
            # With --target, pip installs even where it refuses to touch the system's packages.
            options = ["--quiet", "--no-user", "--only-binary=:all:", "--target", str(draft)]
            install(
                [*pip(), "install", *options, UV_REQUIREMENT],
                PIP_REQUIRE_VIRTUALENV="0",
                PIP_DISABLE_PIP_VERSION_CHECK="1",
                PIP_ROOT_USER_ACTION="ignore",
            )
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    found = shutil.which("uv", path=f"{folder / 'bin'}{os.pathsep}{folder / 'Scripts'}")
    return found or sys.exit(f"There is no uv in {folder}. Delete that folder and try again.")


def pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    found = shutil.which("pip3") or shutil.which("pip")
    if not found:
        sys.exit("This Python has no pip. Install it (python3-pip on Debian) and try again.")
    return [found]


def install(command: list[str], **variables: str) -> None:
    # Standard input and output belong to the game, which may be at either end of a pipe.
    done = subprocess.run(
        command, env={**os.environ, **variables}, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    if done.returncode and sys.maxsize < 2**32:
        sys.exit(
            "Installing failed, as shown above. This Python is 32-bit, for which some dependencies "
            "have no wheels. Use a 64-bit one, or join with a browser or with ssh."
        )
    if done.returncode:
        sys.exit("Installing failed, as shown above. The first run needs to reach pypi.org.")


def become(module: str, *arguments: str) -> NoReturn:
    command = [str(SCRIPTS / "python"), "-m", module, *arguments]
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", os.defpath)])
    if os.name != "nt":
        os.execv(command[0], command)
    # On Windows, exec would hand the console back to the shell. Ctrl-C is the child's to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Cannot set up {TOOLS}: {error}. Check that you may write there.")
