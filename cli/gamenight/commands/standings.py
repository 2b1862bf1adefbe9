"""`gamenight standings`"""

from gamenight import flags
from gamenight.commands.admin import AsJson


def standings(
    address: flags.Address = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    as_json: AsJson = False,
) -> None:
    """Show a server's wins, draws, losses and best scores."""
    import asyncio

    from gamenight import scoreboard
    from gamenight.finding import find_server
    from gamenight.tables import show_json

    found, titles = asyncio.run(scoreboard.fetch(address or find_server(), password, tls_ca))
    if as_json:
        show_json(found)
    else:
        print(scoreboard.in_words(found, titles))
