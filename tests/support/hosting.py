"""A real server in the test's own process, on a clock that the test moves."""

import asyncio
from dataclasses import replace

from gamenight_server.catalog import BUILT_IN
from gamenight_server.server import Server
from gamenight_server.settings import Settings

ADMIN_KEY = "the host's key"


class Hosted:
    def __init__(self, data, **settings):
        self.now = 1000.0
        defaults = {"data": data, "port": 0, "bot_pace": 0, "admin_key": ADMIN_KEY}
        defaults["stopwatch"] = lambda: self.now  # so commands cost nothing
        defaults["games"] = settings.pop("games", None) or BUILT_IN
        self.settings = Settings(**defaults | settings, clock=lambda: self.now)
        self.server = None
        self.waits_for_the_disk = True

    @property
    def port(self):
        return self.settings.port

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def hub(self):
        return self.server.hub

    async def start(self, **changes):
        self.server = await Server(replace(self.settings, **changes)).__aenter__()
        self.settings = replace(self.server.settings, port=self.server.port)

    async def stop(self):
        server, self.server = self.server, None
        if server:
            await server.__aexit__()

    async def restart(self, **changes):
        """Stop, and start again on the same port and data folder."""
        await self.stop()
        await self.start(**changes)

    async def advance(self, seconds):
        """Move the clock, in steps short enough for the clients to answer the server's pings."""
        end = self.now + seconds + 0.06  # timers fire in steps of 0.05 s
        while self.now < end:
            await self.settle()
            self.now = min(self.now + 5, end)
            self.server.tick()
        await self.settle()

    async def settle(self):
        """Let what is already in the loopback sockets be read and answered."""
        for _ in range(12):
            await asyncio.sleep(0)
            if self.server and self.waits_for_the_disk:
                self.server.store.wait()
