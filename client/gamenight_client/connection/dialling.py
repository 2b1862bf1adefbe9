"""Opening a WebSocket to a server, with advice for each way in which that fails."""

import re
import socket
import ssl
from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from pathlib import Path

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from gamenight_client.connection.address import Address
from gamenight_client.connection.errors import CannotConnect
from gamenight_protocol.certificates import any_certificate
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import TLS_FILE, read_bytes
from gamenight_protocol.limits import PROTOCOL_HEADER, SUBPROTOCOL
from gamenight_protocol.text import excerpt

CONNECT_SECONDS = 8.0
KEEPALIVE_SECONDS = 5.0
MAX_MESSAGE_BYTES = 64 * 1024 * 1024  # the record of a very long match

_VERSION = re.compile(r"gamenight\.v[0-9]{1,4}")


async def dial(
    address: Address,
    tls_ca: Path | None = None,
    keepalive_seconds: float | None = KEEPALIVE_SECONDS,
    headers: Mapping[str, str] | None = None,
    connection_class: type[ClientConnection] = ClientConnection,
) -> ClientConnection:
    """Raises `CannotConnect`. Only a `wss://` address has its certificate checked here."""
    if tls_ca and address.plain:
        raise GamenightError(f"--tls-ca is for a wss:// address. Try wss://{address.authority}.")
    try:
        connection = await connect(
            address.url,
            subprotocols=[Subprotocol(SUBPROTOCOL)],
            additional_headers=headers,
            ssl=tls_for(address, tls_ca),
            proxy=None,  # a LAN is never behind the proxy that https_proxy names
            compression=None,
            open_timeout=CONNECT_SECONDS,
            close_timeout=1,
            ping_interval=keepalive_seconds,
            ping_timeout=keepalive_seconds and 2 * keepalive_seconds,
            max_size=MAX_MESSAGE_BYTES,
            create_connection=connection_class,
        )
    except (OSError, EOFError, WebSocketException) as error:
        raise explain(error, address) from error
    if connection.subprotocol != SUBPROTOCOL:
        await connection.close()
        raise not_gamenight(address)
    return connection


def tls_for(address: Address, tls_ca: Path | None) -> ssl.SSLContext | None:
    if address.plain:
        return None
    return trusting(tls_ca) if address.secure else any_certificate()


def certificate_of(connection: ClientConnection) -> bytes:
    tls: ssl.SSLObject = connection.transport.get_extra_info("ssl_object")
    return tls.getpeercert(binary_form=True) or b""


def relayed(address: Address) -> CannotConnect:
    return CannotConnect(
        "certificate",
        f"Something at {address} passes the traffic on to your server, and could read it. Nothing "
        "secret was sent. If it is the host's own proxy, ask for its certificate, and pass that as "
        "--tls-ca FILE.",
    )


def not_gamenight(address: Address) -> CannotConnect:
    hint = f" If the host insists on TLS, join {address.authority}." if address.plain else ""
    return CannotConnect(
        "not_gamenight",
        f"Something answered at {address}, but not as a gamenight server. "
        f"Check the port against the line that `gamenight host` printed.{hint}",
    )


def too_old(address: Address) -> CannotConnect:
    return CannotConnect(
        "version",
        f"The server at {address} is too old for this client. Ask the host to upgrade gamenight.",
    )


def timed_out(address: Address) -> CannotConnect:
    return CannotConnect(
        "timeout",
        f"Connecting to {address} timed out. Check that you are on the same network as the host, "
        f"that its firewall allows port {address.port}, and that the Wi-Fi is not a guest network "
        "that keeps its clients apart.",
    )


@cache
def trusting(tls_ca: Path | None) -> ssl.SSLContext:
    if tls_ca is None:
        return ssl.create_default_context()
    try:
        pem = read_bytes(Path(tls_ca), TLS_FILE).decode("ascii", errors="ignore")
        # A pipe cannot be read again. Without the line end, an empty one would mean the system's.
        if not Path(tls_ca).is_file():
            return ssl.create_default_context(cadata=f"{pem}\n")
        return ssl.create_default_context(cafile=tls_ca)
    except ssl.SSLError as error:
        raise GamenightError(f"{tls_ca} holds no PEM certificate. Ask the host for it.") from error
    except OSError as error:
        raise GamenightError(f"Cannot read the certificate {tls_ca}: {error.strerror}.") from error


def explain(error: Exception, address: Address) -> CannotConnect:
    match error:
        case socket.gaierror():
            return CannotConnect(
                "unknown_host",
                f"Cannot find a computer named {address.host!r}. Check the spelling, or use the "
                "numeric address that `gamenight host` printed.",
            )
        case TimeoutError():
            return timed_out(address)
        case ssl.SSLCertVerificationError():
            cause = error.verify_message.rstrip(".")
            advice = (
                "Join by a name that it was made for."
                if "mismatch" in cause
                else f"If it is gamenight's own, join {address.authority}, without wss://. "
                "If the host made it, get a copy and pass it as --tls-ca FILE."
            )
            return CannotConnect(
                "tls", f"The certificate of {address} is not trusted: {cause}. {advice}"
            )
        case ssl.SSLError() | ConnectionResetError() if not address.plain:
            return CannotConnect(
                "tls",
                f"Something answered at {address}, but not with TLS. Check the port, and that the "
                "host's gamenight is up to date. To go unencrypted, so that others on the network "
                f"can read everything, use ws://{address.authority}{address.path}",
            )
        case InvalidStatus():
            return _explain_refusal(error, address)
        case WebSocketException() | EOFError() | ConnectionResetError():
            return not_gamenight(address)
        # asyncio reports a name with several addresses, all of which failed, with no errno.
        case ConnectionRefusedError() | OSError(errno=None):
            return CannotConnect(
                "refused",
                f"Nothing answered at {address}: the connection was refused. Check that "
                f"`gamenight host` is running there, and that it uses port {address.port}.",
            )
    return CannotConnect(
        "unreachable", f"Cannot reach {address}: {error}. Check that you are on the host's network."
    )


def _explain_refusal(error: InvalidStatus, address: Address) -> CannotConnect:
    response = error.response
    body = bytes(response.body).decode(errors="replace")
    # A server that lacks our header may still name its subprotocols in its refusal.
    spoken = _VERSION.findall(" ".join(response.headers.get_all(PROTOCOL_HEADER)) or body)
    if spoken and SUBPROTOCOL not in spoken:
        return CannotConnect(
            "version",
            f"The server at {address} is too new for this client: it speaks {spoken[0]}. "
            "Upgrade gamenight on this computer.",
        )
    if not spoken or response.status_code != HTTPStatus.SERVICE_UNAVAILABLE:
        return not_gamenight(address)
    return CannotConnect("busy", f"The server at {address} cannot take you now. {excerpt(body)}")
