"""Every call from a server into a game's code goes through a `Guard`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, TypeVar, TypeVarTuple

from gamenight_protocol.errors import ErrorCode, Refused

LOOPS_THAT_END_NEW_MATCHES: Final = 2
LOOPS_THAT_END_ALL_MATCHES: Final = 3

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Overdue(BaseException):
    """The watchdog raises this inside a game's code, where `except Exception` misses it."""


class GameFault(Exception):
    """A game's code was stuck, or raised what would end the process. The cause has the line."""


class BrokenRules(Exception):
    """A game's code did what the server cannot work with."""


class Guard:
    """A guard has no clock. The watchdog finds `run` on the stack, so a call costs little."""

    __slots__ = ("_most_loops", "loops")

    def __init__(self, most_loops: int = 1) -> None:
        self.loops = 0
        self._most_loops = most_loops

    def run(self, code: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Whatever goes wrong, the caller gets an `Exception`.

        That includes `KeyboardInterrupt`: under an event loop, Ctrl-C acts through its handler.
        """
        if self.loops >= self._most_loops:
            raise GameFault("This code has been stuck before, and is not run until a restart.")
        try:
            return code(*arguments)
        except Exception:
            raise
        except Overdue as fault:
            self.loops += 1
            raise GameFault("The game's code was stuck, and has been stopped.") from fault
        except BaseException as fault:
            raise GameFault(f"The game's code raised {type(fault).__name__}.") from fault


@dataclass(frozen=True, slots=True)
class Guards:
    """One game's guards. A match can do without `scene` and `redeal`, so each has its own."""

    rules: Guard = field(default_factory=lambda: Guard(LOOPS_THAT_END_ALL_MATCHES))
    scene: Guard = field(default_factory=Guard)
    redeal: Guard = field(default_factory=Guard)

    def check_on_offer(self) -> None:
        """Every table waits while a loop runs, so nobody may set one off again and again."""
        if self.rules.loops >= LOOPS_THAT_END_NEW_MATCHES:
            problem = "That game's code keeps getting stuck, so it is off until the host restarts."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)
