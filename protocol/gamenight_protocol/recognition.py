"""How a server proves, in the HTTP handshake, that it is the one that issued a token.

The secret that they share is the token's hash, which is all that the server keeps of it.
"""

import hmac
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Final, Self

SERVER_HEADER: Final = "Gamenight-Server"
CHALLENGE_HEADER: Final = "Gamenight-Challenge"
PROOF_HEADER: Final = "Gamenight-Proof"
BOUND_PROOF_HEADER: Final = "Gamenight-Bound-Proof"

NONCE_BYTES: Final = 16
HINT_BYTES: Final = 8
MAX_HINTS: Final = 8

SERVER_ID: Final = re.compile(r"[0-9a-f]{16}")
_CHALLENGE = re.compile(
    rf"[0-9a-f]{{{2 * NONCE_BYTES}}}( [0-9a-f]{{{2 * HINT_BYTES}}}){{1,{MAX_HINTS}}}"
)


def hash_token(token: str) -> bytes:
    return sha256(token.encode()).digest()


@dataclass(frozen=True)
class Challenge:
    nonce: bytes
    hints: Sequence[bytes]
    """How each token's hash begins, so that the server can find it."""
    binding: bytes = b""
    """It is never sent: each side fills it in from the certificate that it sees."""

    @classmethod
    def about(cls, tokens: Iterable[str], nonce: bytes) -> Self:
        return cls(nonce, [hash_token(token)[:HINT_BYTES] for token in tokens])

    @classmethod
    def parse(cls, header: str) -> Self | None:
        if not _CHALLENGE.fullmatch(header):
            return None
        nonce, *hints = map(bytes.fromhex, header.split())
        return cls(nonce, hints)

    def __str__(self) -> str:
        return " ".join(part.hex() for part in (self.nonce, *self.hints))

    def bound_to(self, certificate: bytes) -> Self:
        """Its proofs are of no use to someone in the middle, who presents another certificate."""
        return replace(self, binding=sha256(certificate).digest())

    def proof(self, server_id: str, token_hash: bytes) -> str:
        said = b"gamenight.proof" + bytes.fromhex(server_id) + self.nonce + self.binding
        return hmac.digest(token_hash, said, "sha256").hex()
