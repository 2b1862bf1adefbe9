"""What a long past costs: many players, and many moves."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import pairwise
from random import Random
from statistics import median

from benchmarks.hogs.rig import Line, Rig
from gamenight_server.storage.files import FILE_NAME
from gamenight_server.storage.schema import MIGRATIONS, migrate

GAMES = ("simple21", "blackjack", "connect4", "2048")
LONG_MATCH_MOVES = 100_000
MOVES_AT_ONCE = 100
SLIDES = ("left", "down", "right", "up")


def write_past_players(rig: Rig, players: int) -> None:
    """In format 1, which every version opens."""
    luck, ids = Random(0), range(1, players + 1)
    rig.data.mkdir()
    with closing(sqlite3.connect(rig.data / FILE_NAME)) as database:
        migrate(database, MIGRATIONS[:1])
        with database:
            database.execute("INSERT INTO facts VALUES ('last_player', ?)", [players])
            people = [(id, luck.randbytes(32), f"Player {id}") for id in ids]
            database.executemany("INSERT INTO players VALUES (?, ?, ?, 0, 0, 0)", people)
            totals = [(id, game, *luck.choices(range(30), k=3)) for id in ids for game in GAMES]
            database.executemany("INSERT INTO standings VALUES (?, ?, ?, ?, ?)", totals)
            scores = [(id, luck.randrange(50_000)) for id in ids]
            database.executemany("INSERT INTO best_scores VALUES (?, '2048', '', ?)", scores)


async def standings(players: int, rig: Rig) -> str:
    write_past_players(rig, players)
    with rig.host() as host:
        ann = await Line.open(host.port, "Ann")
        seconds = median([await ann.ask("get_standings") for _ in range(3)])
    return f"{seconds * 1000:.1f} ms for {len(ann.last['standings']['standings'])} rows"


async def long_match(rig: Rig) -> str:
    with rig.host() as host:
        empty_seconds = host.start_seconds
        ann = await Line.open(host.port, "Ann")
        await ann.start(game="2048", options={"size": 8, "move_limit": LONG_MATCH_MOVES})
        while not (state := ann.last["state"])["result"]:
            await ann.move()  # a blind slide may be illegal, which voids those sent after it
            await ann.ask_all(_blind_slides(state["match"], state["turn"] + 1))
    with rig.host() as host:
        silence = _longest_silence(rig, "replay", f"127.0.0.1:{host.port}", "--match", "1")
    return (
        f"after {state['turn']:,} moves a start takes {host.start_seconds:.1f} s (empty "
        f"{empty_seconds:.1f}); `replay` is silent for {silence:.1f} s"
    )


def _blind_slides(match: int, first: int) -> list[dict[str, object]]:
    return [
        {"type": "act", "match": match, "turn": turn, "action": {"move": SLIDES[turn % 4]}}
        for turn in range(first, first + MOVES_AT_ONCE)
    ]


def _longest_silence(rig: Rig, *arguments: str) -> float:
    """Until its first line on standard output, after any progress on standard error."""
    times = [time.monotonic()]
    with subprocess.Popen(
        [rig.gamenight, *arguments],
        env=os.environ | {"GAMENIGHT_HOME": str(rig.folder), "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as command:
        for line in command.stdout or ():
            times.append(time.monotonic())
            if not line.startswith(b"Checked"):
                assert b"2048" in line, line
                break
        command.kill()
    return max(later - earlier for earlier, later in pairwise(times))
