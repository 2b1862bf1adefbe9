"""The line client in the test's own process, with a keyboard and a screen that the test holds."""

import asyncio
import io
import queue
import re
import time

from gamenight_client import Address
from gamenight_client.plain.app import run
from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.screen import Screen
from gamenight_client.session.launch import Launch

PATIENCE_SECONDS = 20


class Transcript(io.StringIO):
    encoding = "utf-8"

    def __init__(self):
        super().__init__()
        self.grew = asyncio.Event()

    def write(self, text):
        self.grew.set()
        return super().write(text)


class LineClient:
    """With a `script`, that is piped in. Without, lines are typed as by a person."""

    def __init__(self, launch, script=None, clock=time.monotonic):
        self._keys = queue.SimpleQueue()
        self._transcript = Transcript()
        self._read_up_to = 0
        if script is not None:
            self._keys.put(script.encode())
            self._keys.put(b"")
        keyboard = Keyboard(lambda _: self._keys.get(), live=script is None)
        self.task = asyncio.create_task(run(launch, keyboard, Screen(self._transcript), clock))

    @classmethod
    def on(cls, server, script=None, **flags):
        """It goes by the server's clock, which the test moves."""
        launch = Launch(address=Address.parse(server.address), **flags)
        return cls(launch, script, lambda: server.now)

    @property
    def text(self):
        return self._transcript.getvalue()

    def type(self, line):
        self._keys.put(f"{line}\n".encode())

    async def sees(self, pattern):
        """Wait for this to be printed, after whatever was last seen."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not (found := re.compile(pattern).search(self.text, self._read_up_to)):
                    self._transcript.grew.clear()
                    await self._transcript.grew.wait()
        except TimeoutError:
            raise AssertionError(f"No {pattern!r} in:\n{self.text}\n{self.task}") from None
        self._read_up_to = found.end()
        return found

    async def answers(self, pattern, line):
        await self.sees(pattern)
        self.type(line)

    async def finished(self):
        """All that was printed, once the client has exited with 0."""
        await asyncio.wait([self.task], timeout=PATIENCE_SECONDS)
        assert self.task.done(), self.text
        assert self.task.result() == 0
        return self.text

    async def close(self):
        """As when the terminal is closed."""
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)
        self._keys.put(b"")
