"""Compressing what a page is sent. Each state is much like the last, so little of it is left."""

from typing import Final

from websockets.extensions import ServerExtensionFactory
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.http11 import Request

WINDOW_BITS: Final = 13
"""The last state of a full table fits into this window. It takes 32 KiB for each connection."""

_DEFLATE: Final = ServerPerMessageDeflateFactory(
    client_no_context_takeover=True,
    server_max_window_bits=WINDOW_BITS,
    compress_settings={"level": 2, "memLevel": 4},
)


def extensions_for(request: Request, *, encrypted: bool) -> list[ServerExtensionFactory]:
    """Only a page that came by plain HTTP gets any, since a listener could read its line anyway.

    Under TLS, ours or a proxy's, the size of a compressed message could give away a card.
    """
    is_plain_page = any(each.startswith("http://") for each in request.headers.get_all("Origin"))
    return [_DEFLATE] if is_plain_page and not encrypted else []
