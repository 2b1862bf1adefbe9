import asyncio
import socket
from contextlib import suppress

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from gamenight_server.core.world.limits import ARRIVALS
from gamenight_server.net import timed_connection
from tests.support.wire import Wire, seat_and_start


async def closing_of(wire):
    with pytest.raises(ConnectionClosed) as closed:
        await wire.until("never")
    return closed.value.rcvd


async def is_cut_off(reader):
    with suppress(ConnectionError):
        await reader.read()
        return reader.at_eof()
    return True


async def test_text_is_refused_and_the_connection_lives_on(wire):
    ann = await wire("Ann")
    await ann.socket.send('{"type": "list"}')
    assert (await ann.receive())["code"] == "bad_message"
    assert await ann.ask("list") == "ok"


async def test_a_message_may_come_in_fragments(wire):
    ann, hello = await wire(), msgpack.packb({"type": "hello", "name": "Ann"})
    await ann.socket.send([hello[:3], hello[3:9], hello[9:]])
    assert (await ann.receive())["name"] == "Ann"


async def test_a_huge_message_closes_that_connection_alone(wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    with suppress(ConnectionClosed):
        await ann.socket.send(bytes(10_000_000))
    closing = await closing_of(ann)
    assert closing.code == 1009
    assert "16384" in closing.reason
    assert await bob.ask("list") == "ok"


async def test_whoever_does_not_say_hello_is_closed_by_the_deadline(server, wire):
    shy = await wire()
    await server.advance(9)
    assert await shy.ask("list") == "hello_first"
    await server.advance(1)
    assert (await closing_of(shy)).reason == "No hello came within 10 seconds."


@pytest.mark.parametrize(
    "sent", [b"", b"SS", b"GET / HTTP/1.1\r\nHost:", b"\x16\x03\x01\n", b"x" * 99_999]
)
async def test_half_a_handshake_is_closed_by_the_deadline(server, sent):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(sent)
    await server.advance(10)
    assert await is_cut_off(reader)
    writer.close()


async def test_someone_idle_for_five_minutes_stays_connected(server, wire):
    ann = await wire("Ann")
    await server.advance(300)
    assert await ann.ask("list") == "ok"


async def test_a_guest_is_away_only_after_leaving_a_ping_unanswered(server, wire):
    ann = await wire("Ann", screens={})
    player = server.hub.lobby.roster.named("Ann")
    ann.socket.transport.pause_reading()
    server.now += timed_connection.HELLO_DEADLINE_SECONDS + 1
    server.server.tick()
    assert player.present
    await server.advance(timed_connection.GUEST_PING_AFTER_SECONDS)
    assert not player.present


async def test_a_peer_that_has_vanished_is_marked_as_gone(server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], turn_seconds=0)
    bob.socket.transport.pause_reading()
    await server.advance(timed_connection.SILENCE_SECONDS)
    assert [seat["connected"] for seat in (await ann.sync()).room["seats"]] == [True, False]


async def test_a_peer_that_stops_reading_is_cut_off_and_keeps_its_seat(server, wire):
    ann = await wire("Ann")
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    bob = await Wire.open(server.address, sock=narrow)
    await bob.do("hello", name="Bob")
    await seat_and_start([ann, bob], turn_seconds=0)
    bob.socket.transport.pause_reading()
    for _ in range(10_000):
        server.now += 0.5  # stay under the limit on chat
        await ann.do("chat", text="🂡" * 500)
        if not ann.room["seats"][1]["connected"]:
            break
        del ann.heard[-2:]
    assert not ann.room["seats"][1]["connected"]
    assert (await wire("Bob", token=bob.token)).state["seat"] == 1
    bob.socket.transport.abort()


async def test_a_flood_is_served_in_order_and_in_turns_with_others(server, wire):
    flooder, bob = await wire("Flooder"), await wire("Bob")
    for id in range(3000):
        flooder.socket.protocol.send_binary(msgpack.packb({"type": "list", "id": id}))
    flooder.socket.transport.write(b"".join(flooder.socket.protocol.data_to_send()))
    await flooder.until("ok")
    await bob.do("create", game="2048")
    await flooder.until("ok", id=2999)
    listings = [message["rooms"] for message in flooder.heard if message["type"] == "rooms"]
    assert listings.count([]) < 1500
    assert [m["id"] for m in flooder.heard if m["type"] == "ok"][1:] == list(range(3000))


@pytest.mark.parametrize("lines", [1, 15])
async def test_commands_sent_together_with_the_close_are_carried_out(wire, lines):
    ann, bob = await wire("Ann"), await wire("Bob")
    await bob.do("list", follow=True)
    texts = [f"{line:0400}" for line in range(lines)]  # two of them outlast a turn
    for text in texts:
        ann.socket.protocol.send_binary(msgpack.packb({"type": "chat", "text": text}))
    await ann.socket.close()
    assert ann.socket.close_code == 1000
    assert [(await bob.until("chat"))["text"] for _ in texts] == texts


async def test_commands_sent_at_once_are_all_answered_in_order_across_rests(server, wire):
    ann = await wire("Ann")
    await ann.do("create", game="simple21")
    commands = [{"type": "add_bot"}, {"type": "remove", "name": "Manny"}] * (ARRIVALS.burst + 40)
    for id, command in enumerate(commands):
        ann.socket.protocol.send_binary(msgpack.packb(command | {"id": id}))
    ann.socket.transport.write(b"".join(ann.socket.protocol.data_to_send()))
    await ann.until("ok", id=2 * ARRIVALS.burst - 2)
    rest = asyncio.create_task(ann.until("ok", id=len(commands) - 1))
    for _ in range(20):
        await server.settle()
    assert not rest.done()
    while not rest.done():
        await server.advance(1)
    assert [m["id"] for m in ann.heard if m["type"] == "ok"][2:] == list(range(len(commands)))


async def test_a_closed_tab_that_waits_for_no_answer_is_no_failure(server, wire, caplog):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob])
    going_away = b"\x88\x82\0\0\0\0\x03\xe9"
    ann.socket.transport.write(going_away)
    ann.socket.transport.abort()
    assert not (await bob.until("room"))["seats"][0]["connected"]
    assert [record.message for record in caplog.records if record.exc_info] == []
