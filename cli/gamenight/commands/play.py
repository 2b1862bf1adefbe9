"""`gamenight play`"""

from typing import Annotated

from typer import Argument, Exit

from gamenight.commands import flags

PIPED_GAME = "simple21"

Game = Annotated[
    str | None,
    Argument(
        envvar="GAMENIGHT_GAME",
        help="Such as holdem, hearts, connect4 or a plug-in's. Without it, you choose.",
        show_default=False,
    ),
]
Players = Annotated[int, flags.players("People at this keyboard.")]
Bots = Annotated[
    int | None, flags.bots("House bots at the table.  [default: the game's usual company]")
]


def play(
    game: Game = None,
    name: flags.Name = None,
    players: Players = 1,
    bots: Bots = None,
    level: flags.Level = "normal",
    options: flags.GameOptions = None,
    seed: flags.Seed = None,
    plain: flags.Plain = False,
    plugins: flags.Plugins = None,
    packs: flags.Packs = None,
) -> None:
    """Play on this computer, with no set-up."""
    import asyncio
    import sys

    from gamenight.home import home
    from gamenight.hosting.embedded import LOOPBACK
    from gamenight.play import solo
    from gamenight.play.front_ends import at_a_terminal, front_end
    from gamenight_client import Address
    from gamenight_client.session.launch import Launch
    from gamenight_protocol.text import clean_name
    from gamenight_server.packs import add_packs
    from gamenight_server.plugins import load_games

    piped = not at_a_terminal()
    scripted = sys.stdin is None or not sys.stdin.isatty()
    games = add_packs(load_games(plugins or []), packs or [], print)
    # Whoever names a game and a pack means to play with that pack.
    added = [pack for each in games if each.name == game for pack in list(each.packs)[1:]]
    if added and not any(pair.lower().startswith("pack") for pair in options or ()):
        options = [f"pack={added[0]}", *(options or ())]
    launch = Launch(
        address=Address(LOOPBACK),
        name=None if name is None else clean_name(name),
        game=game or (PIPED_GAME if scripted and not plugins else None),
        options=options or (),
        bots=bots,
        level=level,
        solo=True,
        people=players,
        seeded=seed is not None,
        home=None if piped or seed is not None else home(),
    )

    async def serve_and_play() -> int:
        async with solo.served(launch, games, seed=seed, bot_pace=0 if piped else 1) as ready:
            return await run(ready)

    with front_end(plain=plain) as run:
        raise Exit(asyncio.run(serve_and_play()))
