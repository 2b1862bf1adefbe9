"""Describes the public surface of whichever gamenight is installed: a release's, or today's."""

import dis
import inspect
import re
from collections.abc import Iterable
from enum import Enum
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args, get_origin, get_type_hints

from typer.main import get_command

from gamenight.app import app

EXPORTING = ("gamenight_client", "gamenight_server.games")
GAMES = "gamenight_protocol.games"
NAMED_IN_PROSE = [
    "gamenight_protocol.errors:CloseCode",
    *(
        f"{GAMES}.{game}:{name}"
        for game in ("simple21", "blackjack", "connect4", "game2048")
        for name in ("SPEC", "SPEC.view", "Action")
    ),
]
PROTOCOL_METHODS = ("__aenter__", "__aexit__", "__aiter__", "__anext__")


def plugins_in(examples: Path) -> list[Path]:
    return [file for file in sorted(examples.glob("*.py")) if b"(Rules[" in file.read_bytes()]


def documented_imports(checkout: Path) -> list[str]:
    """Each as `module:name`."""
    paths = [f"{module}:{name}" for module in EXPORTING for name in import_module(module).__all__]
    for pattern in ("README.md", "docs/*.md", "examples/*.py"):
        for file in checkout.glob(pattern):
            found = re.findall(r"from (gamenight\S*) import (\([^)]*|.*)", file.read_text())
            paths += [f"{mod}:{name}" for mod, names in found for name in re.findall(r"\w+", names)]
    return sorted({*paths, *NAMED_IN_PROSE})


def python_api(imports: Iterable[str]) -> dict[str, Any]:
    """These imports, the types that they hand out, and the members of both.

    A type goes by its name alone, since its module may change. Callables have their parameters.
    """
    api: dict[str, Any] = {}
    for path in imports:
        value = resolve_name(path)
        api[path] = _signature(value) if inspect.isfunction(value) else None
        _add_types(api, value)
        _add_types(api, type(value))
    return dict(sorted(api.items()))


def _add_types(api: dict[str, Any], hint: Any) -> None:
    for inner in hint if isinstance(hint, list) else get_args(hint):
        _add_types(api, inner)
    kind = get_origin(hint) or hint
    if not (isinstance(kind, type) and kind.__module__.startswith("gamenight")):
        return
    game = kind.__module__.partition(f"{GAMES}.")[2]  # each has an Action, a View and so on
    name = f"{game}.{kind.__name__}" if game not in ("", "spec") else kind.__name__
    if name in api:
        return
    if issubclass(kind, Enum):
        api |= {name: None} | {f"{name}.{each.name} = {each.value}": None for each in kind}
        return
    api[name] = _signature(kind)
    if issubclass(kind, Exception):
        api |= {f"{name} is caught as {base.__name__}": None for base in kind.__mro__[1:-2]}
    for member, value in _members(kind).items():
        if member.startswith("_") and member not in PROTOCOL_METHODS:
            continue
        value = getattr(value, "__func__", value)
        api[f"{name}.{member}"] = _signature(value) if inspect.isfunction(value) else None
        function = getattr(value, "fget", None) or getattr(value, "func", value)
        if inspect.isfunction(function):
            _add_types(api, get_type_hints(function).get("return"))
    _add_types(api, [hint for field, hint in get_type_hints(kind).items() if field[0] != "_"])


def _members(kind: type) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("gamenight"):
            if inspect.isfunction(init := vars(base).get("__init__")):
                steps = dis.get_instructions(init)
                members |= {step.argval: None for step in steps if step.opname == "STORE_ATTR"}
            members |= dict.fromkeys(inspect.get_annotations(base)) | dict(vars(base))
    return members


def _signature(function: Any) -> dict[str, Any] | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception that takes anything
        return None
    named = [
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return {
        "async": inspect.iscoroutinefunction(function),
        "positional": [each.name for each in named if each.kind != each.KEYWORD_ONLY],
        "keywords": [each.name for each in named if each.kind != each.POSITIONAL_ONLY],
        "required": [each.name for each in named if each.default is each.empty],
    }


def command_line() -> dict[str, Any]:
    """For each subcommand, what it accepts and what it requires."""
    root: Any = get_command(app)
    described = {name: _parameters(each) for name, each in {"": root, **root.commands}.items()}
    # Some variables belong to no flag.
    packages = [Path(import_module(name).__path__[0]) for name in ("gamenight", "gamenight_client")]
    source = "".join(file.read_text("utf-8") for top in packages for file in top.rglob("*.py"))
    variables = set(re.findall(r'"(GAMENIGHT_[A-Z_]+)"', source))
    variables.update(re.findall(r"GAMENIGHT_[A-Z0-9_]+", str(described)))
    return described | {"variables": {"accepts": sorted(variables), "requires": []}}


def _parameters(command: Any) -> dict[str, list[str]]:
    accepts: list[str] = []
    requires: list[str] = []
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        for name in [*names, *each.secondary_opts]:
            accepts.append(name if getattr(each, "is_flag", False) else f"{name} VALUE")
            accepts += [f"{name} {choice}" for choice in getattr(each.type, "choices", ())]
            accepts += [f"{name} repeated"] if each.multiple or each.nargs < 0 else []
            accepts += [f"{name} as {each.envvar}"] if each.envvar else []
        requires += names if each.required else []
    return {"accepts": accepts, "requires": requires}
