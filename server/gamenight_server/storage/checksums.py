"""Every row of the journal ends in a checksum of the rest. SQLite itself has none for its pages."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Final, TypeAlias
from zlib import crc32

from msgspec.msgpack import Encoder, decode

from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import listed

Row: TypeAlias = Sequence[Any]

_encode = Encoder().encode

_DESCRIPTIONS: Final = {
    "facts": "the entry {0}",
    "players": "player {0} ({2})",
    "rooms": "room {0}",
    "moves": "moves of match {0}",
    "records": "the record of match {0}",
    "summaries": "the summary of match {0}",
    "standings": "the standing of player {0} in {1}",
    "best_scores": "the best score of player {0} in {1}",
    "scoreboards": "the total of player {1} on the scoreboard of evening {0}",
    "points": "the note of what match {0} added to the scoreboard",
    "scores": "the note of a score in match {0}",
    "tournaments": "tournament {0}",
    "rounds": "a round of tournament {0}",
    "past_tournaments": "the result of tournament {0}",
    "reclaim_codes": "the reclaim code of player {0}",
    "names": "the last visit of player {0}",
    "retired_tokens": "a former token of player {1}",
    "bans": "the ban of player {0} ({1})",
    "hosts": "a guest's right to the host's controls",
    "evenings": "the date and the rule of evening {0}",
    "season_totals": "the total of player {1} in season {0}",
    "contests": "the places in match {1}",
    "seats": "the note that player {0} sat in match {1}",
    "entrants": "the note that player {0} was in tournament {1}",
    "tournament_spans": "the note of when tournament {0} was played",
    "former_names": "a former name of player {0}",
    "spare_tokens": "a second token of player {1}",
    "rewrites": "the unfinished renaming, merging or forgetting of player {1}",
    "backlog": "the changes of commit {0}",
}
_SEQUENCES: Final = frozenset({"moves", "rounds", "backlog"})
"""Their rows are numbers and then a blob. Without its last row, a sequence would look whole."""


def checksum(*values: object) -> int:
    return crc32(_encode(values))


def with_checksum(row: Row) -> Row:
    """The row may hold only what SQLite hands back unchanged: a bool would return as a number."""
    return (*row, crc32(_encode(row)))


def checksum_matches(stored: Row) -> bool:
    return bool(crc32(_encode(stored[:-1])) == stored[-1])


def placeholder_for(table: str, stored: Row) -> Row | None:
    """In a sequence, a damaged row is replaced by one with an empty blob, which marks the gap."""
    numbers = stored[:-2]
    if table in _SEQUENCES and all(isinstance(each, int) for each in numbers):
        return (*numbers, b"")
    return None


def describe_row(table: str, stored: Row) -> str:
    """Describe what a damaged row held, as far as that can still be read."""
    description = _DESCRIPTIONS.get(table, f"a row of {table}").format(
        *(excerpt(str(v)) for v in stored)
    )
    if table == "backlog":
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            moves, rooms, records, _ = decode(stored[1])
            touched = {f"match {int(each[0])}" for each in (*moves, *records)}
            touched |= {f"room {excerpt(str(each[0]))}" for each in rooms}
            description += f", to {listed(sorted(touched))}" if touched else ""
    return description
