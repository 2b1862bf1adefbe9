"""Changing a name within the stored messages of a match or a tournament.

Messages are edited field by field, so that all else stays as its release wrote it.
"""

from collections.abc import Generator, Iterable
from itertools import chain, count
from typing import Any

from msgspec import DecodeError, Raw
from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.limits import MAX_NAME_CHARACTERS
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import name_key
from gamenight_server.core.world.journal import StoredTournament
from gamenight_server.core.world.namesakes import with_number
from gamenight_server.storage.transaction import Transaction

_NAMING = frozenset({"name", "organiser", "players", "winner", "winners", "forfeited"})
"""The fields of a tournament's messages that hold a name, or a list of names."""


def summary(stored: bytes, seat: Seat, player: int, name: str) -> bytes:
    """A match's summary, or its setup."""
    fields = decode(stored, type=dict[str, Raw])
    names = decode(fields["players"], type=list[str])
    names[seat] = _distinct(name, player, names[:seat] + names[seat + 1 :])
    return encode({**fields, "players": names})


def record(stored: bytes, seat: Seat, player: int, name: str) -> bytes:
    try:
        fields = decode(stored, type=dict[str, Raw])
        setup = Raw(summary(bytes(fields["setup"]), seat, player, name))
        result = decode(fields["result"])
        if why := result.get("aborted"):  # it may say whom the owner removed
            old, new = (decode(each)["players"][seat] for each in (fields["setup"], setup))
            result["aborted"] = why.replace(f" removed {old},", f" removed {new},")
        return encode({**fields, "setup": setup, "result": result})
    except (DecodeError, LookupError):  # format 1 had no checksums
        return stored


def tournament(
    sql: Transaction, id: int, old: str, name: str, player: int, into: int
) -> Generator[None, None, str]:
    """It takes a step for each round. Returns the name that the player now has in it."""
    new = name
    for _, evening, listed, message in sql.rows("past_tournaments", "WHERE id = ?", id):
        fields = decode(message, type=dict[str, Raw])
        entrants = [each["name"] for each in decode(fields["standings"])]
        new = _distinct(name, player, (each for each in entrants if each != old))
        rounds = []
        for round in decode(fields["rounds"], type=list[Raw]):
            rounds.append(Raw(encode(_renamed(decode(round), old, new))))
            yield
        last = {key: decode(each) for key, each in fields.items() if key != "rounds"}
        last = _renamed(last, old, new) | {"options": fields["options"], "rounds": rounds}
        listed = encode(_renamed(decode(listed), old, new))
        sql.put("past_tournaments", id, evening, listed, encode(last))
    for _, encoded in sql.rows("tournaments", "WHERE id = ?", id):
        stored = decode(encoded, type=StoredTournament)
        if stored.organiser == player:
            stored.organiser, stored.organiser_name = into, name
        had_both = player != into and any(each.player == into for each in stored.entrants)
        for entrant in stored.entrants:
            if entrant.name == old:
                entrant.name = new
            if entrant.player == player and not had_both:
                entrant.player = into
        sql.put("tournaments", id, encode(stored))
    return new


def _distinct(name: str, player: int, others: Iterable[str]) -> str:
    """Two who were merged may have met, and a house bot may have had the name."""
    taken = set(map(name_key, others))
    spares = (f"{name[: MAX_NAME_CHARACTERS - 6]} ({number})" for number in count(2))
    choices = chain([name, with_number(player, name)], spares)
    return next(each for each in choices if name_key(each) not in taken)


def _renamed(value: Any, old: str, new: str, *, naming: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(each, old, new, naming=key in _NAMING) for key, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, old, new, naming=naming) for each in value]
    return new if naming and value == old else value
