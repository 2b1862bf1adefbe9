"""The flags that several commands share. Each can also be set as a GAMENIGHT_* variable."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Address = Annotated[
    str | None,
    Argument(
        envvar="GAMENIGHT_ADDRESS",
        help="The server: HOST, HOST:PORT, [V6]:PORT, or a ws:// or wss:// URL.",
        show_default=False,
    ),
]
Password = Annotated[
    str | None, Option(envvar="GAMENIGHT_PASSWORD", metavar="P", help="The server's password.")
]
TlsCa = Annotated[
    Path | None,
    Option(envvar="GAMENIGHT_TLS_CA", metavar="FILE", help="Trust this certificate for wss://."),
]
GameOptions = Annotated[
    list[str] | None,
    Option(
        "--option",
        envvar="GAMENIGHT_OPTION",
        metavar="NAME=VALUE",
        help="One of the game's options, such as size=5. May be repeated.",
    ),
]
Plugins = Annotated[
    list[Path] | None,
    Option(
        "--plugin",
        envvar="GAMENIGHT_PLUGIN",
        metavar="FILE",
        help="Add the game in this Python file. May be repeated.",
    ),
]
