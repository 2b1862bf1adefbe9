"""`kill -9` a server again and again under playing bots, and count the moves that were lost.

    python -m benchmarks.crashes [--kills 20] [--bots 500]

Each bot plays Connect 4 and remembers the last board that it was shown of each match. In the end
each must be that of the match's record, and no board may ever have gone backwards. No start may
take a kill for damage.
"""

import argparse
import asyncio
import random
import sys
import tempfile
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.msgpack import decode

from benchmarks.harness import host
from gamenight_client import Client, Event, Reconnected, State
from gamenight_protocol.records import MatchRecord
from gamenight_server.core.world.journal import Results
from gamenight_server.storage.database import open_database
from gamenight_server.storage.journal import SqliteJournal

Board = bytes
"""The seats in each column, with a bar between columns: a long run keeps millions."""


@dataclass
class Witness:
    client: Client
    boards: dict[int, Board] = field(default_factory=dict)
    """The latest of each match."""
    faults: list[str] = field(default_factory=list)
    last_round: bool = False

    def observe(self, event: Event) -> None:
        if isinstance(event, State):
            board = b"|".join(map(bytes, event.view["columns"]))
            before = self.boards.get(event.match, b"")
            if not all(map(bytes.startswith, board.split(b"|"), before.split(b"|"))):
                self.faults.append(f"match {event.match} went from {before!r} to {board!r}")
            self.boards[event.match] = board
        elif isinstance(event, Reconnected) and (event.fresh_start or not self.client.room):
            self.faults.append(f"{self.client.name} lost their seat")

    async def play(self) -> None:
        client = self.client
        async for event in client:
            if not isinstance(event, State) or event is not client.state:
                continue
            if event.result and not self.last_round:
                await client.ready()
            elif client.my_turn:
                await client.act(random.choice(event.legal))


def board_of(record: MatchRecord) -> Board:
    board: list[list[int]] = [[] for _ in range(7)]
    for move in record.moves:
        board[move.action["column"]].append(move.seat)
    return b"|".join(map(bytes, board))


async def until_all(witnesses: list[Witness], holds: Callable[[Client], object]) -> None:
    async with asyncio.timeout(60):
        while not all(holds(witness.client) for witness in witnesses):
            await asyncio.sleep(0.05)


def audit(witness: Witness, results: Results) -> int:
    """Check the boards against the records, and return how many moves that covered."""
    for match, seen in witness.boards.items():
        record = results.encoded_record(match)
        if not record or board_of(decode(record, type=MatchRecord)) != seen:
            witness.faults.append(f"the record of match {match} differs from what was shown")
    return sum(len(board.replace(b"|", b"")) for board in witness.boards.values())


async def main(kills: int, bots: int, data: Path) -> int:
    async with AsyncExitStack() as stack:
        running = stack.enter_context(ExitStack())
        address = running.enter_context(host(data)).address
        witnesses = [Witness(Client(address, name=f"bot {n}", bot=True)) for n in range(bots)]
        for witness in witnesses:
            witness.client.observers.append(witness.observe)
            await stack.enter_async_context(witness.client)
            await witness.client.quick_match("connect4")
            await witness.client.ready()
        players = [asyncio.create_task(witness.play()) for witness in witnesses]
        for kill in range(1, kills + 1):
            await asyncio.sleep(random.uniform(0.2, 1))
            running.close()
            running.enter_context(host(data, port=int(address.rpartition(":")[2])))
            await asyncio.sleep(0.5)
            await until_all(witnesses, lambda client: client.connected)
            print(f"kill {kill}: all {bots} bots are back", flush=True)
        for witness in witnesses:
            witness.last_round = True
        await asyncio.sleep(1)
        await until_all(witnesses, lambda client: client.state and client.state.result)
        faults = [repr(player.exception()) for player in players if not player.cancel()]
    with closing(open_database(data)) as database:  # a client may ask for only a few a second
        results = SqliteJournal(database).results
        moves = sum(audit(witness, results) for witness in witnesses) // 2
    faults += [fault for witness in witnesses for fault in witness.faults]
    faults += [f"a start kept a copy in {kept.parent.name}" for kept in data.glob("*/*.sqlite3")]
    print(*faults, f"{kills} kills, {moves} moves seen, {len(faults)} lost or changed", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--bots", type=int, default=500, help="an even number")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(asyncio.run(main(options.kills, options.bots, Path(folder))))
