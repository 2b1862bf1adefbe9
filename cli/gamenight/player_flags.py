"""The flags that `join` and `play` share."""

from typing import Annotated

from typer import Option

from gamenight_protocol import terms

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
