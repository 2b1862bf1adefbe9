"""Where the command keeps what it stores."""

import os
from pathlib import Path

from platformdirs import user_data_path

from gamenight_protocol.files.paths import expanded


def home() -> Path:
    moved = os.environ.get("GAMENIGHT_HOME")
    return expanded(moved) if moved else user_data_path("gamenight", appauthor=False)
