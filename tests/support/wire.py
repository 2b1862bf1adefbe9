"""A client that knows only `websockets` and `msgpack`, for testing the protocol as documented."""

import asyncio
import json
from itertools import count

import msgpack
from websockets.asyncio.client import connect


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []
        self._ids = count(1)

    @classmethod
    async def open(cls, address, **options):
        options = {"subprotocols": ["gamenight.v1"], "proxy": None, "max_queue": None} | options
        return cls(await connect(f"ws://{address}", ping_interval=None, close_timeout=1, **options))

    async def receive(self):
        async with asyncio.timeout(20):
            self.heard.append(msgpack.unpackb(await self.socket.recv()))
        return self.heard[-1]

    async def until(self, type, **fields):
        """The next message of this type that has these fields."""
        while True:
            message = await self.receive()
            if message["type"] == type and fields.items() <= message.items():
                return message

    async def send(self, type, **fields):
        await self.socket.send(msgpack.packb({"type": type, **fields}))

    def send_at_once(self, commands):
        """In one write, and before the server has another turn."""
        protocol = self.socket.protocol
        for command in commands:
            if self.socket.subprotocol.endswith("json"):
                protocol.send_text(json.dumps(command).encode())
            else:
                protocol.send_binary(msgpack.packb(command))
        self.socket.transport.write(b"".join(protocol.data_to_send()))

    async def ask(self, type, **fields):
        """Send a command, and return "ok" or the error's code."""
        id = next(self._ids)
        await self.send(type, id=id, **fields)
        while (message := await self.receive()).get("id") != id:
            pass
        return message.get("code", "ok")

    async def do(self, type, **fields):
        assert await self.ask(type, **fields) == "ok", self.heard[-1]

    async def sync(self):
        """Read all that the server has sent so far."""
        await self.do("list")
        del self.heard[-2:]
        return self

    async def move(self, action):
        await self.sync()
        return await self.ask(
            "act", match=self.state["match"], turn=self.state["turn"], action=action
        )

    def last(self, type):
        return next((message for message in reversed(self.heard) if message["type"] == type), None)

    @property
    def state(self):
        return self.last("state")

    @property
    def room(self):
        return self.last("room")

    @property
    def token(self):
        return self.last("welcome")["token"]


async def seat_and_start(wires, game="simple21", **terms):
    """Put these clients at one table, the first as its owner, and start the match."""
    owner, *guests = wires
    await owner.do("create", game=game, **{"seats": len(wires) + terms.get("bots", 0)} | terms)
    for guest in guests:
        await guest.do("join", room=owner.room["room"])
    for wire in wires:
        await wire.do("ready")
    for wire in wires:
        await wire.sync()
