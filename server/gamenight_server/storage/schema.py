"""The journal's tables, as the steps that lead to them."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from gamenight_protocol.text import name_key
from gamenight_server.core.world.lookalikes import skeleton
from gamenight_server.storage import format_4
from gamenight_server.storage.checksums import checksum

APPLICATION_ID: Final = int.from_bytes(b"GmNt")
FIRST_WITH_CHECKSUMS: Final = 2

# Step n takes a file from format version n - 1 to n. Never edit a released step: add another.
# Every table's last column is the checksum of the others.
MIGRATIONS: Final = (
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        token_hash BLOB NOT NULL UNIQUE,
        name TEXT NOT NULL,
        bot INTEGER NOT NULL,
        muted INTEGER NOT NULL,
        kicked INTEGER NOT NULL
    );
    CREATE TABLE rooms (code TEXT PRIMARY KEY, room BLOB NOT NULL);
    CREATE TABLE moves (
        match INTEGER NOT NULL,
        first INTEGER NOT NULL,
        run BLOB NOT NULL,
        PRIMARY KEY (match, first)
    ) WITHOUT ROWID;
    CREATE TABLE backlog (changes BLOB NOT NULL);
    CREATE TABLE records (match INTEGER PRIMARY KEY, summary BLOB NOT NULL, record BLOB NOT NULL);
    CREATE TABLE standings (
        player INTEGER NOT NULL,
        game TEXT NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        PRIMARY KEY (player, game)
    ) WITHOUT ROWID;
    CREATE TABLE best_scores (
        player INTEGER NOT NULL,
        game TEXT NOT NULL,
        variant TEXT NOT NULL,
        score INTEGER NOT NULL,
        PRIMARY KEY (player, game, variant)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE scoreboards (
        evening INTEGER NOT NULL,
        player INTEGER NOT NULL,
        points INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (evening, player)
    ) WITHOUT ROWID;
    CREATE INDEX leaders ON scoreboards (evening, points DESC, wins DESC, losses, player);

    -- What each match added to scoreboards, standings and best scores, so that it can be voided.
    CREATE TABLE points (
        match INTEGER NOT NULL,
        player INTEGER NOT NULL,
        evening INTEGER NOT NULL,
        outcome TEXT NOT NULL,
        points INTEGER NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (match, player)
    ) WITHOUT ROWID;
    CREATE TABLE scores (
        match INTEGER,
        player INTEGER NOT NULL,
        game TEXT NOT NULL,
        variant TEXT NOT NULL,
        score INTEGER NOT NULL,
        checksum INTEGER
    );
    CREATE INDEX scores_by_match ON scores (match);
    CREATE INDEX scores_by_player ON scores (player);
    INSERT INTO scores
        SELECT NULL, player, game, variant, score, checksum(NULL, player, game, variant, score)
        FROM best_scores;

    CREATE TABLE tournaments (id INTEGER PRIMARY KEY, tournament BLOB NOT NULL, checksum INTEGER);
    CREATE TABLE rounds (
        tournament INTEGER NOT NULL,
        number INTEGER NOT NULL,
        round BLOB NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (tournament, number)
    );
    CREATE TABLE past_tournaments (
        id INTEGER PRIMARY KEY,
        evening INTEGER,
        summary BLOB NOT NULL,
        message BLOB NOT NULL,
        checksum INTEGER
    );
    CREATE INDEX past_tournaments_by_evening ON past_tournaments (evening);

    CREATE TABLE reclaim_codes (
        player INTEGER PRIMARY KEY,
        code TEXT NOT NULL,
        expires_at INTEGER NOT NULL,
        checksum INTEGER
    );

    ALTER TABLE facts ADD checksum INTEGER;
    UPDATE facts SET checksum = checksum(name, value);
    ALTER TABLE players ADD checksum INTEGER;
    UPDATE players SET checksum = checksum(id, token_hash, name, bot, muted, kicked);
    ALTER TABLE rooms ADD checksum INTEGER;
    UPDATE rooms SET checksum = checksum(code, room);
    ALTER TABLE moves ADD checksum INTEGER;
    UPDATE moves SET checksum = checksum(match, first, run);
    ALTER TABLE standings ADD checksum INTEGER;
    UPDATE standings SET checksum = checksum(player, game, wins, draws, losses);
    ALTER TABLE best_scores ADD checksum INTEGER;
    UPDATE best_scores SET checksum = checksum(player, game, variant, score);
    CREATE INDEX standings_in_order ON standings (game, wins DESC, draws DESC, losses, player);
    CREATE INDEX best_scores_in_order
        ON best_scores (variant != '', game, variant, score DESC, player);

    -- Apart, so that a listing need not read whole records to check their summaries.
    ALTER TABLE records RENAME TO old_records;
    CREATE TABLE summaries (match INTEGER PRIMARY KEY, summary BLOB NOT NULL, checksum INTEGER);
    CREATE TABLE records (match INTEGER PRIMARY KEY, record BLOB NOT NULL, checksum INTEGER);
    INSERT INTO summaries SELECT match, summary, checksum(match, summary) FROM old_records;
    INSERT INTO records SELECT match, record, checksum(match, record) FROM old_records;
    DROP TABLE old_records;

    ALTER TABLE backlog RENAME TO old_backlog;
    CREATE TABLE backlog (number INTEGER PRIMARY KEY, changes BLOB NOT NULL, checksum INTEGER);
    INSERT INTO backlog SELECT rowid, changes, checksum(rowid, changes) FROM old_backlog;
    DROP TABLE old_backlog;
    """,
    """
    CREATE TABLE names (
        player INTEGER PRIMARY KEY,
        name_key TEXT NOT NULL,
        skeleton TEXT NOT NULL,
        last_seen INTEGER NOT NULL,
        checksum INTEGER
    );
    INSERT INTO names
        SELECT id, name_key(name), skeleton(name), 0, NULL FROM players WHERE NOT bot;
    UPDATE names SET checksum = checksum(player, name_key, skeleton, last_seen);
    CREATE INDEX names_by_key ON names (name_key);
    CREATE INDEX names_by_skeleton ON names (skeleton);

    CREATE TABLE retired_tokens (
        token_hash BLOB PRIMARY KEY,
        player INTEGER NOT NULL,
        checksum INTEGER
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE bans (
        player INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        address TEXT,
        checksum INTEGER
    );
    CREATE TABLE hosts (token_hash BLOB PRIMARY KEY, checksum INTEGER) WITHOUT ROWID;
    """
    + format_4.CLUB_TABLES
    + format_4.EARLIER_HISTORY,
)


