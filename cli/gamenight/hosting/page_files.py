"""The page is a client, and the server knows no client: so the command hands it the files."""

from pathlib import Path

import gamenight_client
from gamenight_server.net.page import MEDIA_TYPES

FOLDER = Path(gamenight_client.__file__).parent / "web"


def read_page(folder: Path = FOLDER) -> dict[str, bytes]:
    """Read the page's files, keyed by URL path. Hidden files and unknown types are left out."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.suffix in MEDIA_TYPES)
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") for part in name.parts)
    }
