"""The flags of the commands that take a seat."""

from typing import Annotated, Any

from typer import Option

from gamenight_protocol import terms

MAX_SEATS = 999
"""Only what is plainly no table. Each game has its own limits, which the server names."""

Name = Annotated[
    str | None,
    Option(
        "--name", envvar="GAMENIGHT_NAME", metavar="N", help="Your name. Without it, you are asked."
    ),
]
Level = Annotated[
    terms.Level,
    Option(envvar="GAMENIGHT_LEVEL", case_sensitive=False, help="How well the house bots play."),
]
Plain = Annotated[
    bool,
    Option(
        "--plain",
        envvar="GAMENIGHT_PLAIN",
        help="Use the line client, which tells everything in sentences.",
    ),
]
Room = Annotated[
    str | None, Option(envvar="GAMENIGHT_ROOM", metavar="CODE", help="Take a seat in this room.")
]
Seed = Annotated[
    int | None,
    Option(
        envvar="GAMENIGHT_SEED", metavar="N", help="Repeat the deals and the house bots' moves."
    ),
]


def players(help: str) -> Any:
    return Option(envvar="GAMENIGHT_PLAYERS", min=1, max=MAX_SEATS, metavar="N", help=help)


def bots(help: str) -> Any:
    return Option(envvar="GAMENIGHT_BOTS", min=0, max=MAX_SEATS, metavar="N", help=help)
