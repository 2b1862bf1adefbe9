"""Whether a guest who looks through a long history, or replays a long match, holds a table up.

python -m benchmarks.browsing [--members 200] [--matches 50000]

A real server runs on a made-up history, and every step of its loop is timed by CPU.
"""

import argparse
import asyncio
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, get_args

from benchmarks.club import Host, TimedServer, fill
from gamenight_protocol.codec import decode_message, encode
from gamenight_protocol.commands import ClubTopic, Hello, Open, Viewing
from gamenight_protocol.fairness import Seed
from gamenight_protocol.messages import Screens
from gamenight_protocol.records import NOBODY, MatchRecord, Move, Result, Setup
from gamenight_protocol.terms import Seat
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.world.budgets import Budget
from gamenight_server.core.world.world import World
from gamenight_server.games import steps
from gamenight_server.games.rules import is_shipped
from gamenight_server.settings import Settings

LONG_MATCHES: list[tuple[str, int, dict[str, Any], int]] = [
    ("2048", 1, {"size": 8}, 1000),
    ("2048", 1, {"size": 8}, 10_000),
    ("quiz", 200, {}, 2000),
]
"""Each is a game, its seats, its options and its moves."""


class Reader(Host):
    def __init__(self) -> None:
        self.budget = Budget(0)
        self.sheet: dict[str, Any] = {}

    def send(self, payloads: Sequence[Any]) -> None:
        for message in map(decode_message, payloads):
            if isinstance(message, Screens):
                self.sheet |= message.sheet or {}


def _record(world: World, game: str, seats: int, options: dict[str, Any], most: int) -> int:
    """Played at random, and then called off. Returns its number."""
    rules, luck, secret = world.games[game].rules, Random(1), bytes(32)
    items = next(iter(world.games[game].packs.values()), ())[:30]
    names, entropies = [f"Member {seat}" for seat in range(seats)], [secret] * seats
    match, version = world.journal.log.new_match_id(), rules.spec.version
    setup = Setup(
        match, "ROOM", game, version, options, names, 0, secret, entropies, items, is_shipped(rules)
    )
    seed, moves = Seed.of_match(secret, entropies), list[Move]()
    state = steps.deal(rules, rules.spec.read_options(options), seats, seed, 0, items)
    while len(moves) < most:
        move = Move(Seat(NOBODY), event="deadline")
        for seat in rules.to_act(state)[:1]:
            action = luck.choice(rules.legal_actions(rules.view(state, seat)))
            move = Move(seat, action, milliseconds=1 if rules.deadline(state) else None)
        state = steps.advance(rules, state, move)
        moves.append(move)
    result = Result(["draw"] * seats, [0] * seats, secret, entropies, "It is long enough.")
    world.journal.results.add_record(MatchRecord(setup, moves, result, 1))
    return match


async def _run(folder: Path) -> None:
    settings = Settings(games=BUILT_IN, bind="127.0.0.1", port=0, data=folder, dedicated=True)
    async with TimedServer(settings) as server:
        hub, reader = server.hub, Reader()
        hub.evening.scoreboard.books.finish()
        openings = {
            topic: Open("club", topic=topic, number=1, game="quiz") for topic in get_args(ClubTopic)
        }
        for game, seats, options, moves in LONG_MATCHES:
            match = _record(hub.world, game, seats, options, moves)
            openings[f"{game} for {seats}, {moves:,} moves"] = Open("replay", number=match, step=1)
        hub.receive(session := hub.connect(reader), encode(Hello("Reader", screens=Viewing())))
        await asyncio.sleep(5)  # The records are stored meanwhile.
        for label, opening in openings.items():
            while server.store.checkpointing:
                await asyncio.sleep(0.01)
            server.longest, began = 0.0, time.monotonic()
            server.timed(partial(hub.receive, session, encode(opening)))
            await asyncio.sleep(0.2)
            while reader.sheet.get("loading"):
                await asyncio.sleep(0.05)
            assert reader.sheet["kind"] == opening.screen, label
            assert opening.screen == "club" or reader.sheet["scene"], reader.sheet["news"]
            waited = f", loaded in {time.monotonic() - began:.1f} s" if opening.step else ""
            print(f"{label:28} longest step {server.longest * 1000:4.1f} ms{waited}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--matches", type=int, default=50_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name), options.members, options.matches)
        asyncio.run(_run(Path(name)))


if __name__ == "__main__":
    main()
