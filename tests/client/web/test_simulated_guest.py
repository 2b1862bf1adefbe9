"""The load tester's guests cost the server what the page does."""

import asyncio
from collections import Counter, defaultdict
from itertools import cycle

import msgpack
import pytest

from gamenight_server.core.hub import Hub
from gamenight_server.net.writer import Writer
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.guests import guest as guests
from gamenight_tools.load.guests.guest import Guest, Party
from gamenight_tools.load.guests.pace import Pace
from tests.support.browser import SHOW, until
from tests.support.load_runs import guests_plan

pytestmark = pytest.mark.asyncio(loop_scope="session")


class Wiretap:
    """What the server read from each connection, and wrote to it."""

    def __init__(self, monkeypatch):
        self.messages, self.bytes = defaultdict(Counter), Counter()
        self._names = {}
        receive, attach, send = Hub.receive, Writer.attach, Writer._send_by_transport

        def note_command(hub, session, data):
            command, writer = msgpack.unpackb(data), session.peer._writer
            name = self._names.setdefault(writer, command.get("name"))
            self.messages[name][f"sent {command['type']}"] += 1
            receive(hub, session, data)

        def note_messages(writer, payloads):
            self.messages[self._names[writer]].update(msgpack.unpackb(p)["type"] for p in payloads)
            send(writer, payloads)

        def count_bytes(writer, transport, its_socket):
            def write(data, write=transport.write):
                self.bytes[self._names.get(writer)] += len(data)
                write(data)

            transport.write = write
            attach(writer, transport, its_socket)

        monkeypatch.setattr(Hub, "receive", note_command)
        monkeypatch.setattr(Writer, "_send_by_transport", note_messages)
        monkeypatch.setattr(Writer, "attach", count_bytes)


async def test_a_page_and_a_simulated_guest_get_about_the_same(server, visit, monkeypatch):
    tap = Wiretap(monkeypatch)
    monkeypatch.setattr("gamenight_server.rehearsal.is_asked_for", lambda request: True)
    monkeypatch.setattr(guests, "LEAVING_CHANCE", 0)
    shared = WorkerState(await guests_plan(server, game="connect4", clients=1))
    pace = Pace(shared, 100)
    guest = Guest("Bob", Party(shared, pace, {"connect4": {}}, 0.1), "connect4")
    ann = await visit("Ann")
    await ann.taps("Quick match: Connect 4")
    await ann.button("Leave the room").wait_for()
    await guest.link.open()
    guest.look_soon()
    playing = asyncio.create_task(pace.run())

    page, simulated = tap.messages["Ann"], tap.messages["Bob"]
    columns = cycle("1234567")  # The page passes over a key whose column is full.

    async def is_over():
        if await ann.page.get_by_role("heading", name="Your turn").count():
            await ann.presses(next(columns))
        return server.server.counters.matches

    await until(is_over)
    playing.cancel()

    async def is_idle():
        return not guest.link.unanswered

    await until(is_idle)
    guest.sleep(0)
    await ann.runs(SHOW, False)
    await ann.runs("dispatchEvent(new Event('pagehide'))")
    await ann.runs(SHOW, True)

    async def both_are_back():
        return page["sent ping"] >= 2 and page["welcome"] == 2 and not guest.asleep

    await until(both_are_back)
    guest.go_home()
    print("The page, and then the simulated guest:")
    print(sorted(page.items()), sorted(simulated.items()), tap.bytes, sep="\n")
    assert (shared.stats.errors, simulated["welcome"]) == ({}, 2)
    for kind in page | simulated:
        assert simulated[kind] == pytest.approx(page[kind], rel=0.2, abs=4), kind
    assert tap.bytes["Bob"] == pytest.approx(tap.bytes["Ann"], rel=0.15)
