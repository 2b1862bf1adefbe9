"""Dialling a server, and finding out which token, if any, it has a right to."""

import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from websockets.asyncio.client import ClientConnection

from gamenight_client.connection.address import Address
from gamenight_client.connection.dialling import too_old
from gamenight_client.connection.keyring import Keyring
from gamenight_protocol import recognition
from gamenight_protocol.recognition import Challenge, hash_token

Dial: TypeAlias = Callable[[Mapping[str, str]], Awaitable[ClientConnection]]


class Meeting(NamedTuple):
    socket: ClientConnection
    server_id: str
    token: str | None


async def meet(address: Address, dial: Dial, keyring: Keyring, likely: Sequence[str]) -> Meeting:
    """A server hears of no tokens but `likely` and those filed under the id that it gives."""
    first = await _challenge(address, dial, likely)
    tokens = keyring.tokens_for(first.server_id)
    if first.token or set(tokens) <= set(likely):
        return first
    await first.socket.close()
    return await _challenge(address, dial, tokens)


async def _challenge(address: Address, dial: Dial, tokens: Sequence[str]) -> Meeting:
    challenge = Challenge.about(tokens, secrets.token_bytes(recognition.NONCE_BYTES))
    socket = await dial({recognition.CHALLENGE_HEADER: str(challenge)} if tokens else {})
    assert socket.response is not None
    headers = socket.response.headers
    server_id = ",".join(headers.get_all(recognition.SERVER_HEADER))
    if not recognition.SERVER_ID.fullmatch(server_id):
        await socket.close()
        raise too_old(address)
    proofs = " ".join(headers.get_all(recognition.PROOF_HEADER)).split()
    proven = (each for each in tokens if challenge.proof(server_id, hash_token(each)) in proofs)
    return Meeting(socket, server_id, next(proven, None))
