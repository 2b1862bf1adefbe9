"""The journal's format 4, which adds the club's history, and fills it in from what was stored.

The functions are for SQL. As parts of a migration, they are never to change once released.
"""

import json
from typing import Any, Final

from msgspec import DecodeError
from msgspec.msgpack import decode, encode

CLUB_TABLES: Final = """
    CREATE TABLE evenings (
        number INTEGER PRIMARY KEY,
        season INTEGER NOT NULL,
        rule INTEGER NOT NULL,
        began_at INTEGER NOT NULL,
        stale INTEGER NOT NULL,
        checksum INTEGER
    );
    CREATE TABLE season_totals (
        season INTEGER NOT NULL,
        player INTEGER NOT NULL,
        points INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        draws INTEGER NOT NULL,
        losses INTEGER NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (season, player)
    ) WITHOUT ROWID;
    CREATE INDEX season_leaders ON season_totals (season, points DESC, wins DESC, losses, player);

    -- A contest's id is its `match` in `points`, and is below zero for a tournament.
    CREATE TABLE contests (
        position INTEGER PRIMARY KEY,
        id INTEGER NOT NULL UNIQUE,
        evening INTEGER NOT NULL,
        game TEXT NOT NULL,
        seconds INTEGER NOT NULL,
        placings BLOB NOT NULL,
        checksum INTEGER
    );
    CREATE INDEX contests_by_evening ON contests (evening);
    CREATE INDEX contests_by_game ON contests (game);
    CREATE INDEX points_by_player ON points (player);

    -- Records and past tournaments have only names. These two say whose they are.
    CREATE TABLE seats (
        player INTEGER NOT NULL,
        match INTEGER NOT NULL,
        seat INTEGER NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (player, match, seat)
    ) WITHOUT ROWID;
    CREATE TABLE entrants (
        player INTEGER NOT NULL,
        tournament INTEGER NOT NULL,
        name TEXT NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (player, tournament, name)
    ) WITHOUT ROWID;
    CREATE INDEX entrants_by_tournament ON entrants (tournament);

    CREATE TABLE tournament_spans (
        tournament INTEGER PRIMARY KEY,
        first_match INTEGER NOT NULL,
        last_match INTEGER NOT NULL,
        checksum INTEGER
    );

    CREATE TABLE former_names (
        player INTEGER NOT NULL,
        name_key TEXT NOT NULL,
        checksum INTEGER,
        PRIMARY KEY (player, name_key)
    ) WITHOUT ROWID;
    CREATE TABLE spare_tokens (
        token_hash BLOB PRIMARY KEY,
        player INTEGER NOT NULL,
        checksum INTEGER
    ) WITHOUT ROWID;
    CREATE TABLE rewrites (
        number INTEGER PRIMARY KEY,
        player INTEGER NOT NULL,
        heir INTEGER NOT NULL,
        erase INTEGER NOT NULL,
        checksum INTEGER
    );
"""

