"""Which certificates a client has met, and what it makes of another one.

A certificate is remembered twice. Under the server's id it holds at any address. Under the address
it stops someone in the middle from claiming a new id, in order to be met for the first time.
"""

import logging
from collections.abc import Sequence
from typing import Final, NamedTuple

from gamenight_client.connection.address import Address
from gamenight_client.connection.errors import CannotConnect
from gamenight_protocol.certificates import read_fingerprint

MAX_SERVERS_PER_ADDRESS: Final = 16

log = logging.getLogger(__name__)


class Presented(NamedTuple):
    """Who a server says that it is."""

    address: Address
    server_id: str
    fingerprint: str


class ChangedCertificate(CannotConnect):
    def __init__(self, presented: Presented, change: str) -> None:
        self.presented = presented
        self.explanation = (
            f"{change} That happens after a reinstall or with a new host, and also when someone "
            f"is listening in.\nAsk the host whether their screen shows\n  {presented.fingerprint}"
        )
        remedy = f"If it does, run:\n  {_how_to_accept(presented)}"
        super().__init__("certificate", f"{self.explanation}\n{remedy}")


class KnownCertificates:
    """These last as long as the object. With `expected`, no other is trusted at first meeting.

    Another server at a known address is refused if there is a secret to lose, or if the client is
    `attended` by a person who can be asked. Otherwise it is joined with a warning, so that a script
    can still run against one fresh server after another.
    """

    def __init__(self, expected: str | None = None, *, attended: bool = False) -> None:
        self.expected = None if expected is None else read_fingerprint(expected)
        self._attended = attended
        self._fingerprints: dict[str, Sequence[str]] = {}

    def check(self, presented: Presented, *, has_secret: bool) -> None:
        """Raises `ChangedCertificate`."""
        address, server_id, fingerprint = presented
        if self.expected not in (None, fingerprint):
            raise CannotConnect(
                "certificate",
                f"The certificate of {address} is {fingerprint}, and not {self.expected}.",
            )
        if self.expected:
            return
        if self._differs(server_id, fingerprint):
            change = f"The certificate of the server at {address} has changed."
            raise ChangedCertificate(presented, change)
        if (has_secret or self._attended) and self._differs(address.authority, fingerprint):
            raise ChangedCertificate(presented, _another_server(address))

    def remember(self, presented: Presented) -> None:
        """Note a certificate that passed `check`. Only `accept` adds to what is known already."""
        address, server_id, fingerprint = presented
        if self._differs(address.authority, fingerprint) and not self.expected:
            advice = f"If the host's screen shows {fingerprint}, run: {_how_to_accept(presented)}"
            log.warning("%s %s", _another_server(address), advice)
        for key in (server_id, address.authority):
            if not self._read(key):
                self._write(key, [fingerprint])

    def accept(self, presented: Presented) -> None:
        """Servers may take turns at an address, but each has only one certificate."""
        address, server_id, fingerprint = presented
        dropped = {fingerprint, *self._read(server_id)}
        others = [each for each in self._read(address.authority) if each not in dropped]
        self._write(address.authority, [fingerprint, *others][:MAX_SERVERS_PER_ADDRESS])
        self._write(server_id, [fingerprint])

    def _differs(self, key: str, fingerprint: str) -> bool:
        known = self._read(key)
        return bool(known) and fingerprint not in known

    def _read(self, key: str) -> Sequence[str]:
        return self._fingerprints.get(key, ())

    def _write(self, key: str, fingerprints: Sequence[str]) -> None:
        self._fingerprints[key] = fingerprints


def _how_to_accept(presented: Presented) -> str:
    return f"gamenight trust {presented.address.authority} {presented.fingerprint}"


def _another_server(address: Address) -> str:
    return f"The server at {address} is not the one that was there before."
