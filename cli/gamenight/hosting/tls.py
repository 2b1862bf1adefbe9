"""The host's certificate."""

import ssl
from pathlib import Path
from typing import NoReturn

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import TLS_FILE, read_bytes


def load_certificate(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    """Return None if TLS was not asked for. The key may be in the certificate's file."""
    if certificate is None:
        if key is not None:
            raise GamenightError("--tls-key needs its certificate too: add --tls-cert FILE.")
        return None
    key = key or certificate
    _require(certificate, b"BEGIN CERTIFICATE", "certificate", "--tls-cert")
    _require(key, b"PRIVATE KEY", "private key", "--tls-key")

    def refuse_passphrase() -> NoReturn:
        raise GamenightError(
            f"The key in {key} has a passphrase. Make a copy without one: "
            "openssl pkey -in KEY -out NEW_KEY"
        )

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password=refuse_passphrase)
    except ssl.SSLError as error:
        raise GamenightError(
            f"Cannot use the certificate {certificate} with the key {key} "
            f"({error.reason or 'unreadable PEM'}). Check that they are whole, and belong together."
        ) from error
    return context


def _require(path: Path, marker: bytes, what: str, flag: str) -> None:
    # OpenSSL's own errors name neither the file nor what is wrong with it.
    try:
        content = read_bytes(path, TLS_FILE)
    except OSError as error:
        raise GamenightError(f"Cannot read {path}: {error.strerror}. Check {flag}.") from error
    if marker not in content:
        raise GamenightError(f"There is no PEM {what} in {path}. Give one with {flag} FILE.")
