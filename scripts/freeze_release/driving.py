"""Using gamenight from outside: its command, a terminal, and a bare WebSocket."""

import json
import os
import select
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

COMMAND = (sys.executable, "-m", "gamenight")
PATIENCE_SECONDS = 30


def to_json(value: Any) -> Any:
    """JSON has no binary values, so each becomes `{"hex": ...}`."""
    return json.loads(json.dumps(value, default=lambda binary: {"hex": binary.hex()}))


def from_json(value: Any) -> Any:
    def binary(map: dict[str, Any]) -> Any:
        return bytes.fromhex(map["hex"]) if map.keys() == {"hex"} else map

    return json.loads(json.dumps(value), object_hook=binary)


@dataclass
class Connection:
    socket: ClientConnection
    latest: dict[str, Any] = field(default_factory=dict)
    """The last message of each type, except those of a room that has been left."""
    unread: list[Any] = field(default_factory=list)
    last_id: int = 0

    def do(self, type: str, **fields: Any) -> None:
        """Send a command, and wait until it has been carried out."""
        self.last_id += 1
        self.socket.send(msgpack.packb({"type": type, "id": self.last_id, **fields}))
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        if answer["type"] != "ok":
            sys.exit(f"The release refused {type}: {answer}")

    def wait_for(self, type: str) -> None:
        while type not in self.latest:
            self.receive()

    def receive(self, seconds: float = PATIENCE_SECONDS) -> Any:
        message = msgpack.unpackb(self.socket.recv(seconds, decode=False))
        if message["type"] == "left":
            self.latest.pop("room", None)
            self.latest.pop("state", None)
        self.latest[message["type"]] = message
        self.unread.append(message)
        return message

    def catch_up(self) -> None:
        """Read all that has been sent so far, which is ahead of the answer to a ping."""
        self.socket.ping().wait(PATIENCE_SECONDS)
        with suppress(TimeoutError):
            while True:
                self.receive(0)


@dataclass
class Host:
    address: str
    admin_key: str
    sockets: ExitStack

    def connect(self) -> Connection:
        subprotocols = [Subprotocol("gamenight.v1")]
        url = f"ws://{self.address}"
        socket = connect(url, subprotocols=subprotocols, proxy=None, max_queue=None)
        return Connection(self.sockets.enter_context(socket))


@dataclass
class Release:
    """The gamenight that is installed in this Python, with a home folder of its own."""

    home: Path

    @property
    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if "GAMENIGHT_" not in name}
        return kept | {"GAMENIGHT_HOME": str(self.home), "TERM": "dumb"}

    def run(self, *arguments: str, typed: str = "") -> str:
        command = [*COMMAND, *arguments]
        return subprocess.check_output(
            command, input=typed, env=self.environment, text=True, timeout=PATIENCE_SECONDS
        )

    @contextmanager
    def host(self, data: Path, *flags: str) -> Iterator[Host]:
        """A server that ends by `kill -9`, with its clients still connected."""
        where = ["--bind=127.0.0.1", "--port=0", "--no-announce", f"--data={data}"]
        command = [*COMMAND, "host", *where, *flags]
        with ExitStack() as stack:
            server = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE)
            stack.enter_context(server)
            try:
                next(line for line in server.stdout or () if b"Ctrl-C" in line)
                admin = json.loads((data / "admin.json").read_bytes())
                yield Host(admin["address"], admin["key"], stack)
            finally:
                server.kill()
                server.wait()

    def at_a_terminal(self, arguments: Sequence[str], lines: Sequence[str]) -> str:
        """Type a line at each prompt, and then quit. Returns what the last prompt followed."""
        keyboard, terminal = os.openpty()
        process = subprocess.Popen(
            [*COMMAND, *arguments], stdin=terminal, stdout=terminal, env=self.environment
        )
        try:
            for line in [*lines, "quit"]:
                screen = b""
                while not screen.endswith(b"> "):
                    if not select.select([keyboard], [], [], PATIENCE_SECONDS)[0]:
                        raise TimeoutError(f"No prompt came after: {screen.decode()}")
                    screen += os.read(keyboard, 4096)
                os.write(keyboard, f"{line}\n".encode())
            process.wait(PATIENCE_SECONDS)
            return screen.decode()
        finally:
            process.kill()
            process.wait()
            os.close(keyboard)
            os.close(terminal)
