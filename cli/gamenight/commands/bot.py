"""`gamenight bot`"""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from gamenight.commands import flags
from gamenight.commands.flags import flag
from gamenight_protocol.errors import GamenightError

File = Annotated[
    Path,
    Argument(metavar="FILE", help="A Python file with `def choose(state)`.", show_default=False),
]
Tournament = Annotated[
    int | None, flag("TOURNAMENT", "ID", "Enter this tournament, and play it out.", min=0)
]
Game = Annotated[str, flag("GAME", "G", "The game to play.")]
Matches = Annotated[int, flag("MATCHES", "N", "How many to play.", min=1)]
Name = Annotated[str | None, flag("BOT_NAME", "N", "The bot's name.  [default: the file's]")]
Players = Annotated[int | None, flags.players("Seats, house bots too.")]
Bots = Annotated[
    int | None,
    flags.bots("House bots.  [default: the usual company, or none with an address]"),
]
MoveSeconds = Annotated[
    float | None, flags.move_limit("Stop at a slower move, as `arena` would.  [default: no limit]")
]


def bot(
    context: Context,
    file: File,
    address: flags.Address = None,
    room: flags.Room = None,
    tournament: Tournament = None,
    game: Game = "simple21",
    matches: Matches = 10,
    name: Name = None,
    players: Players = None,
    bots: Bots = None,
    level: flags.Level = "normal",
    options: flags.GameOptions = None,
    seed: flags.Seed = None,
    move_seconds: MoveSeconds = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    plugins: flags.Plugins = None,
) -> None:
    """Play a strategy of your own, and print its tally.

    With no address it plays house bots. With one, it takes a quick match, joins --room or enters
    --tournament.
    """
    # It must exist to count as a file, since a host's name in Paraguay ends in .py too.
    second_file = address and address.lower().endswith(".py") and os.path.isfile(address)  # noqa: PTH113
    if second_file or context.args or os.path.isdir(file):  # noqa: PTH112
        raise GamenightError(
            "`gamenight bot` takes one strategy file, and then at most a server's address. To play "
            "several against each other, give them, or their folder, to `gamenight arena`."
        )
    from gamenight.bot.run import BotRun

    run = BotRun(
        file=file,
        address=address,
        room=room,
        tournament=tournament,
        game=game,
        matches=matches,
        name=name,
        players=players,
        bots=bots,
        level=level,
        options=options or [],
        seed=seed,
        move_seconds=move_seconds,
        password=password,
        tls_ca=tls_ca,
        plugins=plugins or [],
    )
    run.play()
