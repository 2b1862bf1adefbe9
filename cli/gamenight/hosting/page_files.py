"""The page is a client, and the server knows no client: so the command hands it the files."""

import re
from pathlib import Path

import gamenight_client
from gamenight_server.net.page import MEDIA_TYPES

FOLDER = Path(gamenight_client.__file__).parent / "web"
_FOR_READERS = re.compile(
    rb"""
      ^\ *//.*                    # a line of comment
    | (^\ */\*|/\*\*\ @)(?s:.*?)\*/  # a comment that begins a line, or gives a type
    | ^\ +                        # indentation
    """,
    re.MULTILINE | re.VERBOSE,
)


def read_page(folder: Path = FOLDER) -> dict[str, bytes]:
    """Read the page's files, keyed by URL path. Hidden files and unknown types are left out."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.suffix in MEDIA_TYPES)
    return {
        name.as_posix(): _read(folder / name)
        for name in names
        if not any(part.startswith(".") for part in name.parts)
    }


def _read(file: Path) -> bytes:
    """A phone has no use for comments or indentation. Every line stays, for stack traces."""
    content = file.read_bytes()
    if file.suffix not in (".js", ".css"):
        return content
    return _FOR_READERS.sub(lambda found: b"\n" * found[0].count(b"\n"), content)
