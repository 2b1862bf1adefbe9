"""Which server to use when the command line names none."""

import asyncio
import logging
import sys
from collections.abc import Sequence

from gamenight_client.connection.address import Address
from gamenight_client.connection.discovery import FoundServer, discover, listens
from gamenight_protocol.errors import GamenightError

THIS_COMPUTER = Address("localhost")


def find_server() -> Address:
    """The one server on the LAN, the user's choice of several, or else the one on this computer."""
    # It logs a traceback for each network device that cannot multicast, which is commonplace.
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    _say("Looking for a server on this network...")
    found, local = asyncio.run(_search())
    reachable = [server for server in found if server.reachable]
    if len(reachable) > 1:
        return choose(reachable).address
    if reachable:
        _say(f"Found {_describe(reachable[0])}.")
        return reachable[0].address
    if local:
        _say("Found a server on this computer.")
        return THIS_COMPUTER
    if found:
        raise GamenightError(
            f"Found {_describe(found[0])}, but it takes no connections from here. "
            f"Ask the host to allow TCP port {found[0].address.port} through their firewall."
        )
    raise GamenightError(
        "No server was found on this network or this computer. Ask the host for the address that "
        "`gamenight host` printed, and add it to this command. Guest Wi-Fi, a VPN or a firewall "
        "can hide a server. To play alone, run `gamenight play`."
    )


def choose(servers: Sequence[FoundServer]) -> FoundServer:
    by_number = {str(number): server for number, server in enumerate(servers, 1)}
    listing = "\n".join(f"  {number}. {_describe(server)}" for number, server in by_number.items())
    _say(f"Found {len(servers)} servers:\n{listing}")
    # Piped lines are meant for the game's prompts, whose order must not depend on the network.
    while sys.stdin and sys.stdin.isatty():
        _say(f"Which one (1 to {len(servers)})? ", end="")
        answer = sys.stdin.readline()
        if not answer:
            break
        if chosen := by_number.get(answer.strip().rstrip(".")):
            return chosen
    raise GamenightError(f"Add the address of one to this command, such as {servers[0].address}.")


async def _search() -> tuple[list[FoundServer], bool]:
    return await asyncio.gather(discover(), listens(THIS_COMPUTER))


def _describe(server: FoundServer) -> str:
    return f"{server.name} at {server.address}"


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)  # stdout may be holding --json
