"""The key by which SSH clients know this server again."""

import base64
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import TLS_FILE, read_bytes
from gamenight_protocol.files.writing import write_private

# OpenSSH's format for one Ed25519 key with no passphrase. It holds the public half three times.
_LAYOUT: Final = re.compile(
    rb"openssh-key-v1\0(?:\0{3}\x04none){2}\0{7}\x01\0{3}\x33"
    rb"(?P<public>\0{3}\x0bssh-ed25519\0{3}\x20(?P<point>.{32}))"
    rb".{4}(?P<check>.{4})(?P=check)(?P=public).{36}(?P=point).{4}",
    re.DOTALL,
)


@dataclass(frozen=True)
class HostKey:
    private: bytes = field(repr=False)
    fingerprint: str
    """Spelled as `ssh` shows it at the first connection."""

    @classmethod
    def kept_in(cls, path: Path) -> "HostKey":
        """Read the key, or make it if there is none. Raises `GamenightError`."""
        try:
            if not path.exists():
                write_private(path, _new_key())
            private = read_bytes(path, TLS_FILE)
            digest = hashlib.sha256(_public_half(private)).digest()
        except OSError as error:
            raise GamenightError(f"Cannot keep the host key {path}: {error.strerror}.") from error
        except ValueError as error:
            # A new key would lock out every guest whose `ssh` remembers this one.
            raise GamenightError(
                f"The host key {path} is damaged, or is not an Ed25519 key without a passphrase. "
                "Restore it from a backup, or delete it to get a new one."
            ) from error
        return cls(private, f"SHA256:{base64.b64encode(digest).decode().rstrip('=')}")


def _new_key() -> bytes:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    form = (Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
    return Ed25519PrivateKey.generate().private_bytes(*form)


def _public_half(private: bytes) -> bytes:
    """It is read by hand, to spare every start the time and memory of importing `cryptography`."""
    begin, *body, end = private.strip().splitlines()
    armour = (b"-----BEGIN OPENSSH PRIVATE KEY-----", b"-----END OPENSSH PRIVATE KEY-----")
    if (begin, end) == armour and (found := _LAYOUT.match(base64.b64decode(b"".join(body)))):
        return found["public"]
    raise ValueError("It is not in OpenSSH's format.")
