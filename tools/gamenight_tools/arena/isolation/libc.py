"""Calling Linux's C library, for what Python does not wrap."""

import ctypes
import os
from functools import cache


def call(function: str, *arguments: int | bytes | None) -> int:
    """Raises `OSError`. Bytes are passed by their address."""
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_library(), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
