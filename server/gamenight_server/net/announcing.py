"""Telling the LAN that a server is here, by multicast DNS. docs/hosting.md describes the record."""

import logging
import secrets
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import zeroconf
from zeroconf.asyncio import AsyncZeroconf

from gamenight_protocol.limits import SERVICE_TYPE, SUBPROTOCOL
from gamenight_server.net.addresses import Ip

MAX_TXT_VALUE_BYTES = 240  # an entry holds 255, with its key
MAX_NAME_BYTES = 48  # a label holds 63, with our suffix

log = logging.getLogger("gamenight")


@asynccontextmanager
async def announcing(ips: Sequence[Ip], port: int, join: Sequence[str]) -> AsyncIterator[None]:
    """Answer searches on the networks of `ips`. A failure is logged, and never raised."""
    async with AsyncExitStack() as stack:
        problems = []
        # One responder for each IP version: macOS cannot multicast both from one socket.
        families = {
            ip.version: [str(same) for same in ips if same.version == ip.version] for ip in ips
        }
        identity = secrets.token_hex(4)
        for family in families.values():
            try:
                responder = await stack.enter_async_context(AsyncZeroconf(interfaces=family))
                # The name is random, so there is no need to spend a second probing for a clash.
                await responder.async_register_service(
                    _record(identity, ips, port, join), cooperating_responders=True
                )
            except (OSError, RuntimeError, zeroconf.Error) as error:
                problems.append(error)
        if problems and len(problems) == len(families):
            log.warning(
                "Cannot announce this server (%s). Friends must type its address.", problems[0]
            )
        yield


def _record(
    identity: str, ips: Sequence[Ip], port: int, join: Sequence[str]
) -> zeroconf.ServiceInfo:
    computer = socket.gethostname().partition(".")[0]
    name = computer.encode(errors="ignore")[:MAX_NAME_BYTES].decode(errors="ignore")
    return zeroconf.ServiceInfo(
        SERVICE_TYPE,
        f"{name} {identity}.{SERVICE_TYPE}",
        port=port,
        # Not the computer's own .local name, which belongs to the system's responder.
        server=f"gamenight-{identity}.local.",
        addresses=[ip.packed for ip in ips],
        # Address records have no order, and cannot say wss:// or the name on a certificate.
        properties={"protocol": SUBPROTOCOL, "name": name, "join": _as_many_as_fit(join)},
    )


def _as_many_as_fit(addresses: Sequence[str]) -> str:
    kept = list(addresses)
    while len(" ".join(kept).encode()) > MAX_TXT_VALUE_BYTES:
        kept.pop()
    return " ".join(kept)
