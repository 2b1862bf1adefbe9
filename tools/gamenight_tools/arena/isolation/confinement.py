"""What the kernel keeps a strategy from doing, and what it cannot on this system."""

import os
import struct
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from typing import Final, Self

from msgspec import Struct

from gamenight_tools.arena.isolation import landlock, libc, pools, seccomp
from gamenight_tools.arena.isolation.scratch import MAX_SCRATCH_MIB

if sys.platform == "linux":
    import resource

MAX_OPEN_FILES: Final = 256
_PR_SET_NO_NEW_PRIVS: Final = 38
_CAPABILITY_VERSION_3: Final = 0x20080522
_SYSTEM: Final = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /nix/store /etc/ld.so.cache
    /etc/localtime /usr/share/zoneinfo /dev/urandom /dev/zero /proc/cpuinfo /sys/devices/system/cpu
"""


class Confinement(Struct, frozen=True):
    landlock_abi: int = 0
    has_seccomp: bool = False
    private: tuple[bytes, ...] = ()
    """These paths stay unreadable even if they lie in a folder that Python imports from."""

    @classmethod
    def strongest(cls, *private: Path) -> Self:
        """Earlier reports may be in the current folder, and rivals are in the temporary one."""
        if sys.platform != "linux":
            return cls()
        abi = landlock.abi()
        # Without Landlock, these would only tell a strategy where the originals are.
        paths = (
            os.fsencode(os.path.realpath(path))
            for path in (*private, Path(), Path(gettempdir()))
            if abi
        )
        return cls(abi, seccomp.is_available(), tuple(paths))

    def not_held(self) -> list[str]:
        """List what a strategy can still do. Each item follows the words "A strategy could"."""
        abi, unfiltered = self.landlock_abi, not self.has_seccomp
        gaps = {
            "read, change or delete any file of yours": not abi,
            "read its rivals' code and the seed": not abi,
            "pass notes on the deals to its later processes": not abi or unfiltered,
            "empty any file of yours": 0 < abi < landlock.TRUNCATE_ABI and unfiltered,
            "change the permissions and times of your files": abi and unfiltered,
            "use the network": unfiltered,
            "read the memory of your other programs": not abi,
            "stop your other programs": unfiltered,
            "start a process that escapes the limits": unfiltered,
        }
        return [gap for gap, is_open in gaps.items() if is_open]

    def enter(self, scratch: str) -> None:
        """Confine this process for good. It must have no other thread, which would stay free."""
        if not (self.landlock_abi or self.has_seccomp):
            return
        assert sys.platform == "linux"
        for limit, most in (
            (resource.RLIMIT_FSIZE, MAX_SCRATCH_MIB * 2**20),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (most if hard < 0 else min(most, hard),) * 2)
        libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        # Under root, a strategy could otherwise raise those limits again.
        libc.call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))
        if self.landlock_abi:
            pools.keep_out_of_dev_shm()
            landlock.restrict(self.landlock_abi, self._readable(), [f"{scratch}/", os.devnull])
        if self.has_seccomp:
            may_signal = self.landlock_abi >= landlock.SIGNALS_ABI
            if not may_signal:
                pools.stop_workers_without_signals()
            seccomp.restrict(may_signal=may_signal)

    def _readable(self) -> Iterator[str]:
        private = [f"{os.fsdecode(path)}/" for path in self.private]
        system, imports = _places()
        yield from system
        for folder in imports:
            if not any(path.startswith(folder) for path in private):
                yield folder
            elif folder not in private:
                packages = (f"{each.parent}/" for each in Path(folder).glob("*/__init__.py"))
                yield from (p for p in packages if not any(path.startswith(p) for path in private))


def prepare() -> None:
    """Do once, in the fork server, the work that each of its forks would repeat."""
    _places()
    if landlock.abi():
        pools.keep_out_of_dev_shm()
    if seccomp.is_available():
        seccomp.program(may_signal=landlock.abi() >= landlock.SIGNALS_ABI)


@cache
def _places() -> tuple[list[str], list[str]]:
    """Return the places that Python runs from, and the others that it imports from."""
    python = [sys.executable, f"{sys.prefix}/pyvenv.cfg", f"{sys.prefix}/lib"]
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    system = _existing([*_SYSTEM.split(), *python, f"{sys.base_prefix}/lib"])
    imports = _existing([*sys.path, *libraries])
    return system, [path for path in imports if not path.startswith(tuple(system))]


def _existing(paths: list[str]) -> list[str]:
    found = {Path(os.path.realpath(path)) for path in paths if os.access(path, os.R_OK)}
    return [f"{path}/" if path.is_dir() else str(path) for path in found]
