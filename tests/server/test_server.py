import asyncio
import socket
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gamenight_client import CannotConnect, GamenightError
from gamenight_server.server import RESERVED_FILES, SPARE_SOCKETS
from tests.support.wire import Wire, seat_and_start


async def get(server, path):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: here\r\n\r\n".encode())
    head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
    writer.close()
    return int(head.split()[1]), body


async def test_health_and_metrics_are_served_on_the_same_port(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "connect4")
    await bob.move({"column": 0})
    await ann.move({"column": 0})
    assert await get(server, "/healthz") == (200, "ok\n")
    assert (await get(server, "/secrets"))[0] == 404
    metrics = (await get(server, "/metrics"))[1].splitlines()
    expected = ["connections 2.0", "rooms 1.0", "moves_total 1.0"]
    expected += ['errors_total{code="not_your_turn"} 1.0', "commit_seconds_count 9.0"]
    assert {f"gamenight_{line}" for line in expected} <= set(metrics)


async def test_web_pages_are_refused_unless_allowed(start_server):
    server = await start_server(origins=["http://Games.lan/"])
    await (await Wire.open(server.address, origin="http://games.lan")).socket.close()
    with pytest.raises(InvalidStatus, match="403"):
        await Wire.open(server.address, origin="http://elsewhere.lan")


async def test_another_protocol_version_is_told_which_is_spoken(server):
    with pytest.raises(InvalidStatus) as refusal:
        await Wire.open(server.address, subprotocols=["gamenight.v0"])
    assert refusal.value.response.headers["Gamenight-Protocol"] == "gamenight.v1"


async def test_a_busy_port_gets_a_sentence_and_no_data_folder(server, start_server, tmp_path):
    with pytest.raises(GamenightError, match=f"Port {server.port} is already in use"):
        await start_server(port=server.port, data=tmp_path / "unused")
    assert not (tmp_path / "unused").exists()


async def test_two_hundred_players_may_share_an_address(server, wire):
    await asyncio.gather(*(wire(f"player {number}") for number in range(200)))
    assert server.hub.connections == 200


@pytest.mark.parametrize(
    "limit", [{"max_connections": 2}, {"file_limit": 2 + RESERVED_FILES + SPARE_SOCKETS}]
)
async def test_a_full_server_names_its_limit_and_stays_healthy(start_server, connect, limit):
    server = await start_server(**limit)
    ann, _ = await connect("Ann", to=server), await connect("Bob", to=server)
    dawdlers = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(60)]
    with pytest.raises(CannotConnect, match="limit of 2 connections"):
        await connect("Cy", to=server)
    assert (await get(server, "/healthz"))[0] == 200
    assert (await ann.list_rooms()).people == ["Ann", "Bob"]
    for dawdler in dawdlers:
        dawdler.close()


async def test_nobody_is_timed_out_for_the_hosts_sleep(server, wire, monkeypatch, caplog):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob])
    await server.advance(50)
    caplog.set_level("INFO")
    server.now += 600
    monkeypatch.setattr(time, "time", lambda calendar=time.time: calendar() + 600)
    while "asleep" not in caplog.text:
        await ann.sync()
    await server.advance(59)
    assert (await ann.sync()).state["to_act"] == [0]
    await server.advance(1)
    assert (await ann.sync()).state["to_act"] == [1]


async def test_a_restart_brings_back_the_seats_and_the_cards(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], bots=1)
    await ann.move({"move": "take"})
    await server.advance(30)
    await ann.sync()
    await server.restart()
    await ann.socket.wait_closed()
    assert ann.socket.close_code == 1012
    back = await wire("Ann", token=ann.token)
    # Bob is not back yet, so his allowance comes before his turn timer.
    assert back.state == ann.state | {"seconds_left": 300 + 60}


async def test_on_a_full_disk_nothing_unrecorded_is_shown_and_play_resumes(server, wire, caplog):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "2048")
    database = server.server.store.database
    database.execute("PRAGMA max_page_count = 1")  # SQLite's own full disk: no file growth
    with pytest.raises(ConnectionClosed, match="1012"):  # noqa: PT012
        while True:
            if ann.state["result"]:
                await bob.do("ready")
                await ann.do("ready")
            for racer in (ann, bob):
                if (await racer.sync()).state["legal"]:
                    await racer.move(racer.state["legal"][0])
    assert "check that the disk has room" in caplog.text
    await server.advance(5)
    assert await get(server, "/healthz") == (
        503,
        "Cannot write the journal: database or disk is full.\n",
    )
    database.execute("PRAGMA max_page_count = 100000")
    await server.advance(2)
    assert (await get(server, "/healthz"))[0] == 200
    for racer in (ann, bob):
        back = await wire("anyone", token=racer.token)
        assert back.state["turn"] == racer.state["turn"]
        assert back.state["view"]["board"] == racer.state["view"]["board"]


async def test_a_fault_in_one_connection_costs_no_other_its_turn(server, wire, monkeypatch):
    ann, bob = await wire("Ann"), await wire("Bob")
    monkeypatch.setattr(server.hub, "refuse", None)
    await ann.socket.send("text, which can now not be refused")
    assert await bob.ask("list") == "ok"
    await ann.socket.wait_closed()
