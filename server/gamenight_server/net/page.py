"""The page for browsers: its files, from memory, and the QR codes of its links."""

import gzip
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import formatdate
from hashlib import sha256
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Final, Self
from urllib.parse import unquote, urlsplit

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from gamenight_protocol.limits import ROOM_CODE_ALPHABET, ROOM_CODE_LENGTH
from gamenight_server.net.origins import host_of

# Not `mimetypes`, which on Windows reads the registry, where scripts are often plain text.
MEDIA_TYPES: Final = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ico": "image/vnd.microsoft.icon",
    ".webmanifest": "application/manifest+json",
}
MAX_KEPT_QR_CODES: Final = 256

_POLICY: Final = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "connect-src 'self'"
)
_QR_CODE = re.compile(rf"qr(?:/([{ROOM_CODE_ALPHABET}]{{{ROOM_CODE_LENGTH}}}))?\.svg")
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


@dataclass(frozen=True)
class _File:
    media_type: str
    plain: bytes
    gzipped: bytes
    digest: str

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        media_type, digest = MEDIA_TYPES[PurePosixPath(name).suffix], sha256(content).hexdigest()
        return cls(media_type, content, gzip.compress(content, mtime=0), digest[:20])


class Page:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.link: str | None = None
        """Where others open the page. It is not known until the server has its port."""
        self._files = {name: _File.of(name, content) for name, content in files.items()}
        self._qr_codes: dict[str, _File] = {}

    def respond(self, request: Request) -> Response | None:
        """Return None if the request is not for one of the page's files."""
        path = unquote(request.path.partition("?")[0])
        # A proxy may strip the sub-path, or pass it on.
        base = unquote(urlsplit(self.link or "/").path)
        if path and f"{path}/" == base:
            moved = Headers({"Location": urlsplit(self.link or "").path, "Content-Length": "0"})
            return _response(HTTPStatus.TEMPORARY_REDIRECT, moved)
        file = self._find(path.removeprefix(base)) or self._find(path.removeprefix("/"))
        return self._send(file, request) if file else None

    def _find(self, name: str) -> _File | None:
        if self.link and (wanted := _QR_CODE.fullmatch(name)):
            return self._qr_code(f"{self.link}#{wanted[1]}" if wanted[1] else self.link)
        return self._files.get(name or "index.html")

    def _qr_code(self, link: str) -> _File:
        """Whether the room exists is never looked up, so the answer cannot tell."""
        import segno  # here, so that playing alone starts without it

        if link not in self._qr_codes:
            drawing = io.BytesIO()
            # Any mask is valid, and choosing the best takes most of the time.
            segno.make_qr(link, mask=2).save(drawing, kind="svg", light="#fff", omitsize=True)
            self._qr_codes[link] = _File.of("qr.svg", drawing.getvalue())
            if len(self._qr_codes) > MAX_KEPT_QR_CODES:
                del self._qr_codes[next(iter(self._qr_codes))]
        return self._qr_codes[link]

    def _send(self, file: _File, request: Request) -> Response:
        offer = ",".join(request.headers.get_all("Accept-Encoding"))
        compressed = len(file.gzipped) < len(file.plain) and _TAKES_GZIP.search(offer)
        body = file.gzipped if compressed else file.plain
        tag = f'"{file.digest}-gzip"' if compressed else f'"{file.digest}"'
        headers = Headers(
            {
                "ETag": tag,
                "Cache-Control": "no-cache",  # ask each time, so an upgrade never mixes files
                "Vary": "Accept-Encoding",
                "X-Content-Type-Options": "nosniff",
            }
        )
        # Scripts and styles obey their document's policy. These headers would add a sixth to them.
        if file.media_type not in (MEDIA_TYPES[".js"], MEDIA_TYPES[".css"]):
            headers["Content-Security-Policy"] = self._policy(request)
            headers["Referrer-Policy"] = "no-referrer"
        if any(tag in kept or kept == "*" for kept in request.headers.get_all("If-None-Match")):
            return _response(HTTPStatus.NOT_MODIFIED, headers)
        headers.update({"Content-Type": file.media_type, "Content-Length": str(len(body))})
        if compressed:
            headers["Content-Encoding"] = "gzip"
        return _response(HTTPStatus.OK, headers, body)

    def _policy(self, request: Request) -> str:
        """Older Safaris do not count a WebSocket as 'self', so it is named as well."""
        hosts = dict.fromkeys([host_of(request), urlsplit(self.link or "").netloc])
        # A policy has no way to spell an IPv6 address, or a name with an underscore.
        named = [host for host in hosts if host and re.fullmatch(r"[a-z0-9.-]+(:[0-9]+)?", host)]
        return _POLICY + "".join(f" ws://{host} wss://{host}" for host in named)


def _response(status: HTTPStatus, headers: Headers, body: bytes = b"") -> Response:
    headers.update({"Date": formatdate(usegmt=True), "Connection": "close"})
    return Response(status.value, status.phrase, headers, body)
