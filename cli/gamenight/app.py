"""The `gamenight` command and its subcommands."""

import sys
from typing import Annotated

import typer

from gamenight.commands.admin import admin
from gamenight.commands.arena import arena
from gamenight.commands.backup import backup, restore
from gamenight.commands.bot import bot
from gamenight.commands.check import check
from gamenight.commands.history import history
from gamenight.commands.host import host
from gamenight.commands.join import join
from gamenight.commands.load import load
from gamenight.commands.play import play
from gamenight.commands.replay import replay
from gamenight.commands.report import report
from gamenight.commands.standings import standings
from gamenight.commands.trust import trust
from gamenight.commands.verify import verify
from gamenight.commands.watch import watch
from gamenight.exits import clean_exit
from gamenight_protocol.errors import GamenightError

app = typer.Typer(
    help="Host and play turn-based games on a LAN. With no command, it plays.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"gamenight {version('gamenight')}")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
]


@app.callback()
def _root(version: Version = False) -> None:
    pass


app.command()(play)
app.command()(host)
app.command()(join)
app.command()(watch)
app.command()(standings)
app.command()(history)
app.command()(trust)
app.command()(admin)
app.command()(backup)
app.command()(restore)
app.command()(replay)
app.command()(verify)
app.command()(load)
app.command()(report)
app.command(context_settings={"allow_extra_args": True})(bot)  # to point them to `arena`
app.command()(arena)
app.command()(check)


def main() -> None:
    first = sys.argv[1] if len(sys.argv) > 1 else "-"
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        sys.argv.insert(1, "play")
    if sys.platform == "win32":
        from gamenight_client.process import quiet_resets

        quiet_resets()
    with clean_exit():
        try:
            _run()
        except GamenightError as error:
            from gamenight.trusting import accepted

            # By now any full screen has closed, so one question serves every command.
            if not accepted(error):
                raise
            _run()


def _run() -> None:
    # On Windows, typer would take the `*` of an origin or the `$` of a password for a shell's.
    app(prog_name="gamenight", windows_expand_args=False)
