"""Which web pages may open a WebSocket. A browser lets any site try, and says which in `Origin`."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from websockets.http11 import Request

_AUTHORITY = re.compile(r"([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def host_of(request: Request) -> str | None:
    """The name and port by which the server was asked for, if they are well formed."""
    host = ",".join(request.headers.get_all("Host")).lower()
    return host if _AUTHORITY.fullmatch(host) else None


class Origins:
    def __init__(self, allowed: Iterable[str]) -> None:
        self._allowed = {origin.rstrip("/").lower() for origin in allowed}
        computer = socket.gethostname().partition(".")[0].lower()
        self._own_names = {"localhost", f"{computer}.local"}

    def advertise(self, link: str) -> None:
        """The host says that the page is here. A proxy may not pass on `Host` as it came."""
        url = urlsplit(link)
        self._allowed.add(f"{url.scheme}://{url.netloc}")
        self._own_names.add(url.hostname or "")

    def refused(self, request: Request) -> str | None:
        """Return the request's origin if it may not connect."""
        for origin in map(str.lower, request.headers.get_all("Origin")):
            if not ({origin, "*"} & self._allowed or self._is_own(origin, host_of(request))):
                return origin
        return None

    def _is_own(self, origin: str, host: str | None) -> bool:
        # To equal `Host` is not enough: any site can point its own name at this computer.
        scheme, _, authority = origin.partition("://")
        if host is None or scheme not in _USUAL_PORTS:
            return False
        if host not in (authority, authority + _USUAL_PORTS[scheme]):
            return False
        name = re.sub(r":[0-9]+$", "", host).strip("[]")
        with suppress(ValueError):
            return bool(ip_address(name))
        return name.removesuffix(".") in self._own_names
