"""Ctrl-C and its kin, for programs that have rooms to leave before they end."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def on_stop_signals(handler: Callable[..., object] | signal.Handlers) -> Iterator[None]:
    """Handle them for a while. A hang-up that is being ignored, as under nohup, stays so."""
    before = {
        number: signal.signal(number, handler)
        for number in _STOP_SIGNALS
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
