"""The limit on what all clients together have left unread."""

from typing import Final, Protocol

MAX_TOTAL_UNSENT_BYTES: Final = 32 * 1024 * 1024


class SlowClient(Protocol):
    def cut_off(self, reason: str) -> None: ...


class Unsent:
    def __init__(self) -> None:
        self._bytes: dict[SlowClient, int] = {}
        """Each count is as of that client's last write. The first has been behind for longest."""
        self._total = 0

    def note(self, client: SlowClient, unsent_bytes: int) -> None:
        self._total += unsent_bytes - self._bytes.get(client, 0)
        self._bytes[client] = unsent_bytes
        # A single client may exceed the limit, so that a record of any length can be fetched.
        while self._total > MAX_TOTAL_UNSENT_BYTES and len(self._bytes) > 1:
            self.forget(slowest := next(iter(self._bytes)))
            slowest.cut_off(f"All clients together left {MAX_TOTAL_UNSENT_BYTES} bytes unread.")

    def forget(self, client: SlowClient) -> None:
        self._total -= self._bytes.pop(client, 0)
