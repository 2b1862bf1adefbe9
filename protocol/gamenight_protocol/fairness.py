"""Fair deals: the commitment to a secret, and the randomness that follows from it.

Everything here is defined by hashes alone, so that a stored match replays on any Python and can be
checked in any language. Changing a single draw would break every stored match.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b, sha256
from typing import Final, TypeVar

T = TypeVar("T")

SECRET_BYTES: Final = 32
NO_ENTROPY: Final = bytes(32)
_DOMAIN: Final = b"gamenight.v1"


def commitment_to(secret: bytes) -> bytes:
    return sha256(secret).digest()


@dataclass(frozen=True, slots=True)
class Seed:
    """Stateless randomness: the same seed and labels always give the same answer.

    Give each draw labels of its own, as in `seed.below(13, "card", seat, count)`.
    """

    key: bytes = field(repr=False)

    @classmethod
    def of_match(cls, secret: bytes, entropies: Iterable[bytes]) -> "Seed":
        return cls(sha256(_DOMAIN + secret + b"".join(entropies)).digest())

    def derive(self, *labels: str | int) -> "Seed":
        """An independent seed, from which this one cannot be worked out."""
        return Seed(self._hash(b"seed", labels).digest())

    def below(self, bound: int, *labels: str | int) -> int:
        """A number from 0 to `bound` - 1. With 256 bits to divide, the bias is immeasurable."""
        return int.from_bytes(self._hash(b"draw", labels).digest()) % bound

    def choice(self, items: Sequence[T], *labels: str | int) -> T:
        return items[int.from_bytes(self._hash(b"draw", labels).digest()) % len(items)]

    def shuffled(self, items: Iterable[T], *labels: str | int) -> list[T]:
        """Fisher and Yates's shuffle, from the last place down."""
        deck, common = list(items), self._hash(b"draw", labels)
        begin_draw, as_number = common.copy, int.from_bytes
        for place, label in _places_in(len(deck)):
            # This is `self.below(place + 1, *labels, place)`, with the labels hashed only once.
            draw = begin_draw()
            draw.update(label)
            other = as_number(draw.digest()) % (place + 1)
            deck[place], deck[other] = deck[other], deck[place]
        return deck

    def _hash(self, purpose: bytes, labels: tuple[str | int, ...]) -> blake2b:
        path = "/%s" * len(labels) % labels
        return blake2b(purpose + path.encode(), key=self.key, digest_size=32)


@lru_cache(maxsize=16)
def _places_in(size: int) -> Sequence[tuple[int, bytes]]:
    """Those that a shuffle draws for, each with its label."""
    return [(place, b"/%d" % place) for place in range(size - 1, 0, -1)]
