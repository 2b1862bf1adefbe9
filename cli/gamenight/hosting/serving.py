"""A server in a process of its own, from its first line to the signal that stops it."""

import asyncio
import logging
import sys
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial

from gamenight.awake import staying_awake
from gamenight.hosting import admin_key
from gamenight.hosting.invitation import Invitation, qr_lines
from gamenight.hosting.log import logging_to_stderr
from gamenight_client.connection.address import Address
from gamenight_client.process import fastest_loop, on_stop_signals
from gamenight_protocol.certificates import fingerprint_of
from gamenight_protocol.errors import GamenightError
from gamenight_server.net.addresses import lan_addresses
from gamenight_server.server import Server
from gamenight_server.settings import Settings
from gamenight_tools.ssh.gateway import Gateway

FEW_CONNECTIONS = 1000
"""A file limit that allows more is not worth a warning at every start."""

log = logging.getLogger("gamenight")


def serve(settings: Settings, advertised: Address | None, *, announce: bool, ssh: bool) -> None:
    stop, gateway = asyncio.Event(), Gateway() if ssh else None
    settings = replace(settings, on_ssh=gateway.take if gateway else None)
    with logging_to_stderr(), asyncio.Runner(loop_factory=fastest_loop) as runner:
        loop = runner.get_loop()
        # Not loop.add_signal_handler, which Windows lacks.
        with on_stop_signals(lambda *_: loop.call_soon_threadsafe(stop.set)):
            runner.run(_serve(settings, advertised, announce, gateway, stop))
        log.info("Stopped. Start again on the same data folder to carry on.")


async def _serve(
    settings: Settings,
    advertised: Address | None,
    announce: bool,
    gateway: Gateway | None,
    stop: asyncio.Event,
) -> None:
    async with Server(settings) as server, AsyncExitStack() as stack:
        invitation = Invitation.to(
            settings.bind, server.port, secure=settings.tls is not None, advertised=advertised
        )
        server.addresses = invitation.addresses
        server.publish(invitation.link, advertised=advertised is not None)
        fingerprint = fingerprint_of(server.certificate)
        server.on_repair = partial(
            _publish_admin_key, stack, settings, invitation.local, fingerprint
        )
        server.on_repair()
        if gateway and settings.data:
            host, port = invitation.direct.host, invitation.direct.port
            serving = gateway.serving(settings.data / "keys", host, port, server.admit)
            try:
                server.publish_ssh(await stack.enter_async_context(serving))
            except GamenightError as error:
                log.warning("Nobody can join by SSH. %s", error)
        if server.max_connections < min(settings.max_connections, FEW_CONNECTIONS):
            log.warning(
                "The limit on open files allows only %d connections. Raise it with `ulimit -n`.",
                server.max_connections,
            )
        if announce and (ips := lan_addresses(settings.bind)):
            from gamenight_server.net.announcing import announcing

            await stack.enter_async_context(announcing(ips, server.port, invitation.addresses))
        lines = invitation.lines(
            password=settings.password is not None, page=bool(settings.page), ssh=server.ssh
        )
        if settings.page:
            lines += qr_lines(invitation.link, sys.stdout)
        lines.append(f"If a terminal asks, the certificate is {fingerprint}.")
        lines.append(f"Data is kept in {settings.data}. Ctrl-C stops the server.")
        print("\n".join(lines), flush=True)
        with staying_awake():
            await stop.wait()


def _publish_admin_key(
    stack: AsyncExitStack, settings: Settings, address: Address, fingerprint: str
) -> None:
    if settings.data and settings.admin_key:
        try:
            published = admin_key.published(
                settings.data, settings.admin_key, str(address), fingerprint
            )
            stack.enter_context(published)
        except OSError as error:
            log.warning("`gamenight admin` will not work, as its key cannot be saved: %s", error)
