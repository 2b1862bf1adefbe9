"""The other tests pass their devices on, and none may find a trace of the one before."""

import pytest

from tests.support.devices import Devices

pytestmark = pytest.mark.asyncio(loop_scope="session")

TRACES = "[localStorage.length, sessionStorage.length, history.length, history.state]"


async def test_a_device_is_wiped_for_the_next_test_unless_it_was_altered(browser, server):
    devices, address = Devices(browser), f"http://{server.address}/"
    async with devices.lend({}) as first:
        await first.page.goto(address)
        when_new = await first.runs(TRACES)
        await first.signs_in("Ann")
        await first.taps("Play solo: 2048")
        await first.has_turn()
        await first.runs("sessionStorage.setItem('left', 'behind')")
    async with devices.lend({}) as second:
        await second.page.goto(address)
        assert (second, await second.runs(TRACES), second.sent) == (first, when_new, [])
        await second.page.clock.install()
    assert second.page.is_closed()
