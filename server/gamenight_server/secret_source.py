"""Where the secrets that matches are dealt from come from."""

import secrets
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Final

from gamenight_protocol.fairness import SECRET_BYTES, Seed, commitment_to

STOCK_BYTES: Final = 128 * SECRET_BYTES
"""This much is fetched at once, which spares each match a system call."""


def secret_source(seed: int | None) -> Callable[[], bytes]:
    """With a seed, every run of the server deals the same."""
    if seed is None:
        return partial(_draw_from, [])
    root, drawn = Seed(commitment_to(str(seed).encode())), count()
    return lambda: root.derive("secret", next(drawn)).key


def _draw_from(stock: list[bytes]) -> bytes:
    if not stock:
        fresh = secrets.token_bytes(STOCK_BYTES)
        stock += [fresh[at : at + SECRET_BYTES] for at in range(0, STOCK_BYTES, SECRET_BYTES)]
    return stock.pop()
