"""A server's address, as people type it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from ipaddress import IPv6Address
from urllib.parse import urlsplit

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import DEFAULT_PORT
from gamenight_protocol.text import excerpt

_URL_PORTS = {"ws": 80, "wss": 443}


@dataclass(frozen=True)
class Address:
    host: str
    port: int = DEFAULT_PORT
    secure: bool = False
    """It was typed with `wss://`, so an authority must vouch for the certificate."""
    path: str = ""
    plain: bool = False
    """It was typed with `ws://`. Any other address is reached by TLS."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """From `host`, `host:port`, `[v6]:port`, or a `ws://` or `wss://` URL."""
        text = text.strip()
        with suppress(ValueError):
            return cls(str(IPv6Address(text)))
        with suppress(ValueError):
            url = urlsplit(text if "://" in text else f"//{text}")
            host = url.hostname or ""
            plausible = host.encode("idna") and text.isprintable() and " " not in text
            if plausible and url.scheme in ("", *_URL_PORTS) and url.port != 0:
                # As typed: to a proxy, /games and /games/ are two places.
                path = (url.path if url.path.strip("/") else "") + (
                    f"?{url.query}" if url.query else ""
                )
                # A URL with a path leads through a web proxy, which listens on the web's own ports.
                usual_port = _URL_PORTS[url.scheme] if url.scheme and path else DEFAULT_PORT
                port = url.port or usual_port
                return cls(host, port, url.scheme == "wss", path, url.scheme == "ws")
        raise GamenightError(
            f"{excerpt(text)!r} is not an address. Give HOST, HOST:PORT (1 to 65535), "
            "[IPV6]:PORT, or a ws:// or wss:// URL."
        )

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        return f"{'ws' if self.plain else 'wss'}://{self.authority}{self.path}"

    @property
    def place(self) -> str:
        """What tokens are filed under: the same with and without a slash at the end of the path."""
        path, mark, query = self.path.partition("?")
        path = path.rstrip("/") + mark + query
        return str(replace(self, path=path, plain=bool(path) and not self.secure))

    def __str__(self) -> str:
        return self.url if self.secure or self.plain else self.authority + self.path
