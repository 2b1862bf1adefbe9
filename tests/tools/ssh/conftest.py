import asyncio
import sys
from contextlib import AsyncExitStack

import pytest

from gamenight_tools.ssh import gateway
from gamenight_tools.ssh.service import Service


@pytest.fixture
async def start_ssh(start_server, tmp_path, monkeypatch):
    """Starts a server whose helper runs in this process, and returns a client for it."""
    from tests.support.ssh import OpenSsh

    loop = asyncio.get_running_loop()

    class Helper:
        def __init__(self, setup):
            self.service = Service(setup, loop)

        def give(self, guest):
            loop.call_soon_threadsafe(self.service.accept, guest.dup())

        def close(self):
            loop.call_soon_threadsafe(self.service.stop)
            asyncio.run_coroutine_threadsafe(self.service.run(), loop).result()

    monkeypatch.setattr(gateway, "Helper", Helper)
    for stream in ("stdout", "stderr"):  # Apps that overlap do not put these back.
        monkeypatch.setattr(sys, stream, getattr(sys, stream))
    async with AsyncExitStack() as stack:

        async def start(**settings):
            way_in = gateway.Gateway()
            hosted = await start_server(on_ssh=way_in.take, **settings)
            keys, server = hosted.settings.data / "keys", hosted.server
            serving = way_in.serving(keys, "127.0.0.1", hosted.port, server.admit)
            server.publish_ssh(await stack.enter_async_context(serving))
            client = stack.enter_context(OpenSsh(tmp_path, hosted.port))
            client.server, client.gateway = hosted, way_in
            return client

        yield start


@pytest.fixture
async def ssh(start_ssh):
    return await start_ssh()
