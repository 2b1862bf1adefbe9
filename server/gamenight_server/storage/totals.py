"""Rows that add up outcomes: a standing, or a line of a scoreboard."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from gamenight_protocol.terms import Outcome
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.transaction import Transaction


def as_counts(outcome: Outcome) -> list[int]:
    return [int(outcome == each) for each in ("win", "draw", "loss")]


def add_to_totals(
    sql: Transaction, table: str, key: Mapping[str, object], counts: Sequence[int], times: int
) -> None:
    """Add in Python, as SQL would give a damaged total a valid checksum. Delete a row of zeros."""
    where = "WHERE " + " AND ".join(f"{column} = ?" for column in key)
    with suppress(JournalError):  # as with any write, the commit reports it
        rows = sql.rows(table, where, *key.values())
        before = rows[0][len(key) :] if rows else [0] * len(counts)
        totals = [max(0, old + times * new) for old, new in zip(before, counts, strict=True)]
        if any(totals):
            sql.put(table, *key.values(), *totals)
        else:
            sql.write(f"DELETE FROM {table} {where}", *key.values())
