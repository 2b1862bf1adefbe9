"""The computer that makes the load. Reports get passed around, so its name is left out."""

import platform
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import psutil
from msgspec import Struct

from gamenight_protocol.processes import usable_cores


class Machine(Struct, frozen=True):
    system: str
    processor: str
    cores: int
    """Only the cores that the generator may use are counted."""
    memory_bytes: int
    python: str
    gamenight: str


@cache
def this_machine() -> Machine:
    return Machine(
        system=f"{platform.system()} {platform.release()}",
        processor=_processor(),
        cores=usable_cores(),
        memory_bytes=psutil.virtual_memory().total,
        python=platform.python_version(),
        gamenight=version("gamenight"),
    )


def _processor() -> str:
    with suppress(OSError):  # On Linux, `platform` knows only the architecture.
        about = Path("/proc/cpuinfo").read_text(errors="replace")
        if model := re.search(r"^model name\s*: (.+)", about, re.MULTILINE):
            return model[1]
    return platform.processor() or platform.machine()
