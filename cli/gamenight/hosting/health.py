"""The image's health check: `GET /healthz`, where the GAMENIGHT_* variables put the server."""

import os
import sys
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from gamenight_protocol.limits import DEFAULT_PORT

ANSWER_SECONDS = 3


def main() -> None:
    port = int(os.environ.get("GAMENIGHT_PORT") or DEFAULT_PORT)
    connection = HTTPConnection("localhost", port, timeout=ANSWER_SECONDS)
    try:
        connection.request("GET", "/healthz")
        status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        sys.exit(f"No answer on port {port}: {error}")
    if status != HTTPStatus.OK:
        sys.exit(f"/healthz answered {status}. The server's log says why.")


if __name__ == "__main__":
    main()
