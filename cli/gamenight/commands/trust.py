"""`gamenight trust`"""

from typing import Annotated

from typer import Argument

Address = Annotated[str, Argument(help="The server: HOST or HOST:PORT.", show_default=False)]
Fingerprint = Annotated[str, Argument(help="As `gamenight host` prints it.", show_default=False)]


def trust(address: Address, fingerprint: Fingerprint) -> None:
    """Accept a server's certificate by its fingerprint.

    Use it after the host has reinstalled, or before you first join.
    """
    import asyncio

    from gamenight.trusting import saved_certificates
    from gamenight_client import Address, GamenightError
    from gamenight_client.connection.recognising import Route
    from gamenight_client.connection.trust import KnownCertificates

    route = Route(Address.parse(address), None, KnownCertificates(fingerprint))
    presented = asyncio.run(route.look(has_secret=False))
    if presented is None:
        raise GamenightError(f"{address} has another certificate, which an authority vouches for.")
    saved_certificates().accept(presented)
    print(f"The server at {presented.address} is now known by {presented.fingerprint}.")
