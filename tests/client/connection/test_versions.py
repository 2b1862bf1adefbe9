"""Meeting a server of another revision of the protocol."""

import pytest

from gamenight_client import CannotConnect, Disconnected, Reconnecting
from gamenight_protocol.limits import REVISION

SERVERS_REVISION = "gamenight_server.core.commands.hello.REVISION"


async def test_an_older_server_is_refused_with_advice(connect, monkeypatch):
    monkeypatch.setattr(SERVERS_REVISION, REVISION - 1)
    with pytest.raises(CannotConnect, match=r"too old.*Ask the host to upgrade") as refusal:
        await connect("Ann")
    assert refusal.value.obstacle == "version"


async def test_a_later_revision_only_adds_so_the_client_plays(connect, monkeypatch):
    monkeypatch.setattr(SERVERS_REVISION, REVISION + 1)
    assert (await (await connect("Ann")).create("connect4")).game == "connect4"


async def test_a_client_stops_reconnecting_when_an_older_server_comes_back(
    server, connect, monkeypatch
):
    monkeypatch.setattr("gamenight_client.connection.link.FIRST_RETRY_SECONDS", 0)
    ann = await connect("Ann")
    monkeypatch.setattr(SERVERS_REVISION, REVISION - 1)
    await server.restart()
    while not isinstance(await anext(ann), Reconnecting):
        pass
    with pytest.raises(Disconnected, match=r"too old.*Ask the host to upgrade"):
        await anext(ann)
