"""What the host is told to pass on to friends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TextIO
from urllib.parse import quote

from rich.console import Console

from gamenight_client.connection.address import Address
from gamenight_client.qr import qr_rows
from gamenight_client.terminal import can_draw
from gamenight_protocol.messages import SshInvitation
from gamenight_server.net import addresses

PORT_OF_THE_SERVER = 0  # The real port is not known until the server has started.
QR_MARGIN = 4
# These are from the 256 colours, because a theme may have made the first 16 anything.
_WHITE_ON_BLACK, _RESET = "\x1b[38;5;231;48;5;16m", "\x1b[0m"


def read_advertised(text: str, *, secure: bool) -> Address:
    address = Address.parse(text)
    if "://" not in text:
        address = replace(address, secure=secure)
    names_port = re.fullmatch(r"(\w+://)?(\[.*\]|[^:]*):\d+/?", text.strip())
    if names_port or address.path:
        return address
    # If friends are to use TLS and this server has none, a proxy has, on the web's own port.
    return replace(address, port=443 if address.secure and not secure else PORT_OF_THE_SERVER)


@dataclass(frozen=True)
class Invitation:
    local: Address
    """This address reaches the server from its own computer."""
    public: Sequence[Address]
    """These reach it from other computers. The likeliest comes first."""
    caveat: str | None
    """If nobody else can join, this says why."""
    direct: Address
    """The likeliest address that does not lead through a web proxy, which SSH cannot pass."""

    @classmethod
    def to(
        cls, bind: str | None, port: int, *, secure: bool, advertised: Address | None
    ) -> "Invitation":
        everywhere = addresses.serves_everywhere(bind)
        loopback = "::1" if bind and ":" in bind else "127.0.0.1"
        local = Address(bind if bind and not everywhere else loopback, port, secure)
        public = [Address(str(ip), port, secure) for ip in addresses.lan_addresses(bind)]
        own = public[0] if public else local
        if advertised:
            given = replace(advertised, port=advertised.port or port)
            is_proxied = given.path or (given.secure and not secure)
            return cls(local, [given], None, own if is_proxied else given)
        return cls(local, public, None if public else _why_nobody_can_join(everywhere), own)

    @property
    def addresses(self) -> list[str]:
        return [str(address) for address in self.public or [self.local]]

    @property
    def link(self) -> str:
        """The page's URL, spelled as a browser spells it."""
        address = self.public[0] if self.public else self.local
        scheme, usual_port = ("https", ":443") if address.secure else ("http", ":80")
        authority = replace(address, host=address.host.encode("idna").decode()).authority
        path = quote(address.path.partition("?")[0].rstrip("/"), safe="/%")
        return f"{scheme}://{authority.lower().removesuffix(usual_port)}{path}/"

    def lines(
        self, *, password: bool, page: bool = False, ssh: SshInvitation | None = None
    ) -> list[str]:
        first, *others = self.addresses
        who = "Friends join with" if self.public else "On this computer, join with"
        lines = [f"{who}:  gamenight join {first}"]
        if page:
            lines.append(f"Or in a browser:  {self.link}")
        if ssh:
            lines.append(f"Or with nothing installed:  {ssh.command}  (key {ssh.fingerprint})")
        if others:
            lines.append(f"From other networks, try: {', '.join(others)}")
        if self.caveat:
            lines.append(self.caveat)
        if password:
            lines.append("Players need the password too: --password P")
        if page and self.public and not self.public[0].secure:
            lines.append("Terminals are encrypted. Browsers are not, without --tls-cert.")
        return lines


def qr_lines(link: str, out: TextIO) -> list[str]:
    """Return the link's QR code, or nothing if the stream has no characters for it."""
    rows = qr_rows(link, QR_MARGIN)
    if not can_draw(out, "".join(rows)):
        return []
    console = Console(file=out)
    coloured = console.color_system and not (console.no_color or console.legacy_windows)
    return [f"{_WHITE_ON_BLACK}{row}{_RESET}" if coloured else row for row in rows]


def _why_nobody_can_join(everywhere: bool) -> str:
    if not everywhere:
        return "No other computer can connect. To let friends in, leave out --bind."
    if addresses.in_container():
        return (
            "This is a container, whose own address friends cannot reach. Give the address of the "
            "computer that it runs on with --advertise HOST or GAMENIGHT_ADVERTISE."
        )
    return "This computer is on no network. To let friends in, connect it and start again."
