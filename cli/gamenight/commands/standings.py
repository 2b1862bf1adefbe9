"""`gamenight standings`"""

from typing import Annotated

from gamenight.commands import flags
from gamenight.commands.admin import AsJson

Tonight = Annotated[bool, flags.flag("TONIGHT", None, "Show tonight's scoreboard instead.")]


def standings(
    address: flags.Address = None,
    tonight: Tonight = False,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    as_json: AsJson = False,
) -> None:
    """Show a server's wins, draws, losses and best scores."""
    import asyncio

    from gamenight import standings_table
    from gamenight.play.find_server import find_server
    from gamenight.tables import show_json
    from gamenight.visit import visitor

    client = visitor(address or find_server(), password, tls_ca)
    found, words = asyncio.run(standings_table.fetch(client, tonight=tonight))
    if as_json:
        show_json(found)
    else:
        print(words)
