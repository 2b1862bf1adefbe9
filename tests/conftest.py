import gc
import os
import signal
import sys
from contextlib import AsyncExitStack
from itertools import count

import pytest
from hypothesis import settings

from gamenight_client import Client
from tests.support.hosting import Hosted
from tests.support.shortcuts import take_shortcuts
from tests.support.wire import Wire

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# Under `nohup`, or in the background, the programs under test would inherit these as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

# Where Python may keep no bytecode, compiling is most of what each new process does.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

gc.set_threshold(50_000)
take_shortcuts()


def pytest_collection_finish():
    """The modules and the tests stay to the end, so the garbage collector need not visit them."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMENIGHT_HOME", str(tmp_path / "home"))


@pytest.fixture
async def start_server(tmp_path):
    """Starts servers with the given `Settings`, each on a data folder of its own."""
    numbers = count(1)
    async with AsyncExitStack() as stack:

        async def start(**settings):
            hosted = Hosted(**{"data": tmp_path / f"server{next(numbers)}"} | settings)
            await hosted.start()
            stack.push_async_callback(hosted.stop)
            return hosted

        yield start


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
async def connect(server):
    """Connects a `Client`, to `server` unless `to` names another."""
    async with AsyncExitStack() as stack:

        async def connect(name, to=server, **options):
            return await stack.enter_async_context(Client(to.address, name=name, **options))

        yield connect


@pytest.fixture
async def wire(server):
    """Opens a bare `Wire`, which says hello if it is given a name."""
    wires = []

    async def open(name=None, to=server, **hello):
        wires.append(await Wire.open(to.address))
        if name is not None:
            await wires[-1].do("hello", name=name, **hello)
        return wires[-1]

    yield open
    for opened in wires:
        if not opened.socket.transport.is_closing():
            opened.socket.transport.abort()
