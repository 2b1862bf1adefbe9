"""A server of any version, and a client that needs nothing of ours to talk to it."""

import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import msgpack
import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

# Its records and states are long, so that megabytes take seconds to make and not an evening.
BULKY = """
from dataclasses import replace
from gamenight_server.games import BaseOptions
from gamenight_server.games.simple21 import Simple21
class Padded(BaseOptions, frozen=True):
    padding: str = ""
class Bulky(Simple21):
    spec = replace(Simple21.spec, name="bulky", options=Padded)
    def rematch_options(self, options, seed):
        return Padded("x" * 2_500_000)
"""


@dataclass
class Host:
    port: int
    process: psutil.Process
    start_seconds: float

    def memory(self) -> str:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        peak, now = (int(kib) // 1024 for kib in re.findall(r"Vm(?:HWM|RSS):\s+(\d+)", status))
        return f"{now} MiB (peak {peak})"


@dataclass
class Rig:
    gamenight: str
    folder: Path

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @contextmanager
    def host(self) -> Iterator[Host]:
        """It ends by `kill -9`, and so do its bots."""
        (plugin := self.folder / "bulky.py").write_text(BULKY)
        flags = ["--bind", "127.0.0.1", "--port", "0", "--data", self.data, "--plugin", plugin]
        command, began = [self.gamenight, "host", *map(str, flags)], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as host:
            process = psutil.Process(host.pid)
            try:
                found = (re.search(rb"join \S+:(\d+)", line) for line in host.stdout or ())
                port = int(next(filter(None, found))[1])
                yield Host(port, process, time.perf_counter() - began)
            finally:
                for each in [*process.children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()


class Line:
    def __init__(self, websocket: ClientConnection) -> None:
        self.websocket = websocket
        self.last: dict[str, Any] = {}

    @classmethod
    async def open(cls, port: int, name: str | None, *, narrow: bool = False) -> Self:
        plain = socket.socket()
        if narrow:
            plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # small system buffers
        plain.connect(("127.0.0.1", port))
        protocols, url = [Subprotocol("gamenight.v1")], f"ws://127.0.0.1:{port}"
        line = cls(await connect(url, sock=plain, subprotocols=protocols, max_size=None))
        if name:
            await line.ask("hello", name=name)
        return line

    def send(self, commands: list[dict[str, Any]]) -> None:
        protocol = self.websocket.protocol
        for command in commands:
            protocol.send_binary(msgpack.packb(command))
        self.websocket.transport.write(b"".join(protocol.data_to_send()))

    async def hear(self) -> str:
        message = msgpack.unpackb(await self.websocket.recv(decode=False))
        self.last[message["type"]] = message
        return str(message["type"])

    async def ask_all(self, commands: list[dict[str, Any]]) -> None:
        self.send([command | {"id": 1} for command in commands])
        for _ in commands:
            while await self.hear() not in ("ok", "error"):
                pass

    async def ask(self, type: str, times: int = 1, **fields: Any) -> float:
        """Returns the seconds that it took."""
        began = time.perf_counter()
        await self.ask_all([{"type": type, **fields}] * times)
        return time.perf_counter() - began

    async def start(self, **terms: Any) -> None:
        await self.ask("create", **terms)
        await self.ask("ready")

    async def move(self) -> float:
        state = self.last["state"]
        action = state["legal"][0]
        return await self.ask("act", match=state["match"], turn=state["turn"], action=action)
