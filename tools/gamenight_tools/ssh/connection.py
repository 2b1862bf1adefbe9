"""One SSH connection: who it is from, the little that it may do, and its limits."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any, Final, cast

import asyncssh
from asyncssh.constants import MSG_USERAUTH_FAILURE
from asyncssh.packet import NameList

from gamenight_tools.ssh.guests import as_code
from gamenight_tools.ssh.terminal import WISHES, Terminal, words_of

HANDSHAKE_SECONDS: Final = 60
"""Until a session starts. A person may be reading the fingerprint or typing a passphrase."""
KEEPALIVE_SECONDS: Final = 5
MISSED_KEEPALIVES: Final = 3
INPUT_BYTES_PER_SECOND: Final = 32 * 1024
MAX_UNSENT_BYTES: Final = 1024 * 1024

_KEYLESS_WORDS: Final = ("nokey", "watch")
_METHODS: Final = [b"publickey", b"keyboard-interactive", b"or-with-no-key-log-in-as-nokey@HOST"]
"""A client that can use neither method prints this list as it gives up, and so the advice too."""


def options(host_key: bytes) -> asyncssh.SSHServerConnectionOptions:
    """Port forwarding, SFTP and SCP are refused, since nothing here offers them."""
    return asyncssh.SSHServerConnectionOptions(
        server_factory=_Policy,
        server_host_keys=[asyncssh.import_private_key(host_key)],
        server_version="gamenight",
        # Classic Diffie-Hellman and compression would let a small packet cost much time.
        kex_algs="mlkem*,curve25519-*,ecdh-sha2-nistp256",
        compression_algs=None,
        gss_host=None,
        x509_trusted_certs=None,
        agent_forwarding=False,
        x11_forwarding=False,
        accept_env=WISHES,
        line_editor=False,
        errors="replace",
        window=INPUT_BYTES_PER_SECOND,
        keepalive_interval=KEEPALIVE_SECONDS,
        keepalive_count_max=MISSED_KEEPALIVES,
    )


class Connection(asyncssh.SSHServerConnection):
    """The library reads and buffers without limit, so this meters both directions."""

    def __init__(
        self,
        shared: asyncssh.SSHServerConnectionOptions,
        address: str,
        on_start: Callable[[Terminal], None],
    ) -> None:
        super().__init__(asyncio.get_running_loop(), shared)
        self._guest_address, self._on_start = address, on_start
        self._terminal: Terminal | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._wire = cast(asyncio.Transport, transport)
        self._wire.set_write_buffer_limits(MAX_UNSENT_BYTES)
        wire = transport.get_extra_info("socket")
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, INPUT_BYTES_PER_SECOND)
        self._paid_until = self._loop.time()
        self._deadline = self._loop.call_later(HANDSHAKE_SECONDS, self._wire.abort)
        super().connection_made(transport)

    def connection_lost(self, exc: Exception | None = None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes, datatype: int | None = None) -> None:
        now = self._loop.time()
        self._paid_until = max(self._paid_until, now) + len(data) / INPUT_BYTES_PER_SECOND
        if (too_early := self._paid_until - now - 1) > 0:
            self._wire.pause_reading()
            self._loop.call_later(too_early, self._read_on)
        super().data_received(data, datatype)

    def pause_writing(self) -> None:
        self._loop.call_soon(self._wire.abort)

    def send_packet(self, pkttype: int, *args: bytes, **options: Any) -> None:
        if pkttype == MSG_USERAUTH_FAILURE:
            args = (NameList(_METHODS), *args[1:])
        super().send_packet(pkttype, *args, **options)

    def open_terminal(self, key: bytes | None) -> Terminal | None:
        """A connection has one session in its life."""
        if self._terminal:
            return None
        self._terminal = Terminal(self._guest_address, key, self._start)
        return self._terminal

    def _start(self, terminal: Terminal) -> None:
        self._deadline.cancel()
        self._on_start(terminal)

    def _read_on(self) -> None:
        if not self._wire.is_closing():
            self._wire.resume_reading()


class _Policy(asyncssh.SSHServer):
    """It lets anyone in. The game server itself asks for the password, and counts the guesses.

    A client tries its keys only once it has been refused without them. If it has none, it then
    passes a challenge that has no questions. OpenSSH in batch mode will not, and nothing tells it
    from a client with a key beforehand, so its user name must say that no key is wanted.
    """

    _offered: bytes | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = cast(Connection, conn)

    def begin_auth(self, username: str) -> bool:
        self._offered = None
        # Without its hyphens a code could be somebody's login, and their key must be asked for.
        words = words_of(username)
        return not any(word in _KEYLESS_WORDS or word.upper() == as_code(word) for word in words)

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        self._offered = key.public_data
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        # Anyone can offer another's public key. It counts only if its signature ended the login.
        self._offered = None
        return True

    def auth_completed(self) -> None:
        self._key = self._offered

    def session_requested(self) -> Terminal | bool:
        return self._connection.open_terminal(self._key) or False
