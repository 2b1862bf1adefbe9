"""Paths as users type them. Unlike pathlib, these accept an unknown ~user and a loop of links."""

import os
from pathlib import Path


def expanded(typed: str | Path) -> Path:
    """Expand a leading ~, which not every shell does."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def resolved(typed: Path) -> Path:
    """Return the absolute path, with ~ expanded and links followed."""
    return Path(os.path.realpath(expanded(typed)))
