"""Where `bot` runs a strategy: in this process, or under the arena's limits in another."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Final

from gamenight_client.bots.autoplay import Choose
from gamenight_client.bots.strategy import Strategy, StrategyFailed
from gamenight_protocol.codec import encode
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import resolved
from gamenight_protocol.messages import State
from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.failures import trace_of
from gamenight_tools.arena.isolation.launcher import Spawner
from gamenight_tools.arena.isolation.messages import Failure, Line
from gamenight_tools.arena.isolation.supervisor import Supervisor
from gamenight_tools.arena.submissions.loose import read_alone

QUIET_SECONDS: Final = 2


@contextmanager
def without_limits(file: Path, say: Callable[[str], None]) -> Iterator[Choose]:
    """Run the strategy in this thread, where a debugger works."""

    def trace() -> Sequence[Line]:
        return trace_of(sys._current_frames()[thread], resolved(file))

    def choose(state: State) -> Any:
        with _waiting(f"{file} to choose a move", trace, say):
            return strategy.choose(state)

    thread = threading.get_ident()
    with _waiting(f"{file} to load", trace, say):
        strategy = Strategy.load(file)
    yield choose


@contextmanager
def within_limits(file: Path, say: Callable[[str], None], seconds: float) -> Iterator[Choose]:
    def choose(state: State) -> Any:
        with _waiting(f"{file} to choose a move", lambda: process.trace, say):
            reply = process.choose(encode(state), len(state.legal), None, seconds)
        if isinstance(reply, Failure):
            raise StrategyFailed(_describe(f"The strategy in {file} made no move.", reply), state)
        return state.legal[reply.choice] if reply.unlisted is None else reply.unlisted

    submission = read_alone(file)
    if submission.program is None:
        raise GamenightError(f"The strategy {file} cannot be loaded.\n{submission.problem}")
    with Supervisor(Spawner(quiet=False), Confinement.strongest()) as supervisor:
        process = supervisor.start()
        try:
            with _waiting(f"{file} to load", lambda: process.trace, say):
                failure = process.load(submission.program, None)
            if failure:
                raise GamenightError(_describe(f"The strategy {file} cannot be loaded.", failure))
            yield choose
        finally:
            supervisor.release(process)


def _describe(heading: str, failure: Failure) -> str:
    lines = [f"  {line}: {line.source}" for line in failure.trace]
    return "\n".join([heading, *lines, failure.message])


@contextmanager
def _waiting(
    what: str, trace: Callable[[], Sequence[Line]], say: Callable[[str], None]
) -> Iterator[None]:
    """Say so if it takes long. Meanwhile Ctrl-C acts at once: asyncio's would wait for the end."""

    def remark() -> None:
        where = f" It is at {lines[-1]}." if (lines := trace()) else ""
        say(f"Waiting for {what}.{where}")

    timer = threading.Timer(QUIET_SECONDS, remark)
    with ExitStack() as stack:
        stack.callback(timer.cancel)
        timer.start()
        handler = signal.getsignal(signal.SIGINT)
        if callable(handler) and threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, signal.default_int_handler)
        yield
