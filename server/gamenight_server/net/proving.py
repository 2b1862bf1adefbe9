"""Saying, in the handshake, which server this is, and proving it to a player who has been here."""

from websockets.http11 import Request, Response

from gamenight_protocol.recognition import (
    BOUND_PROOF_HEADER,
    CHALLENGE_HEADER,
    PROOF_HEADER,
    SERVER_HEADER,
    Challenge,
)
from gamenight_server.core.lobby.roster import Roster


def prove_identity(
    roster: Roster, certificate: bytes, request: Request, response: Response
) -> None:
    response.headers[SERVER_HEADER] = roster.server_id
    challenge = Challenge.parse(",".join(request.headers.get_all(CHALLENGE_HEADER)))
    if challenge and (proofs := roster.proofs(challenge)):
        response.headers[PROOF_HEADER] = " ".join(proofs)
        if certificate:
            bound = roster.proofs(challenge.bound_to(certificate))
            response.headers[BOUND_PROOF_HEADER] = " ".join(bound)
