"""Where the command keeps what it stores."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    moved = os.environ.get("GAMENIGHT_HOME")
    return expanded(moved) if moved else user_data_path("gamenight", appauthor=False)


def expanded(typed: str | Path) -> Path:
    """With a leading ~ spelled out, which not every shell does."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib raises for an unknown ~user)
