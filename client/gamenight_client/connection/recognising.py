"""Dialling a server, and finding out who it is, and which token, if any, it has a right to."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from websockets.asyncio.client import ClientConnection

from gamenight_client.connection import dialling
from gamenight_client.connection.address import Address
from gamenight_client.connection.errors import CannotConnect
from gamenight_client.connection.keyring import Keyring
from gamenight_client.connection.trust import KnownCertificates, Presented
from gamenight_protocol import recognition
from gamenight_protocol.certificates import fingerprint_of
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.recognition import Challenge, hash_token


class Meeting(NamedTuple):
    socket: ClientConnection
    server_id: str
    token: str | None
    presented: Presented | None = None
    """None if the connection is plain, or if an authority vouches for the server."""
    relayed: bool = False
    """The server proved a token, but not under the certificate that was presented."""


@dataclass(frozen=True)
class Route:
    """How to reach a server, and whom to believe there."""

    address: Address
    tls_ca: Path | None
    certificates: KnownCertificates
    keepalive_seconds: float | None = None
    connection_class: type[ClientConnection] = ClientConnection

    async def meet(self, keyring: Keyring, likely: Sequence[str], *, has_secret: bool) -> Meeting:
        """Return a connection that may be told a password or a code. Raises `CannotConnect`.

        A server hears of no tokens but `likely` and those filed under the id that it gives.
        """
        address = self.address
        needs_authority = address.secure or self.tls_ca is not None
        if self.certificates.expected and (needs_authority or address.plain):
            raise GamenightError(
                f"With a fingerprint, give the address as {address.authority}, and no authority."
            )
        meeting = await self._challenge(likely, needs_authority)
        tokens = keyring.tokens_for(meeting.server_id)
        if not (meeting.token or set(tokens) <= set(likely)):
            await meeting.socket.close()
            meeting = await self._challenge(tokens, needs_authority)
        try:
            if meeting.relayed:
                raise dialling.relayed(address)
            if meeting.presented:
                self.certificates.check(meeting.presented, has_secret=has_secret)
        except CannotConnect as doubt:
            meeting.socket.transport.abort()
            try:
                return await self._challenge(tokens, needs_authority=True)
            except CannotConnect as failure:
                raise (doubt if failure.obstacle == "tls" else failure) from None
        return meeting

    async def look(self, *, has_secret: bool) -> Presented | None:
        """Find out whether a meeting would succeed, and hang up."""
        meeting = await self.meet(Keyring(""), [], has_secret=has_secret)
        await meeting.socket.close()
        return meeting.presented

    async def _challenge(self, tokens: Sequence[str], needs_authority: bool) -> Meeting:
        challenge = Challenge.about(tokens, secrets.token_bytes(recognition.NONCE_BYTES))
        socket = await dialling.dial(
            replace(self.address, secure=needs_authority),
            self.tls_ca,
            self.keepalive_seconds,
            {recognition.CHALLENGE_HEADER: str(challenge)} if tokens else {},
            self.connection_class,
        )
        assert socket.response is not None
        headers = socket.response.headers
        server_id = ",".join(headers.get_all(recognition.SERVER_HEADER))
        if not recognition.SERVER_ID.fullmatch(server_id):
            await socket.close()
            raise dialling.too_old(self.address)

        def proven(header: str, asked: Challenge) -> str | None:
            proofs = " ".join(headers.get_all(header)).split()
            good = (each for each in tokens if asked.proof(server_id, hash_token(each)) in proofs)
            return next(good, None)

        token = proven(recognition.PROOF_HEADER, challenge)
        if needs_authority or self.address.plain:
            return Meeting(socket, server_id, token)
        certificate = dialling.certificate_of(socket)
        bound = proven(recognition.BOUND_PROOF_HEADER, challenge.bound_to(certificate))
        presented = Presented(self.address, server_id, fingerprint_of(certificate))
        return Meeting(socket, server_id, bound, presented, relayed=bool(token and not bound))
