"""The TLS certificate that a server makes for itself at its first start."""

import os
import ssl
from asyncio import sslproto
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from gamenight_protocol.certificates import any_certificate
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import TLS_FILE
from gamenight_protocol.files.writing import write_private

FILE_NAME: Final = "tls.pem"
TLS_RECORD_BYTES: Final = 17 * 1024

# Where there is no uvloop, asyncio would fill a buffer of 256 KiB for each TLS connection, even
# for one that has sent a single byte. The same setting also sizes its reads.
sslproto.SSLProtocol.max_size = TLS_RECORD_BYTES


def own_certificate(folder: Path | None) -> ssl.SSLContext:
    """Load it from the folder, making it if need be. With no folder, it is kept nowhere."""
    if folder is None:
        with TemporaryDirectory() as scratch:  # `ssl` loads a key only from a file
            return own_certificate(Path(scratch))
    path = folder / FILE_NAME
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0  # No client of ours resumes a session.
    try:
        if not os.path.lexists(path):
            write_private(path, _make_certificate())
        TLS_FILE.check(path.stat().st_size)
        context.load_cert_chain(path, password="")
    except ssl.SSLError as error:
        raise GamenightError(
            f"The server's certificate {path} is damaged. Put back a copy, or delete it to have a "
            "new one made, which players who have been here will be asked to accept."
        ) from error
    except OSError as error:
        raise GamenightError(f"Cannot keep a certificate in {path}: {error.strerror}.") from error
    return context


def _make_certificate() -> bytes:
    """Return a new key and its self-signed certificate as PEM.

    Clients know it by its fingerprint, so it names no address and never expires.
    """
    # The import takes longer than all the rest, and only a server's first start needs it.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "gamenight")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC))
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return private + certificate.public_bytes(Encoding.PEM)


def presented_by(context: ssl.SSLContext) -> bytes:
    """Return the certificate as DER. `ssl` tells it only to a client, so this plays one."""
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    server = context.wrap_bio(up, down, server_side=True)
    client = any_certificate().wrap_bio(down, up)
    for side in (client, server) * 3:
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
    return client.getpeercert(binary_form=True) or b""
