"""The flags that several commands share. Each can also be set as a GAMENIGHT_* variable."""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from gamenight_protocol import terms

MAX_SEATS = 999
"""This refuses only absurd numbers. Each game has its own limits, which the server names."""


def flag(variable: str, metavar: str | None, help: str, *names: str, **more: Any) -> Any:
    return Option(*names, envvar=f"GAMENIGHT_{variable}", metavar=metavar, help=help, **more)


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise BadParameter("give a finite number.")
    return value


def number(variable: str, metavar: str, help: str, least: float, most: float | None = None) -> Any:
    return flag(variable, metavar, help, min=least, max=most, callback=_finite)


Address = Annotated[
    str | None,
    Argument(
        envvar="GAMENIGHT_ADDRESS",
        help="The server: HOST, HOST:PORT, [V6]:PORT, or a ws:// or wss:// URL.",
        show_default=False,
    ),
]
Password = Annotated[str | None, flag("PASSWORD", "P", "The server's password.")]
TlsCa = Annotated[Path | None, flag("TLS_CA", "FILE", "Let this certificate vouch for the server.")]
GameOptions = Annotated[
    list[str] | None,
    flag(
        "OPTION",
        "NAME=VALUE",
        "One of the game's options, such as size=5. May be repeated.",
        "--option",
    ),
]
Plugins = Annotated[
    list[Path] | None,
    flag("PLUGIN", "FILE", "Add the game in this Python file. May be repeated.", "--plugin"),
]
Packs = Annotated[
    list[Path] | None,
    flag("PACK", "FILE", "Add a file of questions, prompts or words. May be repeated.", "--pack"),
]
Name = Annotated[str | None, flag("NAME", "N", "Your name. Without it, you are asked.", "--name")]
Level = Annotated[
    terms.Level, flag("LEVEL", None, "How well the house bots play.", case_sensitive=False)
]
Plain = Annotated[
    bool,
    flag("PLAIN", None, "Use the line client, which tells everything in sentences.", "--plain"),
]
Room = Annotated[str | None, flag("ROOM", "CODE", "Take a seat in this room.")]
Seed = Annotated[int | None, flag("SEED", "N", "Repeat the deals and the house bots' moves.")]


def players(help: str) -> Any:
    return flag("PLAYERS", "N", help, min=1, max=MAX_SEATS)


def move_limit(help: str) -> Any:
    return number("MOVE_SECONDS", "S", help, 0.01, 3600)


def bots(help: str) -> Any:
    return flag("BOTS", "N", help, min=0, max=MAX_SEATS)