def connect(where: Path | str) -> sqlite3.Connection:
    """Connect to a file, or to one of SQLite's URIs or special names."""
    database = sqlite3.connect(
        where, isolation_level=None, timeout=0, uri=isinstance(where, str), check_same_thread=False
    )
    # Damaged text must reach its checksum, rather than fail the whole query.
    database.text_factory = lambda text: text.decode(errors="replace")
    database.create_function("checksum", -1, checksum)
    database.create_function("name_key", 1, lambda name: name_key(str(name)))
    database.create_function("skeleton", 1, lambda name: skeleton(str(name)))
    for function in format_4.FUNCTIONS:
        database.create_function(function.__name__, -1, function)
    return database


def migrate(database: sqlite3.Connection, migrations: Sequence[str]) -> None:
    """Apply the missing migrations in one transaction."""
    if steps := migrations[version_of(database) :]:
        database.executescript(
            f"BEGIN; {';'.join(steps)}; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {len(migrations)}; COMMIT"
        )


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def layout_of(database: sqlite3.Connection) -> dict[str, list[Any]]:
    """Each table's columns."""
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    columns = "SELECT name, upper(type), pk FROM pragma_table_info(?)"
    return {
        table: database.execute(columns, [table]).fetchall()
        for (table,) in database.execute(tables).fetchall()
    }
