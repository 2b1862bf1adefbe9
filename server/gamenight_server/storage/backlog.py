"""The journal's frequent changes, which are appended at once and compacted into tables later.

Writing each change to its table would cost a statement and a page write apiece. So a commit only
appends one row to `backlog`, whatever it touches. By the time that those rows are compacted, many
of their rooms have changed again, and many of their matches have been forgotten.

A compaction is spread over many commits, so that play never waits for it. A crash may therefore
leave a change both in the backlog and in its table, so compaction must be idempotent.

The rows are numbered and the newest always stays, so the backlog also counts the commits.
"""

from collections.abc import Iterator
from typing import Final

from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_server.storage.changes import Changes, MergedChanges
from gamenight_server.storage.checksums import Row, checksum
from gamenight_server.storage.transaction import Transaction

COMPACT_AFTER_BYTES: Final = 1024 * 1024
COMPACT_AFTER_RECORDS: Final = 64
"""Records never change, so waiting gains little, and reading one waits until all are written."""
BYTES_PER_STEP: Final = 2048
"""To keep up, a commit takes one step of compaction, plus one for each this many bytes it adds."""
COMMITS_DELETED_PER_STEP: Final = 32


class Backlog:
    def __init__(self, transaction: Transaction) -> None:
        self.pending = Changes()
        """The next commit writes these."""
        self.commits: int = transaction.read("SELECT max(number) FROM backlog")[0][0] or 0
        self._sql = transaction
        self._uncompacted, self._uncompacted_bytes = MergedChanges(), 0
        self._steps: Iterator[bool] = iter(())
        """The remaining steps of the compaction that is under way."""
        for _, changes in transaction.rows("backlog", "ORDER BY number"):
            if changes:
                self._uncompacted.add(decode(changes, type=Changes))
        self.facts: dict[str, int] = {row[0]: row[1] for row in self.rows("facts")}

    def rows(self, table: str, clauses: str = "", *values: object) -> list[Row]:
        """Finished matches are cheap to read during play. Other tables force a full compaction."""
        if table in ("records", "summaries"):
            self._uncompacted.records += self.pending.records
            self.pending.records.clear()
            self._uncompacted.put_records(self._sql)
        else:
            self.compact()
        return self._sql.rows(table, clauses, *values)

    def set_fact(self, name: str, value: int) -> None:
        self.facts[name] = self.pending.facts[name] = value

    def count(self, name: str) -> int:
        self.set_fact(name, self.facts.get(name, 0) + 1)
        return self.facts[name]

    def commit(self) -> None:
        """Commit the pending changes, and whatever else the transaction holds."""
        pending, self.pending, number = self.pending, Changes(), self.commits + 1
        changes = encode(pending)
        self._compact_in_steps(steps=1 + len(changes) // BYTES_PER_STEP)
        self._sql.commit_with(
            "INSERT INTO backlog VALUES (?, ?, ?)", number, changes, checksum(number, changes)
        )
        self.commits = number
        self._uncompacted.add(pending)
        self._uncompacted_bytes += len(changes)

    def compact(self) -> None:
        """Bring the tables up to date at once, with the pending changes, in the next commit."""
        pending, self.pending = self.pending, Changes()
        self._uncompacted.add(pending)
        all(self._steps)  # every step yields True, so this runs them to the end
        if self._uncompacted:
            all(self._take_uncompacted().put_in_steps(self._sql))
            self._sql.write("DELETE FROM backlog")

    def compact_gradually(self) -> Iterator[None]:
        """Leave no room or record in the tables or the backlog as it was before this call."""
        while next(self._steps, False):
            yield
        self._uncompacted.add(Changes(rooms=self.pending.rooms))
        self._steps = self._compaction_steps(self._take_uncompacted(), last=self.commits)
        while next(self._steps, False):
            yield

    def _compact_in_steps(self, steps: int) -> None:
        if len(self._uncompacted.records) >= COMPACT_AFTER_RECORDS:
            self._uncompacted.put_records(self._sql)
        while steps and next(self._steps, False):
            steps -= 1
        if steps and self._uncompacted_bytes >= COMPACT_AFTER_BYTES:
            self._uncompacted.put_records(self._sql)
            self._steps = self._compaction_steps(self._take_uncompacted(), last=self.commits)

    def _take_uncompacted(self) -> MergedChanges:
        merged = self._uncompacted
        self._uncompacted, self._uncompacted_bytes = MergedChanges(), 0
        return merged

    def _compaction_steps(self, merged: MergedChanges, last: int) -> Iterator[bool]:
        """Write the commits up to number `last` into their tables, and then delete their rows."""
        yield from merged.put_in_steps(self._sql)
        first = self._sql.read("SELECT min(number) FROM backlog")[0][0] or last
        for number in reversed(range(last, first - 1, -COMMITS_DELETED_PER_STEP)):
            self._sql.write("DELETE FROM backlog WHERE number <= ?", number)
            yield True
