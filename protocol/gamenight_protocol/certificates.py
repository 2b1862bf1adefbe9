"""Knowing a TLS certificate by its fingerprint, where no authority vouches for it."""

import re
import ssl
from functools import cache
from hashlib import sha256
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import excerpt

FINGERPRINT_DIGITS: Final = 32


def fingerprint_of(certificate: bytes) -> str:
    """The first half of the DER's SHA-256, in groups that two people can read to each other."""
    return read_fingerprint(sha256(certificate).hexdigest()[:FINGERPRINT_DIGITS])


def read_fingerprint(typed: str) -> str:
    digits = re.sub(r"[-:\s]", "", typed).lower()
    if not re.fullmatch(rf"[0-9a-f]{{{FINGERPRINT_DIGITS}}}", digits):
        raise GamenightError(
            f"{excerpt(typed)!r} is not a fingerprint. Give the {FINGERPRINT_DIGITS} digits and "
            "letters that `gamenight host` prints."
        )
    return "-".join(re.findall("....", digits))


@cache
def any_certificate() -> ssl.SSLContext:
    """This lets any certificate through, so check its fingerprint before sending a secret."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
