"""The host's pause of the whole server."""

from collections.abc import Callable

from gamenight_server.core.world.journal import Log


class HostPause:
    def __init__(self, log: Log) -> None:
        self.active = log.is_paused()
        self.listeners: list[Callable[[], None]] = []
        """Called, in this order, when a pause has begun and when it has ended."""
        self._log = log

    def set(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            self._log.set_paused(active)
            for listener in self.listeners:
                listener()
