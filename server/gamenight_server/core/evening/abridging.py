"""Cutting a tournament's message down to what a client may leave unread."""

from collections.abc import Sequence
from typing import cast

from msgspec import Raw
from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Tournament
from gamenight_protocol.wording import counted
from gamenight_server.core.world.limits import MAX_PAST_ROUNDS_BYTES

_LEFT_OUT = Raw(encode([]))


class _Archived(Tournament, tag="tournament", frozen=True):
    rounds: Sequence[Raw]  # type: ignore[assignment]


def read_archive(message: bytes) -> Tournament:
    """The rounds stay encoded, as an open tournament's are, since there may be 32,640 pairings."""
    return decode(message, type=_Archived)


def abridged(whole: Tournament, wanted: int | None = None) -> Tournament:
    """The tournament with its oldest rounds emptied as needed, except round `wanted`, from 1."""
    rounds = list(cast(Sequence[Raw], whole.rounds))
    if wanted is not None:
        _check_round(whole, rounds, wanted)
    excess = sum(map(len, rounds[:-1])) - MAX_PAST_ROUNDS_BYTES
    for index, round in enumerate(rounds[:-1]):
        if excess > 0 and index + 1 != wanted:
            rounds[index] = _LEFT_OUT
            excess -= len(round) - len(_LEFT_OUT)
    return replace(whole, rounds=rounds)


def _check_round(whole: Tournament, rounds: Sequence[Raw], number: int) -> None:
    id = whole.tournament
    if not 1 <= number <= len(rounds):
        paired = counted(len(rounds), "round")
        problem = f"Tournament {id} has no round {number}. It has paired {paired}, counted from 1."
        raise Refused(ErrorCode.NO_SUCH_ROUND, problem)
    # A knock-out is too small to be cut. Its round is empty only if all before it have forfeited.
    if rounds[number - 1] == _LEFT_OUT and whole.format != "knockout":
        problem = f"An older gamenight held tournament {id}, and did not keep round {number}."
        raise Refused(ErrorCode.NO_SUCH_ROUND, problem)
