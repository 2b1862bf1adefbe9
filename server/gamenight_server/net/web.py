"""Answering an HTTP request: health, metrics, or the opening of a WebSocket."""

from http import HTTPStatus
from typing import TYPE_CHECKING

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from gamenight_protocol.limits import PROTOCOL_HEADER, SUBPROTOCOL
from gamenight_server.core.guesses import same_secret

if TYPE_CHECKING:
    from gamenight_server.net.server import Server


def respond(server: "Server", websocket: ServerProtocol, request: Request) -> Response:
    verdict = _plain_answer(server, request)
    response = websocket.reject(*verdict) if verdict else websocket.accept(request)
    if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
        response.headers[PROTOCOL_HEADER] = SUBPROTOCOL
    return response


def _plain_answer(server: "Server", request: Request) -> tuple[HTTPStatus, str] | None:
    path = request.path.partition("?")[0]
    if path == "/metrics":
        return HTTPStatus.OK, server.metrics.render()
    if server.trouble:
        return HTTPStatus.SERVICE_UNAVAILABLE, f"{server.trouble}\n"
    if path == "/healthz":
        return HTTPStatus.OK, "ok\n"
    if "Upgrade" not in request.headers:
        if path != "/":
            return HTTPStatus.NOT_FOUND, "This gamenight server offers /healthz and /metrics.\n"
        return HTTPStatus.UPGRADE_REQUIRED, "This is a gamenight server. Use `gamenight join`.\n"
    allowed = {origin.rstrip("/").lower() for origin in server.settings.origins}
    origins = {origin.lower() for origin in request.headers.get_all("Origin")}
    if "*" not in allowed and not origins <= allowed:
        return (
            HTTPStatus.FORBIDDEN,
            "Web pages may connect only if the host gives --allow-origin.\n",
        )
    if server.hub.connections >= server.max_connections and not _is_host(server, request):
        full = f"It has reached its limit of {server.max_connections} connections. Try later.\n"
        return HTTPStatus.SERVICE_UNAVAILABLE, full
    return None


def _is_host(server: "Server", request: Request) -> bool:
    """A full server is just where the host may need to put somebody out."""
    key, offers = server.settings.admin_key, request.headers.get_all("Authorization")
    return bool(key) and any(same_secret(offer, f"Bearer {key}") for offer in offers)
