"""Answering an HTTP request: the page, health, metrics, or the opening of a WebSocket."""

import logging
from http import HTTPStatus

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from gamenight_protocol.limits import PROTOCOL_HEADER, SUBPROTOCOL
from gamenight_protocol.text import excerpt
from gamenight_server.core.commands.guesses import same_secret
from gamenight_server.net.metrics import Metrics, Status
from gamenight_server.net.origins import Origins
from gamenight_server.net.page import Page

log = logging.getLogger("gamenight")


class Web:
    def __init__(
        self, metrics: Metrics, origins: Origins, page: Page, admin_key: str | None
    ) -> None:
        self._metrics = metrics
        self._origins = origins
        self._page = page
        self._admin_key = admin_key

    def respond(self, websocket: ServerProtocol, request: Request, status: Status) -> Response:
        response = self._answer(websocket, request, status)
        if request.method == "HEAD":
            response.body = b""
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            response.headers[PROTOCOL_HEADER] = SUBPROTOCOL
        return response

    def _answer(self, websocket: ServerProtocol, request: Request, status: Status) -> Response:
        if request.method not in ("GET", "HEAD"):
            refusal = websocket.reject(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET or HEAD.\n")
            refusal.headers["Allow"] = "GET, HEAD"
            return refusal
        # The page is served during an outage too, since it tells a player that play will go on.
        if "Upgrade" not in request.headers and (file := self._page.respond(request)):
            return file
        verdict = self._plain_answer(request, status)
        return websocket.reject(*verdict) if verdict else websocket.accept(request)

    def _plain_answer(self, request: Request, status: Status) -> tuple[HTTPStatus, str] | None:
        path = request.path.partition("?")[0]
        if path == "/metrics":
            return HTTPStatus.OK, self._metrics.render(status)
        if status.outage:
            return HTTPStatus.SERVICE_UNAVAILABLE, f"{status.outage}\n"
        if path == "/healthz":
            return HTTPStatus.OK, "ok\n"
        if "Upgrade" not in request.headers and path != "/":
            return HTTPStatus.NOT_FOUND, "This gamenight server has nothing at that path.\n"
        if "Upgrade" not in request.headers:
            advice = "This is a gamenight server. Use `gamenight join`.\n"
            return HTTPStatus.UPGRADE_REQUIRED, advice
        if (origin := self._origins.refused(request)) is not None:
            # A browser shows its page neither the status nor the advice.
            log.info("Refused a web page at %s. See --advertise, --allow-origin.", excerpt(origin))
            advice = "Other web pages may connect only if the host gives --allow-origin.\n"
            return HTTPStatus.FORBIDDEN, advice
        if status.connections >= status.max_connections and not self._is_host(request):
            full = f"It has reached its limit of {status.max_connections} connections. Try later.\n"
            return HTTPStatus.SERVICE_UNAVAILABLE, full
        return None

    def _is_host(self, request: Request) -> bool:
        """A full server is just where the host may need to put somebody out."""
        key, offers = self._admin_key, request.headers.get_all("Authorization")
        return bool(key) and any(same_secret(offer, f"Bearer {key}") for offer in offers)
