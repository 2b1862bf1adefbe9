import json
import time
from pathlib import Path
from zipfile import ZipFile

import pytest

from gamenight_server.plugins import load_games
from scripts.freeze_release.driving import from_json

NAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/server.zip"))
since_format_2 = pytest.mark.parametrize(
    "release", [name for name in NAMES if name != "0383f46"], indirect=True
)
"""Release 0383f46 had no evenings, tournaments, queues, pauses, codes or backups."""


class Frozen:
    """One release's folder, as `scripts/freeze_release` wrote it."""

    def __init__(self, folder):
        self.folder = folder
        self.plugins = sorted(folder.glob("examples/*.py"))
        self.killed = self.read("killed-server")

    def read(self, name):
        return from_json(json.loads((self.folder / f"{name}.json").read_bytes()))

    def unpack(self, name, into):
        with ZipFile(self.folder / f"{name}.zip") as archive:
            archive.extractall(into / name)
        return into / name


@pytest.fixture(params=NAMES)
def release(request):
    return Frozen(Path(__file__).parent / request.param)


@pytest.fixture
def data(release, tmp_path):
    return release.unpack("server", tmp_path)


@pytest.fixture
async def restarted(release, data, start_server, monkeypatch):
    """Today's server on the release's data, on the same evening."""
    _, listed = release.killed["history"][0]
    monkeypatch.setattr(time, "time", lambda: listed["matches"][0]["finished_at"] + 60)
    return await start_server(data=data, games=load_games(release.plugins))


@pytest.fixture
async def people(release, restarted, wire):
    """Everyone, back by their token."""
    known = release.killed["people"]
    return {name: await wire(name, token=known[name]["token"], to=restarted) for name in known}


@pytest.fixture
def home(release, tmp_path):
    """It is where GAMENIGHT_HOME points in every test."""
    return release.unpack("home", tmp_path)
