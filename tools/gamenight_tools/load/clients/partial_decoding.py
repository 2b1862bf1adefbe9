"""Scrape no more of a state than a random player needs, which takes a third of the time."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import get_args

import msgspec
from msgspec import Raw

from gamenight_protocol.codec import decode_message
from gamenight_protocol.messages import AnyMessage, State


class PartialState(State, tag="state", frozen=True):
    """These fields stay as the bytes that they came in, and a move is sent back as such."""

    players: Raw  # type: ignore[assignment]
    view: Raw
    legal: Sequence[Raw]
    scene: Raw = Raw()


_KINDS = [PartialState if kind is State else kind for kind in get_args(AnyMessage)]
_decode: Callable[[bytes], AnyMessage] = msgspec.msgpack.Decoder(reduce(or_, _KINDS)).decode


def decode_partially(data: bytes) -> AnyMessage | None:
    try:
        return _decode(data)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return decode_message(data)  # It tells an unknown type from a malformed message.
