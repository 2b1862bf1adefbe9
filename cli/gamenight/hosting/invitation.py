"""What the host is told to pass on to friends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gamenight_client.connection.address import Address
from gamenight_server.net import addresses

PORT_OF_THE_SERVER = 0  # which is not known until it has started


def read_advertised(text: str, *, secure: bool) -> Address:
    address = Address.parse(text)
    if "://" not in text:
        address = replace(address, secure=secure)
    names_port = re.fullmatch(r"(\w+://)?(\[.*\]|[^:]*):\d+/?", text.strip())
    return address if names_port or address.path else replace(address, port=PORT_OF_THE_SERVER)


@dataclass(frozen=True)
class Invitation:
    local: Address
    """How to reach the server from its own computer."""
    public: Sequence[Address]
    """How to reach it from others, the likeliest first."""
    caveat: str | None
    """Why nobody else can join, if so."""

    @classmethod
    def to(
        cls, bind: str | None, port: int, *, secure: bool, advertised: Address | None
    ) -> "Invitation":
        everywhere = addresses.serves_everywhere(bind)
        loopback = "::1" if bind and ":" in bind else "127.0.0.1"
        local = Address(bind if bind and not everywhere else loopback, port, secure)
        if advertised:
            return cls(local, [replace(advertised, port=advertised.port or port)], None)
        public = [Address(str(ip), port, secure) for ip in addresses.lan_addresses(bind)]
        return cls(local, public, None if public else _why_nobody_can_join(everywhere))

    @property
    def addresses(self) -> list[str]:
        return [str(address) for address in self.public or [self.local]]

    def lines(self, *, password: bool) -> list[str]:
        first, *others = self.addresses
        who = "Friends join with" if self.public else "On this computer, join with"
        lines = [f"{who}:  gamenight join {first}"]
        if others:
            lines.append(f"From other networks, try: {', '.join(others)}")
        if self.caveat:
            lines.append(self.caveat)
        if password:
            lines.append("Players need the password too: --password P")
        if self.public and not self.public[0].secure:
            lines.append("Without --tls-cert, others on the network can read the traffic.")
        return lines


def _why_nobody_can_join(everywhere: bool) -> str:
    if not everywhere:
        return "No other computer can connect. To let friends in, leave out --bind."
    if addresses.in_container():
        return (
            "This is a container, whose own address friends cannot reach. Give the address of the "
            "computer that it runs on with --advertise HOST or GAMENIGHT_ADVERTISE."
        )
    return "This computer is on no network. To let friends in, connect it and start again."
