import asyncio

import pytest

from gamenight_client import (
    Client,
    Disconnected,
    Interrupted,
    Reconnected,
    Reconnecting,
    Refused,
)
from gamenight_client.connection import link


@pytest.fixture(autouse=True)
def _retry_at_once(monkeypatch):
    monkeypatch.setattr(link, "FIRST_RETRY_SECONDS", 0.001)


class Wifi:
    """A relay to the server that can lose all that goes either way."""

    def __init__(self, server):
        self.port, self.up, self.down = server.port, True, True

    async def relay(self, reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(
            self.pump(reader, to_server, "up"), self.pump(from_server, writer, "down")
        )

    async def pump(self, reader, writer, way):
        try:
            while data := await reader.read(65536):
                if getattr(self, way):
                    writer.write(data)
        except ConnectionError:
            pass
        finally:
            writer.close()


@pytest.fixture
async def wifi(server):
    wifi = Wifi(server)
    relay = await asyncio.start_server(wifi.relay, "127.0.0.1", 0)
    wifi.address = f"127.0.0.1:{relay.sockets[0].getsockname()[1]}"
    yield wifi
    relay.close()


async def until(client, kind):
    async for event in client:
        if isinstance(event, kind):
            return event
    raise AssertionError


async def start_connect4(ann, bob):
    await bob.join((await ann.create("connect4")).room)
    await bob.ready()
    await ann.ready()


@pytest.mark.parametrize("lost", ["up", "down"])
async def test_a_move_counts_once_whether_it_or_its_answer_was_lost(server, connect, wifi, lost):
    ann, bob = await connect("Ann", to=wifi), await connect("Bob")
    await start_connect4(ann, bob)
    setattr(wifi, lost, False)
    move = asyncio.create_task(ann.act({"column": 3}))
    await server.settle()
    ann.drop()
    wifi.up = wifi.down = True
    await move
    assert ann.state.view["columns"][3] == [0]
    assert (ann.state.turn, ann.my_turn) == (1, False)


async def test_a_silent_network_is_noticed_and_the_seat_regained(connect, wifi):
    ann, bob = await connect("Ann", to=wifi, keepalive_seconds=0.2), await connect("Bob")
    await start_connect4(ann, bob)
    wifi.up = wifi.down = False
    await until(ann, Reconnecting)
    wifi.up = wifi.down = True
    assert await until(ann, Reconnected) == Reconnected(fresh_start=False)
    assert (ann.state.seat, ann.my_turn) == (0, True)


async def test_chat_is_not_sent_twice(server, connect, wifi):
    ann = await connect("Ann", to=wifi)
    wifi.down = False
    chat = asyncio.create_task(ann.chat("hello"))
    await server.settle()
    ann.drop()
    with pytest.raises(Interrupted):
        await chat


async def test_a_server_that_forgot_the_player_means_a_fresh_start(server, connect):
    ann = await connect("Ann")
    await ann.create("2048")
    await server.restart(data=None)
    assert await until(ann, Reconnected) == Reconnected(fresh_start=True)
    assert (ann.name, ann.room) == ("Ann", None)


async def test_a_taken_name_gets_a_number(connect):
    names = [(await connect("x" * 24)).name for _ in range(3)]
    assert names == ["x" * 24, "x" * 22 + " 2", "x" * 22 + " 3"]


async def test_a_replaced_client_does_not_fight_back(connect):
    old = await connect("Ann")
    await connect("Ann", token=old.welcome.token)
    with pytest.raises(Disconnected, match="somewhere else") as end:
        await until(old, Reconnecting)
    assert end.value.code == 4001


async def test_patience_runs_out(server):
    async with Client(server.address, name="Ann", patience_seconds=0.05) as ann:
        await server.stop()
        with pytest.raises(Disconnected, match="did not come back"):
            await until(ann, Reconnected)


async def test_getting_ready_twice_sends_it_once(server, connect, wifi):
    ann = await connect("Ann", to=wifi)
    await ann.create("connect4")
    await ann.ready()
    wifi.up = False  # a second `ready` would now wait for ever
    await ann.ready()
    assert ann.room.seats[0].ready


@pytest.mark.parametrize("text", ["\udcff", "x" * 20_000, 2**70, object()], ids=range(4))
async def test_what_cannot_be_sent_is_refused_and_costs_no_connection(connect, text):
    ann = await connect("Ann")
    with pytest.raises(Refused, match=r"cannot be sent|too long"):
        await ann.chat(text)
    assert (await ann.list_rooms()).people == ["Ann"]


async def test_a_client_that_was_closed_at_once_keeps_nobody_waiting(server):
    async with Client(server.address, name="Ann") as ann:
        pass
    async with asyncio.timeout(5):
        with pytest.raises(Disconnected):
            await ann.chat("Anyone?")
        with pytest.raises(Disconnected):
            [event async for event in ann]
