"""The journal's frequent changes: appended at once, and sorted into their tables later.

Putting each change in its place would cost a statement and a page write apiece. So a commit only
appends one row to `backlog`, whatever it touches. By the time that those rows are sorted, many of
their rooms have changed again, and many of their matches have been forgotten.

A sort is spread over many commits, so that play never waits for it. A crash may therefore leave
changes both in the backlog and in their tables, and sorting them a second time must do no harm.

The rows are numbered and the newest always stays, so the backlog also counts the commits.
"""

from collections.abc import Iterator
from typing import Final

from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_server.storage.changes import Changes, Digest
from gamenight_server.storage.checksums import Row, checksum
from gamenight_server.storage.transaction import Transaction

SORT_AFTER_BYTES: Final = 1024 * 1024
SORT_AFTER_RECORDS: Final = 64
"""They never change, so little is gained by waiting, and whoever reads one waits for them all."""
BYTES_A_STEP: Final = 2048
"""A commit takes a step of the sort, and one more for each so many bytes, so the sort keeps up."""
COMMITS_DELETED_A_STEP: Final = 32


class Backlog:
    def __init__(self, transaction: Transaction) -> None:
        self.news = Changes()
        """What the next commit is to write."""
        self.commits: int = transaction.read("SELECT max(number) FROM backlog")[0][0] or 0
        self._sql = transaction
        self._unsorted, self._unsorted_bytes = Digest(), 0
        self._steps: Iterator[bool] = iter(())
        """What is left of the sort that is under way."""
        for _, changes in transaction.rows("backlog", "ORDER BY number"):
            if changes:
                self._unsorted.add(decode(changes, type=Changes))
        self.facts: dict[str, int] = {row[0]: row[1] for row in self.rows("facts")}

    def rows(self, table: str, clauses: str = "", *values: object) -> list[Row]:
        """Finished matches may be read during play. The rest takes a whole sort."""
        if table in ("records", "summaries"):
            self._unsorted.records += self.news.records
            self.news.records.clear()
            self._unsorted.put_records(self._sql)
        else:
            self.sort()
        return self._sql.rows(table, clauses, *values)

    def set_fact(self, name: str, value: int) -> None:
        self.facts[name] = self.news.facts[name] = value

    def count(self, name: str) -> int:
        number = self.facts[name] = self.news.facts[name] = self.facts.get(name, 0) + 1
        return number

    def commit(self) -> None:
        """The news, and whatever else the transaction holds."""
        news, self.news, number = self.news, Changes(), self.commits + 1
        changes = encode(news)
        self._sort_a_little(steps=1 + len(changes) // BYTES_A_STEP)
        self._sql.commit_with(
            "INSERT INTO backlog VALUES (?, ?, ?)", number, changes, checksum(number, changes)
        )
        self.commits = number
        self._unsorted.add(news)
        self._unsorted_bytes += len(changes)

    def sort(self) -> None:
        """Bring the tables up to date at once, news included, as part of the next commit."""
        news, self.news = self.news, Changes()
        self._unsorted.add(news)
        all(self._steps)
        if self._unsorted:
            all(self._take_unsorted().put_in_steps(self._sql))
            self._sql.write("DELETE FROM backlog")

    def _sort_a_little(self, steps: int) -> None:
        if len(self._unsorted.records) >= SORT_AFTER_RECORDS:
            self._unsorted.put_records(self._sql)
        while steps and next(self._steps, False):
            steps -= 1
        if steps and self._unsorted_bytes >= SORT_AFTER_BYTES:
            self._unsorted.put_records(self._sql)
            self._steps = self._sorting(self._take_unsorted(), last=self.commits)

    def _take_unsorted(self) -> Digest:
        digest, self._unsorted, self._unsorted_bytes = self._unsorted, Digest(), 0
        return digest

    def _sorting(self, digest: Digest, last: int) -> Iterator[bool]:
        """Of the commits up to the one with this number."""
        yield from digest.put_in_steps(self._sql)
        first = self._sql.read("SELECT min(number) FROM backlog")[0][0]
        for number in reversed(range(last, first - 1, -COMMITS_DELETED_A_STEP)):
            self._sql.write("DELETE FROM backlog WHERE number <= ?", number)
            yield True
