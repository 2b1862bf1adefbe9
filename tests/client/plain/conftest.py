import pytest

from tests.support.line_client import LineClient


@pytest.fixture
async def terminal(server):
    """Starts a line client with these `Launch` fields, on `server` unless `to` names another."""
    opened = []

    def open(script=None, to=server, **flags):
        opened.append(LineClient.on(to, script, **flags))
        return opened[-1]

    yield open
    for each in opened:
        await each.close()
