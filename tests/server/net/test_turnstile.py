import asyncio
from itertools import count
from types import SimpleNamespace

import pytest

from gamenight_server.net import turnstile
from tests.support.http import fetch


@pytest.mark.parametrize(("turn_seconds", "at_once"), [(0, 1), (0.011, 3)])
async def test_handshakes_begin_a_few_at_a_time_and_by_turns_of_address(
    monkeypatch, turn_seconds, at_once
):
    async def enter(address):
        await handshakes.wait(address)
        begun.append(address)

    clock = SimpleNamespace(thread_time=count(step=turn_seconds).__next__)
    monkeypatch.setattr(turnstile, "time", clock)
    handshakes, begun, totals = turnstile.Turnstile(), [], set()
    gone, *others = (asyncio.create_task(enter(address)) for address in "aaaaaab")
    await asyncio.sleep(0)
    gone.cancel()
    while not all(task.done() for task in others):
        await asyncio.sleep(0)
        totals.add(len(begun))
    assert begun == list("baaaaa")
    assert totals - {0} == set(range(at_once, 7, at_once))


async def test_tls_waits_at_the_turnstile_and_plain_text_does_not(server, connect, monkeypatch):
    async def wait(_, address):
        waited.append(address)

    waited = []
    monkeypatch.setattr(turnstile.Turnstile, "wait", wait)
    assert (await fetch(server.port, "/healthz")).status == 200
    assert waited == []
    await connect("Ann")
    assert waited == ["127.0.0.1"]
