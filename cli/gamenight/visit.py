"""Asking a server something, without playing on it."""

from pathlib import Path

from gamenight.home import home
from gamenight.trusting import saved_certificates
from gamenight_client import Address, Client
from gamenight_client.saved.identities import VisitorKeyring

NAME = "Visitor"
PATIENCE_SECONDS = 10


def visitor(address: Address | str, password: str | None, tls_ca: Path | None) -> Client:
    """Connect as a program, which the server forgets again and which takes nobody's seat.

    The token of anyone who has played there from this computer gets it past the host's lock.
    """
    return Client(
        address,
        name=NAME,
        visit=True,
        keyring=VisitorKeyring(home() / "identities", NAME),
        password=password,
        tls_ca=tls_ca,
        certificate=saved_certificates(),
        patience_seconds=PATIENCE_SECONDS,
    )
