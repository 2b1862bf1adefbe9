"""Run it with the release's own Python: `PYTHON -m scripts.freeze_release NAME CHECKOUT`."""

import json
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile

import gamenight
from scripts.freeze_release import conversation, saved_files, surface
from scripts.freeze_release.driving import Release

RELEASES = Path(__file__).parents[2] / "tests" / "releases"


def freeze(checkout: Path, out: Path, scratch: Path) -> None:
    release = Release(scratch / "home")
    shutil.copytree(checkout / "examples", out / "examples", ignore=shutil.ignore_patterns("__*"))
    plugins = surface.plugins_in(out / "examples")
    flags = [f"--plugin={checkout / 'examples' / plugin.name}" for plugin in plugins]
    documents = {
        "killed-server": saved_files.kill_a_busy_server(release, scratch / "server", flags),
        "solo": saved_files.put_a_solo_game_aside(release),
        "outputs": saved_files.outputs(release, scratch, flags),
        "python": surface.python_api(surface.documented_imports(checkout)),
        "command": surface.command_line(),
        "conversation": conversation.record(release, scratch / "conversation"),
    }
    for name, document in documents.items():
        # An entry a line keeps the files short, and still fit to search.
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(document[key])}" for key in document)
        (out / f"{name}.json").write_text(f"{{\n{lines}\n}}\n")
    for name in ("server", "home"):
        with ZipFile(out / f"{name}.zip", "w", ZIP_LZMA) as archive:
            for file in _files(scratch / name):
                archive.write(file, file.relative_to(scratch / name))
    for file in _files(out, scratch / "server", scratch / "home"):
        if any(bytes(path) in file.read_bytes() for path in (checkout, scratch)):
            sys.exit(f"{file.name} holds a path of this computer.")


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
