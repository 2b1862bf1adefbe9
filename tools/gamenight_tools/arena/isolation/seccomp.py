"""A seccomp filter, which refuses every system call that is not on a list. See seccomp(2).

It closes what Landlock leaves open: sockets, shared memory and keyrings, the modes and times of
files, and other processes' limits. The filter is a program in classic BPF.
"""

import ctypes
import errno
import platform
import struct
import sys
from collections.abc import Sequence
from functools import cache
from typing import Final

from gamenight_tools.arena.isolation import libc, syscalls

_AUDIT_ARCHES: Final = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _ARCH_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_INSTRUCTION: Final = struct.Struct("=HBBI")
_RETURN_ALLOW, _RETURN_ERRNO = 0x7FFF0000, 0x00050000
_FIRST_RECENT_CALL: Final = 424
"""From here on a refused call seems not to exist, so that the C library tries an older one."""

_CLONE_NAMESPACES_OR_PARENT: Final = 0x7E028000
_O_ACCMODE, _O_TRUNC = 0o3, 0o1000
_SOCK_TYPE_MASK, _SOCK_STREAM = 0xF, 1
_FCNTL_DUP_AND_FLAGS: Final = (0, 1, 2, 3, 4, 1030)
_FCNTL_LOCKS: Final = (5, 6, 7, 36, 37, 38)
_IOCTL_QUERIES_AND_FLAGS: Final = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
"""TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX."""


def is_available() -> bool:
    if platform.machine() not in _AUDIT_ARCHES or sys.maxsize < 2**32:
        return False
    try:
        libc.call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # The kernel got as far as looking for the filter.
    return False


def restrict(*, may_signal: bool) -> None:
    """Filter the calls of this thread, and of all that it starts."""
    code = program(may_signal=may_signal)
    address = ctypes.cast(ctypes.c_char_p(code), ctypes.c_void_p).value
    header = struct.pack("HP", len(code) // _INSTRUCTION.size, address)
    libc.call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0)


@cache
def program(*, may_signal: bool) -> bytes:
    """A process `may_signal` if Landlock keeps its signals among its own children."""
    machine = platform.machine()
    allow, refuse = _do(_RETURN, _RETURN_ALLOW), _fail(errno.EPERM)
    do_nothing = _fail(0)
    on_itself = _argument(0) + _if_in([0], allow) + refuse

    def opening(flags: int) -> bytes:
        # Before its third version, Landlock lets a file be emptied by opening it for reading.
        emptying = _if_in([_O_TRUNC, _O_TRUNC | _O_ACCMODE], refuse)
        return _argument(flags, _O_TRUNC | _O_ACCMODE) + emptying + allow

    rules = {
        "open": opening(1),
        "openat": opening(2),
        "clone": _argument(0, _CLONE_NAMESPACES_OR_PARENT) + _if_in([0], allow) + refuse,
        # One of a pair of datagram sockets could send to any other socket.
        "socketpair": _argument(1, _SOCK_TYPE_MASK) + _if_in([_SOCK_STREAM], allow) + refuse,
        "ioctl": _argument(1) + _if_in(_IOCTL_QUERIES_AND_FLAGS, allow) + _fail(errno.ENOTTY),
        # Locks on Python's own files could carry messages, yet SQLite needs them to succeed.
        "flock": do_nothing,
        "fcntl": _argument(1)
        + _if_in(_FCNTL_DUP_AND_FLAGS, allow)
        + _if_in(_FCNTL_LOCKS, do_nothing)
        + refuse,
        # Landlock does not guard modes and times, yet `shutil.copy` and `shelve` must set them.
        **dict.fromkeys(["chmod", "fchmod", "fchmodat", "listxattr"], do_nothing),
        # `Path.touch` passes no times, and makes the file only if that call fails.
        "utimensat": _argument(2) + _if_in([0], refuse) + do_nothing,
        **dict.fromkeys(["prlimit64", "sched_setaffinity"], on_itself),
        **dict.fromkeys(["kill", "tkill", "tgkill"], allow if may_signal else on_itself),
        # Children stay in the strategy's process group, where they are counted and killed.
        **dict.fromkeys(["setsid", "setpgid"], do_nothing),
    }
    special = syscalls.numbers(syscalls.SPECIAL, machine)
    return b"".join(
        [
            _do(_LOAD, _ARCH_OFFSET),
            _do(_JUMP_IF_EQUAL, _AUDIT_ARCHES[machine], if_true=1),
            refuse,
            _do(_LOAD, _NUMBER_OFFSET),
            _if_in(list(syscalls.numbers(syscalls.ALLOWED, machine).values()), allow),
            *(_if_in([number], rules[name]) for name, number in special.items()),
            _do(_JUMP_IF_AT_LEAST, _FIRST_RECENT_CALL, if_true=1),
            refuse,
            _fail(errno.ENOSYS),
        ]
    )


def _do(operation: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    """Encode one instruction. A jump says how many of the following ones to skip."""
    return _INSTRUCTION.pack(operation, if_true, if_false, value)


def _fail(error: int) -> bytes:
    return _do(_RETURN, _RETURN_ERRNO | error)


def _argument(index: int, mask: int = 0xFFFFFFFF) -> bytes:
    """Load the low half of an argument, which is all that the kernel reads of these."""
    return _do(_LOAD, _ARGUMENTS_OFFSET + 8 * index) + _do(_AND, mask)


def _if_in(values: Sequence[int], then: bytes) -> bytes:
    """Run `then`, which must return, if the value that was last loaded is one of these."""
    *first, last = values
    jumps = [_do(_JUMP_IF_EQUAL, value, len(first) - index) for index, value in enumerate(first)]
    return b"".join(jumps) + _do(_JUMP_IF_EQUAL, last, 0, len(then) // _INSTRUCTION.size) + then
