import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from gamenight_server.plugins import load_games
from scripts.freeze_release.driving import from_json
from scripts.freeze_release.surface import plugins_in

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/examples"))


class Frozen:
    """One release's folder, as `scripts/freeze_release` wrote it."""

    def __init__(self, folder):
        self.folder = folder
        self.examples = folder / "examples"
        self.plugins = plugins_in(self.examples)

    def read(self, name):
        return from_json(json.loads((self.folder / f"{name}.json").read_bytes()))

    def unpack(self, name, into):
        with ZipFile(self.folder / f"{name}.zip") as archive:
            archive.extractall(into / name)
        return into / name


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def release(request):
    return Frozen(request.param)


@pytest.fixture
async def restarted(release, start_server, tmp_path):
    """Today's server, on the folder that the release's left when it was killed."""
    return await start_server(
        data=release.unpack("server", tmp_path), games=load_games(release.plugins)
    )


@pytest.fixture
def home(release, tmp_path):
    """It is where GAMENIGHT_HOME points in every test."""
    return release.unpack("home", tmp_path)
