"""What greedy clients, and a long past, cost everybody else. Linux only.

    python -m benchmarks.hogs [GAMENIGHT ...] [--only TEXT]

Each case is run on each `gamenight` command in turn, so that two versions can be compared.
"""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from websockets.exceptions import ConnectionClosed

from benchmarks.hogs import floods, growth, neglect
from benchmarks.hogs.floods import HOGS, beside
from benchmarks.hogs.rig import Rig

LONGEST_CASE_SECONDS = 90

Case = Callable[[Rig], Awaitable[str]]
CASES: dict[str, Case] = {
    "no flood": partial(beside, None),
    f"{HOGS} loops of nested junk": partial(beside, floods.nested_junk),
    f"{HOGS} loops of list": partial(beside, floods.listing),
    f"{HOGS} loops of create, ready, leave": partial(beside, floods.creating),
    "the same, as ever new players": partial(beside, floods.creating_as_new_players),
    "a classroom of 30 at one address": floods.classroom,
    "100 abandoned searches": neglect.abandoned_searches,
    "10 x 17 unread records": neglect.unread_records,
    "100 spectators who stop reading": neglect.deaf_spectators,
    **{f"standings of {n:,} players": partial(growth.standings, n) for n in (200, 5000, 50_000)},
    "a long match of 2048": growth.long_match,
    f"{HOGS} loops of JSON frames": partial(beside, floods.json_frames),
    f"{HOGS} loops of HTTP requests": partial(beside, floods.http_requests),
    f"{HOGS} loops of show_scenes": partial(beside, floods.scenes),
    f"{HOGS} loops of scoreboard and records": partial(beside, floods.results),
    f"{HOGS} loops of tournaments": partial(beside, floods.tournaments),
    f"{HOGS} tournaments of 256 house bots": partial(beside, floods.house_bots),
}


async def measure(gamenight: str, case: Case) -> str:
    with tempfile.TemporaryDirectory() as folder, suppress(TimeoutError, ConnectionClosed):
        return await asyncio.wait_for(case(Rig(gamenight, Path(folder))), LONGEST_CASE_SECONDS)
    return "no answer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=[Path(sys.executable).parent / "gamenight"])
    parser.add_argument("--only", default="", help="the cases whose titles hold this")
    options = parser.parse_args()
    for number, gamenight in enumerate(options.commands, start=1):
        print(f"{number}: {gamenight}")
    for title, case in CASES.items():
        for number, gamenight in enumerate(options.commands, start=1):
            if options.only in title:
                print(f"{title:36}{number}: {asyncio.run(measure(gamenight, case))}", flush=True)


if __name__ == "__main__":
    main()
