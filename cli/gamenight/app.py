"""The `gamenight` command and its subcommands."""

import sys

import typer

from gamenight.commands.check import check
from gamenight.commands.replay import replay
from gamenight.commands.verify import verify
from gamenight_protocol.errors import GamenightError

app = typer.Typer(
    help="Host and play turn-based games on a LAN. With no command, it plays.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _root() -> None:
    pass


app.command()(replay)
app.command()(verify)
app.command()(check)


def main() -> None:
    try:
        app(prog_name="gamenight")
    except GamenightError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
