"""The server's part in SSH: it passes sockets to a helper, and lets the helper's clients in.

The helper is started by the first socket, so a server that nobody reaches by SSH has none.
"""

import asyncio
import logging
import secrets
import socket
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Final

from gamenight_protocol.messages import SshInvitation
from gamenight_server.net.accepting import OnAccept, accepting
from gamenight_server.net.sniffing import sniff
from gamenight_tools.ssh.handover import Helper, Setup
from gamenight_tools.ssh.host_key import HostKey

MAX_WAITING, MAX_WAITING_PER_ADDRESS = 40, 32
"""These are the sockets that the helper has yet to take."""
TICKET_SECONDS: Final = 5
REQUEST_LINE_BYTES: Final = 256

log = logging.getLogger("gamenight")


class Gateway:
    def __init__(self) -> None:
        self._waiting: asyncio.Queue[tuple[socket.socket, str]] = asyncio.Queue(MAX_WAITING)
        self._waiting_from: Counter[str] = Counter()
        self._helper: Helper | None = None
        self._is_open = False

    def take(self, guest: socket.socket, address: str) -> None:
        """The server calls this with each connection that begins as SSH does."""
        has_room = self._waiting_from[address] < MAX_WAITING_PER_ADDRESS
        if self._is_open and has_room and not self._waiting.full():
            self._waiting.put_nowait((guest, address))
            self._waiting_from += Counter([address])
        else:
            guest.close()

    @asynccontextmanager
    async def serving(
        self, keys: Path, host: str, port: int, admit: OnAccept
    ) -> AsyncIterator[SshInvitation]:
        """Guests are told of `host` and `port`. `admit` gives the server a socket from an address.

        Raises `GamenightError` if the folder `keys` cannot keep the host key.
        """
        key, self._admit = HostKey.kept_in(keys / "ssh_host_key"), admit
        async with AsyncExitStack() as stack:
            door = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            guests, secret = str(keys / "ssh_guests.json"), secrets.token_bytes()
            self._setup = Setup(key.private, guests, door.getsockname()[1], secret, host, port)
            await stack.enter_async_context(accepting(door, self._check_ticket))
            stack.push_async_callback(self._stop, asyncio.create_task(self._pass_on()))
            self._is_open = True
            yield SshInvitation(f"ssh -p {port} {host}", key.fingerprint)

    async def _pass_on(self) -> None:
        while True:
            guest, address = await self._waiting.get()
            self._waiting_from -= Counter([address])
            with guest:
                try:
                    await self._give(guest)
                except OSError as error:
                    log.error("A guest could not be served by SSH: %s", error)

    async def _give(self, guest: socket.socket) -> None:
        if self._helper:
            try:
                return await asyncio.to_thread(self._helper.give, guest)
            except OSError:
                log.warning("The process that serves SSH had ended, and is started again.")
                await self._close_helper()
        self._helper = Helper(self._setup)
        return await asyncio.to_thread(self._helper.give, guest)

    async def _check_ticket(self, client: socket.socket, _loopback: str) -> None:
        """The server charges a client to the guest's own address, for which the helper vouches."""
        try:
            await asyncio.wait_for(sniff(client), TICKET_SECONDS)
            _, path, *_ = client.recv(REQUEST_LINE_BYTES, socket.MSG_PEEK).split(b" ")
            address = self._setup.address_on(path.decode())
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except (OSError, ValueError):
            client.close()
        else:
            await self._admit(client, address)

    async def _stop(self, passing: asyncio.Task[None]) -> None:
        self._is_open = False
        passing.cancel()
        while not self._waiting.empty():
            self._waiting.get_nowait()[0].close()
        await self._close_helper()

    async def _close_helper(self) -> None:
        helper, self._helper = self._helper, None
        if helper:
            await asyncio.to_thread(helper.close)
