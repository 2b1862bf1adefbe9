"""`gamenight bot`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from gamenight.commands import flags
from gamenight.commands.flags import flag

File = Annotated[
    Path,
    Argument(metavar="FILE", help="A Python file with `def choose(state)`.", show_default=False),
]
Game = Annotated[str, flag("GAME", "G", "The game to play.")]
Matches = Annotated[int, flag("MATCHES", "N", "How many to play.", min=1)]
Name = Annotated[str | None, flag("BOT_NAME", "N", "The bot's name.  [default: the file's]")]
Players = Annotated[int | None, flags.players("Seats, house bots too.")]
Bots = Annotated[
    int | None,
    flags.bots("House bots.  [default: the usual company, or none with an address]"),
]


def bot(
    file: File,
    address: flags.Address = None,
    room: flags.Room = None,
    game: Game = "simple21",
    matches: Matches = 10,
    name: Name = None,
    players: Players = None,
    bots: Bots = None,
    level: flags.Level = "normal",
    options: flags.GameOptions = None,
    seed: flags.Seed = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    plugins: flags.Plugins = None,
) -> None:
    """Play a strategy of your own, and print its tally.

    With no address it plays house bots. With one, it takes a quick match or joins --room.
    """
    from gamenight.bot.run import BotRun

    run = BotRun(
        file=file,
        address=address,
        room=room,
        game=game,
        matches=matches,
        name=name,
        players=players,
        bots=bots,
        level=level,
        options=options or [],
        seed=seed,
        password=password,
        tls_ca=tls_ca,
        plugins=plugins or [],
    )
    run.play()
