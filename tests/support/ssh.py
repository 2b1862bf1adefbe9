"""OpenSSH's own client, with none of the user's configuration, keys or known hosts."""

import asyncio
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress

import pyte
import pytest

PATIENCE_SECONDS = 30

pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")
termios = pytest.importorskip("termios")
if not shutil.which("ssh"):
    pytest.skip("needs OpenSSH's client, `ssh`, on PATH", allow_module_level=True)


class OpenSsh(ExitStack):
    def __init__(self, folder, port):
        super().__init__()
        self.folder, self.port = folder, port

    def key(self, name):
        path = self.folder / name
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

    def options(self, key=None):
        settings = {
            "Port": self.port,
            "UserKnownHostsFile": self.folder / "known_hosts",
            "GlobalKnownHostsFile": os.devnull,
            "StrictHostKeyChecking": "accept-new",
            "IdentityAgent": "none",
            "IdentitiesOnly": "yes",
            "IdentityFile": key or "none",
        }
        return ["-F", os.devnull, *(f"-o{name}={value}" for name, value in settings.items())]

    async def run(self, *arguments, typed="", key=None, program="ssh"):
        """With no terminal. Both streams end up in `stdout`."""
        return await asyncio.to_thread(
            subprocess.run,
            [program, *self.options(key), *map(str, arguments)],
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    def terminal(self, user="guest", *flags, key=None, size=(80, 24)):
        command = ["ssh", *self.options(key), *flags, f"{user}@127.0.0.1"]
        self.callback((window := Window(command, size)).close)
        return window


class Window:
    def __init__(self, command, size):
        self.raw = b""
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        env = os.environ | {"TERM": "xterm-256color"}
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=env
        )
        os.close(theirs)
        os.set_blocking(self._terminal, False)

    @property
    def lines(self):
        with suppress(OSError):
            while drawn := os.read(self._terminal, 65536):
                self.raw += drawn
                self._stream.feed(drawn)
        if self._screen.dirty:
            self._lines = self._screen.display
            self._screen.dirty.clear()
        return self._lines

    @property
    def text(self):
        return "\n".join(self.lines)

    def type(self, text):
        os.write(self._terminal, text.encode())

    def click(self, text):
        row, line = next((y, line) for y, line in enumerate(self.lines, 1) if text in line)
        place = f"\x1b[<0;{line.index(text) + 1};{row}"
        self.type(f"{place}M{place}m")

    def resize(self, columns, rows):
        termios.tcsetwinsize(self._terminal, (rows, columns))
        self._screen.resize(rows, columns)
        self.process.send_signal(signal.SIGWINCH)

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not (self.lines and condition()):
                    await asyncio.sleep(0.03)
        except TimeoutError:
            raise AssertionError(f"It never came. The screen is:\n{self.text}") from None

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def answer(self, question, text):
        await self.sees(question)
        self.type(f"{text}\r")

    async def ended(self):
        """Return all that was written after the full screen was left."""
        await self.until(lambda: self.process.poll() is not None and self.lines)
        return self.raw.rpartition(b"\x1b[?1049l")[2].decode()

    def close(self):
        if self._terminal is not None:
            self.process.kill()
            self.process.wait()
            os.close(self._terminal)
            self._terminal = None