EARLIER_HISTORY: Final = """
    -- The summaries of a server that was killed may be in its backlog still.
    CREATE TEMP TABLE ended (match INTEGER PRIMARY KEY, summary BLOB);
    INSERT INTO ended SELECT match, summary FROM summaries;
    INSERT OR IGNORE INTO ended
        SELECT value, summary_in(changes, key) FROM backlog, json_each(matches_in(changes));
    CREATE TEMP TABLE counted (match INTEGER PRIMARY KEY, evening, people, game, finished_at);
    INSERT INTO counted
        SELECT match, evening, json_group_array(json_array(player, name, outcome)),
            field_of(summary, 'game'), field_of(summary, 'finished_at')
        FROM points JOIN ended USING (match) LEFT JOIN players ON id = player GROUP BY match;

    INSERT INTO season_totals
        SELECT 1, player, sum(points), sum(wins), sum(draws), sum(losses), NULL
        FROM scoreboards GROUP BY player;
    UPDATE season_totals SET checksum = checksum(season, player, points, wins, draws, losses);
    INSERT INTO contests
        SELECT NULL, match, evening, game, 0, placings_in(people), NULL
        FROM counted WHERE game NOT NULL ORDER BY finished_at, match;
    UPDATE contests SET checksum = checksum(position, id, evening, game, seconds, placings);
    INSERT INTO facts SELECT 'last_contest', position, checksum('last_contest', position)
        FROM contests ORDER BY position DESC LIMIT 1;

    -- Where the player was not noted, a name stands for every person known to have had it.
    CREATE TEMP TABLE sat AS
        SELECT match, key AS seat, people NOT NULL AS noted,
            json_extract(value, '$[0]') AS name, json_extract(value, '$[1]') AS player
        FROM ended LEFT JOIN counted USING (match),
            json_each(seats_in(summary, coalesce(people, '[]')));
    CREATE TEMP TABLE bearers (name TEXT, bearer INTEGER, PRIMARY KEY (name, bearer));
    INSERT INTO bearers
        SELECT name, id FROM players WHERE NOT bot
        UNION SELECT name, player FROM sat WHERE player NOT NULL;
    INSERT INTO seats
        SELECT player, match, seat, NULL FROM sat WHERE player NOT NULL
        UNION SELECT bearer, match, seat, NULL FROM sat JOIN bearers USING (name) WHERE NOT noted;
    UPDATE seats SET checksum = checksum(player, match, seat);
    INSERT INTO entrants
        SELECT DISTINCT coalesce(player, bearer), id, name, NULL FROM (
            SELECT past_tournaments.id,
                json_extract(value, '$[0]') AS name, json_extract(value, '$[1]') AS player
            FROM past_tournaments LEFT JOIN tournaments USING (id),
                json_each(entrants_in(message, tournament))
        ) LEFT JOIN bearers USING (name)
        WHERE coalesce(player, bearer) IN (SELECT bearer FROM bearers);
    UPDATE entrants SET checksum = checksum(player, tournament, name);

    -- An evening keeps the old rule if it has points, even one that is still open.
    INSERT INTO evenings
        SELECT evening, 1, min(rule), coalesce(min(finished_at), 0), 0, NULL FROM (
            SELECT evening, 1 AS rule, finished_at FROM counted
            UNION ALL SELECT evening, 1, NULL FROM scoreboards
            UNION ALL SELECT evening, 2, NULL FROM past_tournaments
                WHERE evening NOT NULL AND id IN (SELECT tournament FROM entrants)
        ) GROUP BY evening;
    UPDATE evenings SET checksum = checksum(number, season, rule, began_at, stale);
    DROP TABLE ended;
    DROP TABLE counted;
    DROP TABLE sat;
    DROP TABLE bearers;
"""

_OUTCOMES = ("win", "draw", "loss")


def matches_in(changes: bytes) -> str:
    return json.dumps([match for match, _, _ in _records(changes)])


def summary_in(changes: bytes, index: int) -> Any:
    return _records(changes)[index][1]


def _records(changes: bytes) -> Any:
    try:
        return decode(changes)[2]
    except (DecodeError, ValueError, TypeError, LookupError):
        return []


def field_of(message: bytes, name: str) -> Any:
    return _fields(message).get(name)


def seats_in(summary: bytes, counted: str) -> str:
    """Each seat's name, and its player if the match counted for them.

    Points were noted by player and seats by name, so one who has since taken another name is
    given a seat that is left and had their outcome.
    """
    fields = _fields(summary)
    seats = list(zip(fields.get("players", ()), fields.get("outcomes", ()), strict=False))
    people = json.loads(counted)
    owners: dict[int, int] = {}
    for by_name in (True, False):
        for player, name, outcome in people:
            fitting = (
                seat
                for seat, (seated, ended) in enumerate(seats)
                if seat not in owners and ended == outcome and (seated == name or not by_name)
            )
            if player not in owners.values() and (seat := next(fitting, None)) is not None:
                owners[seat] = player
    return json.dumps([[name, owners.get(seat)] for seat, (name, _) in enumerate(seats)])


def placings_in(counted: str) -> bytes:
    """Outcomes are all that earlier releases ranked by."""
    people = json.loads(counted)
    ranks = [_OUTCOMES.index(outcome) for _, _, outcome in people]
    return encode(
        [
            [player, 1 + sum(other < rank for other in ranks), outcome]
            for (player, _, outcome), rank in zip(people, ranks, strict=True)
        ]
    )


def entrants_in(message: bytes, tournament: bytes | None) -> str:
    """The name of each entrant and of the organiser, with their player if that was kept."""
    if stored := _fields(tournament or b""):
        people = [[name, player] for player, name, *_ in stored["entrants"] if player]
        return json.dumps([*people, [stored["organiser_name"], stored["organiser"]]])
    last = _fields(message)
    names = [each["name"] for each in last.get("standings", ()) if not each.get("level")]
    return json.dumps([[name, None] for name in (*names, last.get("organiser"))])


FUNCTIONS: Final = (matches_in, summary_in, field_of, seats_in, placings_in, entrants_in)


def _fields(message: bytes) -> dict[str, Any]:
    """Format 1 had no checksums, so a message may be damaged."""
    try:
        return decode(message, type=dict[str, Any])
    except (DecodeError, ValueError, TypeError):
        return {}
