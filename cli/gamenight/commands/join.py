"""`gamenight join`"""

from typing import Annotated

from typer import Exit

from gamenight.commands import flags
from gamenight.commands.flags import flag
from gamenight_protocol.errors import GamenightError

Game = Annotated[
    str | None,
    flag("GAME", "G", "Quick match: take a seat in a waiting room of this game, or open one."),
]
Code = Annotated[
    str | None,
    flag(
        "CODE",
        "CODE",
        "Get your name and seat back, with a code from your old device or the host.",
        "--code",
    ),
]
Players = Annotated[int | None, flags.players("With --game: start when this many seats are taken.")]
Bots = Annotated[int | None, flags.bots("With --game: house bots to seat in a new room.")]


def join(
    address: flags.Address = None,
    name: flags.Name = None,
    room: flags.Room = None,
    game: Game = None,
    players: Players = None,
    bots: Bots = None,
    level: flags.Level = "normal",
    options: flags.GameOptions = None,
    plain: flags.Plain = False,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    code: Code = None,
) -> None:
    """Play on a server. With no address, look for one on this network."""
    import asyncio
    from functools import partial

    from gamenight.home import home
    from gamenight.play.front_ends import front_end
    from gamenight.trusting import saved_certificates
    from gamenight_client import Address
    from gamenight_client.saved.receipts import keep_receipts
    from gamenight_client.session.launch import Launch
    from gamenight_protocol.text import clean_name

    if not (game or room) and (options or players or bots):
        raise GamenightError("--players, --bots and --option describe a quick match: add --game.")
    name = None if name is None else clean_name(name)
    if address is None:
        from gamenight.play.find_server import find_server

        server = find_server()
    else:
        server = Address.parse(address)
    launch = Launch(
        address=server,
        name=name,
        room=room,
        game=game,
        options=options or (),
        seats=players,
        bots=bots,
        level=level,
        password=password or None,
        code=code,
        tls_ca=tls_ca,
        certificates=saved_certificates(),
        home=home(),
        on_client=[partial(keep_receipts, folder=home() / "receipts")],
    )
    with front_end(plain=plain) as run:
        raise Exit(asyncio.run(run(launch)))
