"""The journal's tables, as the steps that lead to them."""

from typing import Final

APPLICATION_ID: Final = int.from_bytes(b"GmNt")

# Step n takes a file from format version n - 1 to n. Never edit a released step: add another.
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
        PRIMARY KEY (match, player)
    ) WITHOUT ROWID;
    CREATE TABLE scores (
        match INTEGER,
        player INTEGER NOT NULL,
        game TEXT NOT NULL,
        variant TEXT NOT NULL,
        score INTEGER NOT NULL
    );
    CREATE INDEX scores_by_match ON scores (match);
    CREATE INDEX scores_by_player ON scores (player);
    INSERT INTO scores SELECT NULL, player, game, variant, score FROM best_scores;

    CREATE TABLE tournaments (id INTEGER PRIMARY KEY, tournament BLOB NOT NULL);
    CREATE TABLE rounds (
        tournament INTEGER NOT NULL,
        number INTEGER NOT NULL,
        round BLOB NOT NULL,
        PRIMARY KEY (tournament, number)
    );
    CREATE TABLE past_tournaments (
        id INTEGER PRIMARY KEY,
        evening INTEGER,
        summary BLOB NOT NULL,
        message BLOB NOT NULL
    );
    CREATE INDEX past_tournaments_by_evening ON past_tournaments (evening);

    CREATE TABLE reclaim_codes (
        player INTEGER PRIMARY KEY,
        code TEXT NOT NULL,
        expires_at INTEGER NOT NULL
    );
    """,
)
