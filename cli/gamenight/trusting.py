"""The certificates that the commands remember, and asking a person about a changed one."""

import sys

from gamenight.home import home
from gamenight_client.connection.trust import ChangedCertificate
from gamenight_client.saved.certificates import SavedCertificates
from gamenight_protocol.errors import GamenightError


def saved_certificates() -> SavedCertificates:
    return SavedCertificates(home() / "certificates", attended=_can_ask())


def accepted(error: GamenightError) -> bool:
    """Whether the error was a changed certificate, which the person has now accepted."""
    if not (isinstance(error, ChangedCertificate) and _can_ask()):
        return False
    print(error.explanation, file=sys.stderr)
    print("Does it? Type yes to go on: ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() != "yes":
        raise GamenightError("Stopped. No token, password or code was sent.")
    saved_certificates().accept(error.presented)
    return True


def _can_ask() -> bool:
    """Piped lines are meant for the game's prompts, and so are never taken for an answer."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))
