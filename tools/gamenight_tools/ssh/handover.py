"""Both ends of the line by which the server passes sockets to the helper. Every call blocks."""

import base64
import hmac
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Final, cast

import msgspec

from gamenight_protocol.processes import claim_pipes, environment_without_settings, spawn_python

GOODBYE_SECONDS: Final = 2
"""The helper has this long to restore its guests' terminals once the server has gone."""

_PROGRAM: Final = ["-m", "gamenight_tools.ssh.helper"]
_ABOUT_THE_HOSTS_TERMINAL: Final = ("TEXTUAL", "TERM", "COLOR", "NO_COLOR", "COLUMNS", "LINES")
# Textual caches each style's codes for the whole process, so all guests get the same 256 colours.
_FOR_TEXTUAL: Final = {"TEXTUAL_COLOR_SYSTEM": "256", "TEXTUAL_ANIMATIONS": "none"}


class Setup(msgspec.Struct, frozen=True):
    """All that the helper is told. It has neither the password nor the admin key."""

    host_key: bytes
    guests_file: str
    door_port: int
    """On loopback. The helper's clients reach the server here."""
    door_secret: bytes
    host: str
    """With `port`, the server as guests know it."""
    port: int

    def ticket(self, address: str) -> str:
        """Return the path by which a client shows the door whose address it plays from."""
        return f"/{address.encode().hex()}/{self._signature(address)}"

    def address_on(self, ticket: str) -> str:
        """Raises `ValueError` unless the helper made the ticket."""
        _, encoded, signature = ticket.split("/")
        address = bytes.fromhex(encoded).decode()
        if not hmac.compare_digest(signature.encode(), self._signature(address).encode()):
            raise ValueError("The ticket is forged.")
        return address

    def _signature(self, address: str) -> str:
        return hmac.digest(self.door_secret, address.encode(), "sha256").hex()


class Helper:
    """The server's end. Its methods raise `OSError` if the process has died."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._pid: int | None = None
        """As the helper gives it, since on Windows our child may be only a launcher."""
        inherited = environment_without_settings().items()
        env = {
            name: text for name, text in inherited if not name.startswith(_ABOUT_THE_HOSTS_TERMINAL)
        }
        self._requests: IO[bytes]
        if sys.platform == "win32":
            self._process = spawn_python(_PROGRAM, env=env | _FOR_TEXTUAL)
            self._requests = cast(IO[bytes], self._process.stdin)
        else:
            self._line, theirs = socket.socketpair()
            with theirs:
                self._process = spawn_python(
                    _PROGRAM, env=env | _FOR_TEXTUAL, stdin=theirs.fileno()
                )
            self._requests = self._line.makefile("wb")
        self._answers = cast(IO[bytes], self._process.stdout)

    def give(self, guest: socket.socket) -> None:
        """Return once the helper has its own copy of the socket."""
        if self._pid is None:
            self._send(msgspec.json.encode(self._setup))
            self._pid = int(self._answer())
        if sys.platform == "win32":
            self._send(base64.b64encode(guest.share(self._pid)))
        else:
            socket.send_fds(self._line, [b"\n"], [guest.fileno()])
        self._answer()

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        if sys.platform != "win32":
            self._line.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GOODBYE_SECONDS)
        self._process.kill()
        self._process.wait()
        self._answers.close()

    def _send(self, line: bytes) -> None:
        self._requests.write(line + b"\n")
        self._requests.flush()

    def _answer(self) -> bytes:
        if not (line := self._answers.readline()):
            raise BrokenPipeError("The helper has ended.")
        return line


class Parent:
    """The helper's end."""

    def __init__(self) -> None:
        self._requests, self._answers = claim_pipes()
        self.setup = msgspec.json.decode(self._requests.readline(), type=Setup)

    def sockets(self) -> Iterator[socket.socket]:
        """They end when the server does, however it ends."""
        with suppress(OSError):
            while guest := self._ask_for_socket():
                yield guest

    def _ask_for_socket(self) -> socket.socket | None:
        self._answers.write(b"%d\n" % os.getpid())
        self._answers.flush()
        if sys.platform == "win32":
            shared = self._requests.readline()
            return socket.fromshare(base64.b64decode(shared)) if shared else None
        with socket.socket(fileno=os.dup(self._requests.fileno())) as line:
            files = socket.recv_fds(line, 1, 1)[1]
        return socket.socket(fileno=files[0]) if files else None
