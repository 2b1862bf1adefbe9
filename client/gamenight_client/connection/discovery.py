"""Searching the LAN for servers, by multicast DNS."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace

import zeroconf
from zeroconf import IPVersion, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from gamenight_client.connection.address import Address
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import SERVICE_TYPE
from gamenight_protocol.text import excerpt

SEARCH_SECONDS = 1.4  # the question is repeated after one second, in case Wi-Fi lost it
KNOCK_SECONDS = 0.5
MAX_SERVERS = 20
MAX_ADDRESSES_PER_SERVER = 8


@dataclass(frozen=True)
class FoundServer:
    name: str
    """The name of the host's computer, made printable."""
    address: Address
    reachable: bool
    """False if it announces itself but takes no connections, as behind a firewall."""


async def discover() -> list[FoundServer]:
    """The servers that answer, by name. Empty too where multicast does not work."""
    lookups: dict[str, asyncio.Task[FoundServer | None]] = {}

    def notice(zeroconf: Zeroconf, name: str, state_change: ServiceStateChange, **_: str) -> None:
        is_new = state_change is ServiceStateChange.Added and name not in lookups
        if is_new and len(lookups) < MAX_SERVERS:
            lookups[name] = asyncio.create_task(_look_up(zeroconf, name))

    async with AsyncExitStack() as listeners:
        async with AsyncExitStack() as browsers:
            # One listener for each IP version: macOS cannot multicast both from one socket.
            for version in (IPVersion.V4Only, IPVersion.V6Only):
                with suppress(OSError, RuntimeError, zeroconf.Error):
                    listener = AsyncZeroconf(ip_version=version)
                    await listeners.enter_async_context(listener)
                    browser = AsyncServiceBrowser(listener.zeroconf, SERVICE_TYPE, [notice])
                    browsers.push_async_callback(browser.async_cancel)
            await asyncio.sleep(SEARCH_SECONDS)
        found = await asyncio.gather(*lookups.values())
    return sorted(filter(None, found), key=lambda server: (server.name, str(server.address)))


async def listens(address: Address) -> bool:
    """Whether something there takes a connection promptly."""
    try:
        async with asyncio.timeout(KNOCK_SECONDS):
            # Windows takes seconds to refuse ::1, so 127.0.0.1 must not have to wait its turn.
            _, writer = await asyncio.open_connection(
                address.host, address.port, happy_eyeballs_delay=0.1
            )
    except OSError:
        return False
    writer.close()
    return True


async def _look_up(listener: Zeroconf, name: str) -> FoundServer | None:
    try:
        record = AsyncServiceInfo(SERVICE_TYPE, name)
        await record.async_request(listener, timeout=KNOCK_SECONDS * 1000)
    except zeroconf.Error:
        return None
    addresses = _addresses(record)[:MAX_ADDRESSES_PER_SERVER]
    if not addresses:
        return None
    shown = excerpt(record.decoded_properties.get("name") or record.get_name())
    answers = await asyncio.gather(*map(listens, addresses))
    best = answers.index(True) if any(answers) else 0
    return FoundServer(shown, addresses[best], answers[best])


def _addresses(record: AsyncServiceInfo) -> Sequence[Address]:
    offered = []
    for text in (record.decoded_properties.get("join") or "").split():
        with suppress(GamenightError):
            # Anyone can announce anything, so only a person may choose to go unencrypted.
            offered.append(replace(Address.parse(text), plain=False))
    if offered or not record.port:
        return offered
    return [Address(ip, record.port) for ip in record.parsed_addresses()]
