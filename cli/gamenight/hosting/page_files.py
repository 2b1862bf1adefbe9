"""The page is a client, and the server knows no client: so the command hands it the files."""

import re
from pathlib import Path

import gamenight_client
from gamenight_server.net.page import MEDIA_TYPES

FOLDER = Path(gamenight_client.__file__).parent / "web"
_COMMENT_LINES = re.compile(rb"^ *(//.*|/\*([^*]|\*(?!/))*\*/\r?)$", re.MULTILINE)


def read_page(folder: Path = FOLDER) -> dict[str, bytes]:
    """Read the page's files, keyed by URL path. Hidden files and unknown types are left out."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.suffix in MEDIA_TYPES)
    return {
        name.as_posix(): _read(folder / name)
        for name in names
        if not any(part.startswith(".") for part in name.parts)
    }


def _read(file: Path) -> bytes:
    """Lines of comment are sent blank: a phone has no use for them, and line numbers stay true."""
    content = file.read_bytes()
    if file.suffix not in (".js", ".css"):
        return content
    return _COMMENT_LINES.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)
