"""Asking a server something, without playing on it."""

from pathlib import Path
from typing import Any

from gamenight_client import Address, Client

PATIENCE_SECONDS = 10


def visitor(address: Address | str, password: str | None, tls_ca: Path | None) -> Client:
    """Connect as a program, which the server forgets again and which takes nobody's seat."""
    options: dict[str, Any] = {"password": password, "tls_ca": tls_ca}
    return Client(address, name="Visitor", bot=True, patience_seconds=PATIENCE_SECONDS, **options)
