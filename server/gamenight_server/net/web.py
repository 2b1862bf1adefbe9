"""Answering an HTTP request: health, metrics, or the opening of a WebSocket."""

from collections.abc import Iterable
from http import HTTPStatus

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from gamenight_protocol.limits import PROTOCOL_HEADER, SUBPROTOCOL
from gamenight_server.core.commands.guesses import same_secret
from gamenight_server.net.metrics import Metrics, Status


class Web:
    def __init__(self, metrics: Metrics, origins: Iterable[str], admin_key: str | None) -> None:
        self._metrics = metrics
        self._origins = {origin.rstrip("/").lower() for origin in origins}
        self._admin_key = admin_key

    def respond(self, websocket: ServerProtocol, request: Request, status: Status) -> Response:
        verdict = self._plain_answer(request, status)
        response = websocket.reject(*verdict) if verdict else websocket.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            response.headers[PROTOCOL_HEADER] = SUBPROTOCOL
        return response

    def _plain_answer(self, request: Request, status: Status) -> tuple[HTTPStatus, str] | None:
        path = request.path.partition("?")[0]
        if path == "/metrics":
            return HTTPStatus.OK, self._metrics.render(status)
        if status.trouble:
            return HTTPStatus.SERVICE_UNAVAILABLE, f"{status.trouble}\n"
        if path == "/healthz":
            return HTTPStatus.OK, "ok\n"
        if "Upgrade" not in request.headers and path != "/":
            return HTTPStatus.NOT_FOUND, "This gamenight server offers /healthz and /metrics.\n"
        if "Upgrade" not in request.headers:
            advice = "This is a gamenight server. Use `gamenight join`.\n"
            return HTTPStatus.UPGRADE_REQUIRED, advice
        origins = {origin.lower() for origin in request.headers.get_all("Origin")}
        if "*" not in self._origins and not origins <= self._origins:
            advice = "Web pages may connect only if the host gives --allow-origin.\n"
            return HTTPStatus.FORBIDDEN, advice
        if status.connections >= status.max_connections and not self._is_host(request):
            full = f"It has reached its limit of {status.max_connections} connections. Try later.\n"
            return HTTPStatus.SERVICE_UNAVAILABLE, full
        return None

    def _is_host(self, request: Request) -> bool:
        """A full server is just where the host may need to put somebody out."""
        key, offers = self._admin_key, request.headers.get_all("Authorization")
        return bool(key) and any(same_secret(offer, f"Bearer {key}") for offer in offers)
