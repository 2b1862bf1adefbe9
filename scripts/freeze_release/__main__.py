"""Run it with the release's own Python: `PYTHON -m scripts.freeze_release NAME CHECKOUT`."""

import json
import re
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_LZMA, ZipFile

import gamenight
from scripts.freeze_release.busy_server import kill_a_busy_server
from scripts.freeze_release.driving import Release

RELEASES = Path(__file__).parents[2] / "tests" / "releases"
SOLO = ["play", "2048", "--name=Ann", "--option=size=5"]
LOAD = ["load", "--game=connect4", "--clients=2", "--seconds=0.3", "--rate=100"]


def freeze(checkout: Path, out: Path, scratch: Path) -> None:
    server, backup, home = folders = [scratch / name for name in ("server", "backup", "home")]
    release = Release(home)
    backup.mkdir()
    (out / "examples").mkdir(parents=True)
    plugins = [file for file in checkout.glob("examples/*.py") if b"(Rules[" in file.read_bytes()]
    flags = [f"--plugin={shutil.copy(file, out / 'examples')}" for file in sorted(plugins)]
    documents = {
        "killed-server": kill_a_busy_server(release, server, backup / "night.backup", flags),
        "solo": _put_a_solo_game_aside(release),
    }
    for name, document in documents.items():
        # An entry a line keeps the files short, and still fit to search.
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(document[key])}" for key in document)
        (out / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")
    with release.host(scratch / "loaded") as host:
        release.run(*LOAD, host.address, f"--json={out / 'load-report.json'}")
    for folder in folders:
        with ZipFile(out / f"{folder.name}.zip", "w", ZIP_LZMA) as archive:
            for file in _files(folder):
                archive.write(file, file.relative_to(folder))
    for file in _files(out, *folders):
        if any(bytes(path) in file.read_bytes() for path in (checkout, scratch)):
            sys.exit(f"{file.name} holds a path of this computer.")


def _put_a_solo_game_aside(release: Release) -> dict[str, Any]:
    release.at_a_terminal(SOLO, [*"asdw" * 8, "leave", "yes"])
    # This takes over the first game's folder, so only the file of best scores has its score.
    release.at_a_terminal(["play", "connect4", "--name=Ann"], [])
    release.at_a_terminal(SOLO, [*"asdwas"])
    screen = release.at_a_terminal(SOLO, [])
    return {"arguments": SOLO, "numbers": re.findall(r"\d+", screen), "screen": screen}


def _files(*folders: Path) -> list[Path]:
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.freeze_release", description=__doc__)
    parser.add_argument("name", help="of the new folder in tests/releases/")
    parser.add_argument("checkout", type=Path, help="the release's source, installed in place")
    arguments = parser.parse_args()
    checkout, target = arguments.checkout.resolve(), RELEASES / arguments.name
    if not Path(gamenight.__file__).resolve().is_relative_to(checkout):
        parser.error(f"this Python has another gamenight. Use the one installed in {checkout}.")
    if target.exists():
        parser.error(f"{target} exists, and a release's folder is never written twice.")
    with TemporaryDirectory() as scratch:
        freeze(checkout, Path(scratch, "out"), Path(scratch))
        shutil.copytree(Path(scratch, "out"), target)
    print(f"Wrote {target}.")


main()
