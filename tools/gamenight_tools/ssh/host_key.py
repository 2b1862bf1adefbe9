"""The key by which SSH clients know this server again."""

import base64
import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    load_ssh_private_key,
)

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import TLS_FILE, read_bytes
from gamenight_protocol.files.writing import write_private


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
                form = (Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
                write_private(path, Ed25519PrivateKey.generate().private_bytes(*form))
            private = read_bytes(path, TLS_FILE)
            public = load_ssh_private_key(private, None).public_key()
        except OSError as error:
            raise GamenightError(f"Cannot keep the host key {path}: {error.strerror}.") from error
        except (ValueError, TypeError, UnsupportedAlgorithm) as error:
            # A new key would lock out every guest whose `ssh` remembers this one.
            raise GamenightError(
                f"The host key {path} is damaged, or has a passphrase. Restore it from a backup, "
                "or delete it to get a new one."
            ) from error
        blob = public.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).split()[1]
        digest = hashlib.sha256(base64.b64decode(blob)).digest()
        return cls(private, f"SHA256:{base64.b64encode(digest).decode().rstrip('=')}")
