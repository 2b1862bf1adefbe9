"""A number that stands for what a match shows, so that a restart can tell if it is the same."""

from collections.abc import Sequence
from zlib import crc32

from msgspec.msgpack import Encoder

from gamenight_protocol.codec import encode
from gamenight_protocol.terms import Seat

# Python orders a set of strings differently in each process.
_encode_in_order = Encoder(order="deterministic").encode


def digest_of(to_act: Sequence[Seat], views: Sequence[object], legal: Sequence[object]) -> int:
    shown = to_act, views, legal
    try:
        return crc32(_encode_in_order(shown))
    except TypeError:  # a set or a map in it cannot be put in order
        return crc32(encode(shown))
