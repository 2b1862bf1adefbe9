"""`gamenight watch`"""

from typing import Annotated

from typer import Exit

from gamenight.commands import flags
from gamenight.commands.flags import flag

Room = Annotated[str | None, flag("ROOM", "CODE", "Watch this room until it closes.")]


def watch(
    address: flags.Address = None,
    room: Room = None,
    plain: flags.Plain = False,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
) -> None:
    """Watch a room, or show the whole evening on a projector."""
    import asyncio

    from gamenight.awake import staying_awake
    from gamenight.play.front_ends import full_screen_works
    from gamenight.trusting import saved_certificates
    from gamenight_client import Client
    from gamenight_protocol.commands import Viewing

    if address is None:
        from gamenight.play.find_server import find_server

        address = str(find_server())
    # As a program, so that the server does not count a screen among its people.
    client = Client(
        address,
        name="Spectator",
        bot=True,
        password=password or None,
        tls_ca=tls_ca,
        certificate=saved_certificates(),
        screens=Viewing(),
    )
    code = room.strip() if room else None
    if plain or not full_screen_works():
        from gamenight_client.plain.watch import run

        raise Exit(asyncio.run(run(client, code)))

    from gamenight_client.tui.projector import Projector
    from gamenight_client.tui.room_watcher import RoomWatcher

    async def show() -> int:
        return await (RoomWatcher(client, code) if code else Projector(client)).serve()

    with staying_awake(screen=True):
        raise Exit(asyncio.run(show()))
