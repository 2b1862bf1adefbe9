"""A user's strategy: a Python file with one function from a state to an action."""

import inspect
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from pprint import pformat
from types import ModuleType
from typing import Any, cast

from gamenight_protocol.codec import as_sent, decode_message, encode
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import resolved
from gamenight_protocol.files.reading import PYTHON_FILE, read_bytes
from gamenight_protocol.limits import MAX_COMMAND_BYTES
from gamenight_protocol.messages import State
from gamenight_protocol.modules import NotUtf8, run_as_module
from gamenight_protocol.text import excerpt, printable

_ADVICE = "Define `def choose(state):`, which returns one of `state.legal`."
_OUR_MODULES = (__name__, run_as_module.__module__)


class StrategyFailed(GamenightError):
    """The strategy raised an exception, or chose a move that it may not make."""

    def __init__(self, cause: str, state: State) -> None:
        where = f"It was seat {state.seat} in match {state.match}, after {state.turn} of its moves."
        shown = [f"{name} = {_pretty(getattr(state, name))}" for name in ("view", "legal")]
        super().__init__("\n".join([cause, "", where, *(f"state.{line}" for line in shown)]))


class IllegalMove(StrategyFailed):
    def __init__(self, file: Path, action: object, state: State) -> None:
        self.description = f"returned {excerpt(repr(action))}, which is not a legal move"
        super().__init__(
            f"The strategy in {file} {self.description}. Return one of `state.legal`.", state
        )


@dataclass(frozen=True)
class Strategy:
    file: Path
    function: Callable[[State], object]

    @classmethod
    def load(cls, file: Path) -> "Strategy":
        """The file's `choose`, or else its only public function. Raises `GamenightError`."""
        return cls(file, _function_in(_run(file), file))

    def choose(self, state: State) -> Any:
        """One of `state.legal`, or another map for the game to judge. Raises `StrategyFailed`."""
        # It gets a copy, so that sorting or popping what it is given changes nothing here.
        copy = cast(State, decode_message(encode(state)))
        try:
            action = self.function(copy)
        except (Exception, SystemExit) as error:
            cause = f"The strategy in {self.file} raised an exception.\n{_trace(error)}"
            raise StrategyFailed(cause, state) from error
        with suppress(TypeError, ValueError, OverflowError, RecursionError):
            sent = action if action in state.legal else as_sent(action)
            if sent in state.legal:
                return state.legal[state.legal.index(sent)]
            if isinstance(sent, dict) and len(encode(sent)) <= MAX_COMMAND_BYTES:
                return sent
        raise IllegalMove(self.file, action, state)


def _run(file: Path) -> ModuleType:
    path = resolved(file)
    try:
        source = read_bytes(path, PYTHON_FILE)
    except OSError as error:
        raise GamenightError(f"Cannot read the strategy {file}: {error.strerror}.") from None
    # Its neighbours can be imported, but last, so that a strategy in random.py shadows nothing.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        return run_as_module("gamenight_strategy", path, source)
    except NotUtf8:
        raise GamenightError(f"The strategy {file} is not UTF-8 text. Save it as UTF-8.") from None
    except (Exception, SystemExit) as error:
        raise GamenightError(f"The strategy {file} cannot be loaded.\n{_trace(error)}") from error


def _function_in(module: ModuleType, file: Path) -> Callable[[State], object]:
    public = [
        name
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__ and name[0] != "_"
    ]
    names = ["choose"] if callable(getattr(module, "choose", None)) else public
    if len(names) != 1:
        found = (
            f"several functions ({', '.join(names)}) but no `choose`" if names else "no function"
        )
        raise GamenightError(f"The strategy {file} has {found}. {_ADVICE}")
    function: Callable[[State], object] = getattr(module, names[0])
    if inspect.iscoroutinefunction(function):
        raise GamenightError(f"In {file}, `{names[0]}` must not be `async`. {_ADVICE}")
    try:
        inspect.signature(function).bind(cast(State, None))
    except (TypeError, ValueError):
        raise GamenightError(f"In {file}, `{names[0]}` must take one argument. {_ADVICE}") from None
    return function


def _trace(error: BaseException) -> str:
    """Format the traceback, starting at the user's own code."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in _OUR_MODULES:
        frames = frames.tb_next
    return _as_text("".join(traceback.format_exception(type(error), error, frames)))


def _pretty(value: object) -> str:
    return _as_text(pformat(value, compact=True, sort_dicts=False)).replace("\n", "\n" + " " * 13)


def _as_text(lines: str) -> str:
    return "\n".join(
        line if line.isprintable() else printable(line) for line in lines.rstrip().split("\n")
    )
