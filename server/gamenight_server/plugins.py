"""Games from outside: Python files, and the entry points of installed packages."""

import inspect
import logging
import re
import traceback
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Final

import msgspec

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import resolved
from gamenight_protocol.files.reading import PYTHON_FILE, read_bytes
from gamenight_protocol.games.spec import Spec
from gamenight_protocol.modules import NotUtf8
from gamenight_protocol.records import Setup
from gamenight_protocol.text import excerpt, printable
from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.plugin_file import PluginFile
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.world.game import Game
from gamenight_server.games.checked_scene import BadScene
from gamenight_server.games.packs import STANDARD_PACK, PackFormat
from gamenight_server.games.rules import AnyRules, Rules, defines, is_shipped
from gamenight_server.packs import with_standard_pack
from gamenight_server.packs.rows import BadPack

ENTRY_POINT_GROUP: Final = "gamenight.games"
_NAME: Final = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")

log = logging.getLogger(__name__)


class _Unfit(Exception):
    """The code runs, but is no game that a server can offer."""


def load_games(files: Sequence[Path]) -> tuple[Game, ...]:
    """The built-in games, those in the files, and those of installed packages.

    A broken file was asked for, so it raises `GamenightError`. A broken package is only logged.
    A plug-in takes the place of a shipped game of the same name.
    """
    plugins = _load_plugins(files, with_standard_pack)
    return tuple({game.name: game for game in (*BUILT_IN, *plugins)}.values())


def rules_for(setup: Setup, files: Sequence[Path]) -> AnyRules:
    """The rules that played a stored match, even where two games have its name.

    The match holds the items that it drew, so no pack is read. Raises `GamenightError`.
    """
    for game in (*BUILT_IN, *_load_plugins(files, lambda game: game)):
        if game.name == setup.game and is_shipped(game.rules) == setup.shipped:
            return game.rules
    name = repr(excerpt(setup.game))
    if setup.shipped:
        raise GamenightError(f"This release of gamenight has no game {name}. Upgrade it.")
    raise GamenightError(
        f"This computer does not have the rules of {name}, a plug-in. "
        "Get the game's file from the host, and pass it as --plugin FILE."
    )


def _load_plugins(files: Sequence[Path], prepare: Callable[[Game], Game]) -> list[Game]:
    games: list[Game] = []
    for file in {resolved(file): file for file in files}.values():
        try:
            games += list(map(prepare, _as_new_games(load_file(file), games)))
        except (_Unfit, BadPack) as error:
            raise _refusal(file, error) from None
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            games += list(map(prepare, _as_new_games(_load_entry_point(point), games)))
        except (Exception, SystemExit) as error:
            log.warning("Skipped the plug-in %s (%s): %s", point.name, point.value, _reason(error))
    return games


def load_file(file: Path) -> list[AnyRules]:
    """Every game that a Python file defines. Raises `GamenightError`, naming file and reason."""
    path = resolved(file)
    try:
        return _rules_in(_run(path))
    except (Exception, SystemExit) as error:
        raise _refusal(file, error) from error


def _run(path: Path) -> ModuleType:
    if not path.is_file():
        raise _Unfit("it is a folder, not a file" if path.is_dir() else "there is no such file")
    try:
        source = read_bytes(path, PYTHON_FILE)
    except OSError as error:
        raise _Unfit(error.strerror) from None
    try:
        return PluginFile(path, source).run()
    except NotUtf8:
        raise _Unfit("it is not UTF-8 text, so save it as UTF-8") from None


def _load_entry_point(point: EntryPoint) -> list[AnyRules]:
    target = point.load()
    if isinstance(target, ModuleType):
        return _rules_in(target)
    if not (isinstance(target, type) and issubclass(target, Rules)):
        raise _Unfit("it must name a subclass of Rules, or a module that defines one")
    return [_checked(target)]


def _rules_in(module: ModuleType) -> list[AnyRules]:
    classes = [
        value
        for value in dict.fromkeys(v for v in vars(module).values() if isinstance(v, type))
        if value.__module__ == module.__name__ and issubclass(value, Rules)
    ]
    # A class that others in the file build on is a game only if it has a spec of its own.
    bases = {base for kind in classes for base in kind.__mro__[1:]}
    games = [kind for kind in classes if kind not in bases or "spec" in vars(kind)]
    if not games:
        raise _Unfit("it defines no subclass of gamenight_server.games.Rules")
    return [_checked(kind) for kind in games]


def _checked(kind: type[AnyRules]) -> AnyRules:
    if inspect.isabstract(kind):
        raise _Unfit(f"{kind.__name__} lacks {', '.join(sorted(kind.__abstractmethods__))}")
    rules = kind()
    spec = getattr(rules, "spec", None)
    if not isinstance(spec, Spec):
        raise _Unfit(f"{kind.__name__} needs `spec = Spec(...)`")
    if not _NAME.fullmatch(spec.name) or spec.name == "all":
        raise _Unfit(
            f"its name, {spec.name!r}, must be 1 to 32 of a-z, 0-9, - and _, and not 'all'"
        )
    if not 1 <= spec.min_seats <= spec.max_seats:
        raise _Unfit("its seats must satisfy 1 <= min_seats <= max_seats")
    try:
        spec.options()
    except TypeError as error:
        raise _Unfit(f"every option needs a default: {error}") from None
    for wire_type in (spec.options, spec.action, spec.view):
        msgspec.msgpack.Decoder(wire_type)  # raises if its annotations make no sense
    if rules.pack_format is not None:
        _check_takes_packs(rules)
    try:
        info = Game(rules).info
    except BadScene as error:
        raise _Unfit(f"its cover cannot be drawn. {error}") from None
    # Every client is sent this on arrival, so one bad field would lock them all out.
    msgspec.msgpack.decode(encode(info), type=type(info))
    return rules


def _check_takes_packs(rules: AnyRules) -> None:
    if not isinstance(rules.pack_format, PackFormat):
        raise _Unfit("its `pack_format` must be a PackFormat(...)")
    option = rules.spec.info.options["properties"].get("pack", {})
    if (option.get("type"), option.get("default")) != ("string", STANDARD_PACK):
        raise _Unfit(f'it has a `pack_format`, so its options need `pack: str = "{STANDARD_PACK}"`')
    for method in ("items_needed", "add_items"):
        if not defines(rules, method):
            raise _Unfit(f"it has a `pack_format`, so it needs the method `{method}`")


def _as_new_games(found: Iterable[AnyRules], plugins: Iterable[Game]) -> list[Game]:
    taken = {game.name for game in (*BUILT_IN, *plugins) if not is_shipped(game.rules)}
    games = [Game(rules, strategies_for(rules)) for rules in found]
    for game in games:
        if game.name in taken:
            raise _Unfit(f"there is already a game named {game.name!r}, so give it another name")
        taken.add(game.name)
    return games


def _refusal(file: Path, error: BaseException) -> GamenightError:
    where = _line_of(error, resolved(file))
    return GamenightError(f"The plug-in {file} cannot be loaded: {where}{_reason(error)}.")


def _line_of(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    return f"line {lines[-1]}: " if lines else ""


def _reason(error: BaseException) -> str:
    text = str(error) if isinstance(error, _Unfit | BadPack) else f"{type(error).__name__}: {error}"
    return printable(text).rstrip(".")
