"""A server in a process of its own, from its first line to the signal that stops it."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from gamenight.hosting import admin_key
from gamenight.hosting.invitation import Invitation
from gamenight.hosting.log import logging_to_stderr
from gamenight_client.address import Address
from gamenight_server.net.addresses import lan_addresses
from gamenight_server.net.server import Server, Settings

log = logging.getLogger("gamenight")


def serve(settings: Settings, advertised: Address | None, *, announce: bool) -> None:
    with logging_to_stderr(), asyncio.Runner(loop_factory=_fastest_loop()) as runner:
        runner.run(_serve(settings, advertised, announce))
        log.info("Stopped. Start again on the same data folder to carry on.")


async def _serve(settings: Settings, advertised: Address | None, announce: bool) -> None:
    stop = _stop_on_signals()
    async with Server(settings) as server, AsyncExitStack() as stack:
        invitation = Invitation.to(
            settings.bind, server.port, secure=settings.tls is not None, advertised=advertised
        )
        server.addresses = invitation.addresses
        _admit_admin(stack, settings, invitation.local)
        if announce and (ips := lan_addresses(settings.bind)):
            from gamenight_server.net.announcing import announcing

            await stack.enter_async_context(announcing(ips, server.port, invitation.addresses))
        lines = invitation.lines(password=settings.password is not None)
        lines.append(f"Data is kept in {settings.data}. Ctrl-C stops the server.")
        print("\n".join(lines), flush=True)
        await stop.wait()


def _admit_admin(stack: AsyncExitStack, settings: Settings, address: Address) -> None:
    if settings.data and settings.admin_key:
        try:
            published = admin_key.published(settings.data, settings.admin_key, str(address))
            stack.enter_context(published)
        except OSError as error:
            log.warning("`gamenight admin` will not work, as its key cannot be saved: %s", error)


def _stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    def on_signal(*_: object) -> None:
        with suppress(RuntimeError):  # a second signal, after the loop has closed
            loop.call_soon_threadsafe(stop.set)

    # Not loop.add_signal_handler, which Windows lacks.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        under_nohup = number and name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if number and not under_nohup:
            signal.signal(number, on_signal)
    return stop


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop
