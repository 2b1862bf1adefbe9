"""Whether a long history holds a table up, and how its cost grows.

python -m benchmarks.club [--members 200] [--matches 12500 25000 50000]

A real server runs on a made-up history, in a process for each size. Every step of its loop is
timed by CPU, from each order until all is counted again, since any table waits for one step.
"""

import argparse
import asyncio
import multiprocessing
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import psutil

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import Admin
from gamenight_protocol.records import MatchRecord, Move, Result, Setup
from gamenight_protocol.terms import Order, Outcome, Seat
from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.club.books import Books
from gamenight_server.core.club.history import History
from gamenight_server.core.evening.descriptions import description_of, summary_of
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.world.club_journal import Contest, Placing
from gamenight_server.core.world.journal import (
    Journal,
    RoomSettings,
    StoredEntrant,
    StoredPairing,
    StoredPlayer,
    StoredTournament,
)
from gamenight_server.core.world.sessions import Peer
from gamenight_server.server import Server
from gamenight_server.settings import Settings
from gamenight_server.storage.database import open_database
from gamenight_server.storage.journal import SqliteJournal

MATCHES_PER_EVENING = 250
SWISS_ROUNDS = 8
WEEK_SECONDS = 7 * 24 * 60 * 60
TABLES = {"connect4": (2, 300), "simple21": (5, 120), "hearts": (4, 900), "2048": (3, 600)}
"""By game: its seats and its usual seconds."""
OPENERS = ("quiz", "connect4")
"""Each evening begins with these. The quiz is for all the members."""
KEY = "the benchmark's"


def fill(folder: Path, members: int, matches: int) -> None:
    """Member 1 plays in a tenth of the matches. The records have moves, but cannot be replayed."""
    luck, now = Random(1), int(time.time())
    with closing(open_database(folder)) as database:
        journal = SqliteJournal(database)
        ids = [journal.players.new_id() for _ in range(members)]
        for id in ids:
            player = StoredPlayer(id, luck.randbytes(32), f"Member {id}", False, False, False)
            journal.players.save(player)
            journal.players.note_visit(player, now)
        books = Books(journal)
        for number in range(matches):
            evening, within = divmod(number, MATCHES_PER_EVENING)
            at = now - (matches - 1) // MATCHES_PER_EVENING * WEEK_SECONDS + evening * WEEK_SECONDS
            game = OPENERS[within] if within < len(OPENERS) else luck.choice(list(TABLES))
            seats, seconds = TABLES.get(game, (members, 300))
            if not within:
                journal.commit()
                database.execute("PRAGMA wal_checkpoint").fetchall()
                journal.evenings.set_current(evening + 1, at)
                books.open_evening(at)
                books.recount()
                while not books.points_up_to_date:
                    books.step()
            people = luck.sample(ids, min(seats, members))
            if number % 10 == 1 and 1 not in people:
                people[-1] = 1
            people.sort(key=lambda id: luck.gauss(id / members, 0.5))
            match, placings = _record(journal, game, people, at)
            books.add(Contest(match, evening + 1, game, seconds, placings))
            if within == MATCHES_PER_EVENING - 1:
                _keep_tournament(journal, evening + 1, luck.sample(ids, members), match, luck)
        journal.tidy_up()


def _keep_tournament(
    journal: Journal, evening: int, ids: list[int], last_match: int, luck: Random
) -> None:
    """A Swiss for all the members. It borrows the number of the evening's last match."""
    id, names = journal.tournaments.new_id(), {each: f"Member {each}" for each in ids}
    settings = RoomSettings("connect4", {}, 2, 2, "normal", 60, False, False, id)
    stored = StoredTournament(id, ids[0], names[ids[0]], settings, "swiss", 1, SWISS_ROUNDS)
    stored.entrants, stored.phase = [StoredEntrant(*each) for each in names.items()], "finished"
    rounds = []
    for number in range(SWISS_ROUNDS):
        seeds = luck.sample(range(len(ids)), len(ids))
        round = [
            StoredPairing(pair, "ROOM", matches=((last_match, pair[0]),), winner=pair[0])
            for pair in zip(seeds[::2], seeds[1::2], strict=False)
        ]
        for pairing in round:
            pairing.decided = True
        journal.tournaments.save_round(id, number, round)
        rounds.append(round)
    tournament = Tournament(stored, rounds)
    journal.tournaments.save(stored)
    journal.members.add_entrants(id, names)
    last = description_of(tournament, "", paused=False)
    journal.tournaments.archive(evening, summary_of(tournament), last)
    journal.tournaments.note_matches(id, tournament.matches())


def _record(journal: Journal, game: str, people: list[int], at: int) -> tuple[int, list[Placing]]:
    match, seats = journal.log.new_match_id(), len(people)
    outcomes: list[Outcome] = ["loss" if seat else "win" for seat in range(seats)]
    names, entropies = [f"Member {id}" for id in people], [bytes(32)] * seats
    setup = Setup(match, "ROOM", game, 1, {}, names, 0, bytes(32), entropies)
    moves = [Move(Seat(number % seats), {"column": number % 7}) for number in range(10 * seats)]
    result = Result(outcomes, [0] * seats, bytes(32), entropies)
    journal.results.add_record(MatchRecord(setup, moves, result, at))
    journal.results.add_outcomes(game, dict(zip(people, outcomes, strict=True)))
    journal.members.add_seats(match, dict(enumerate(people)))
    return match, [Placing(id, seat + 1, outcomes[seat]) for seat, id in enumerate(people)]


class TimedServer(Server):
    longest = 0.0

    def timed(self, step: Callable[[], object]) -> None:
        began = time.thread_time()
        step()
        self.longest = max(self.longest, time.thread_time() - began)

    def _flush(self) -> None:
        self.timed(super()._flush)


class Host(Peer):
    address = "127.0.0.1"

    def send(self, payloads: Sequence[Any]) -> None:
        assert not any(b"error" in each for each in payloads), payloads

    def close(self, *_: object) -> None: ...
    def rest(self, seconds: float) -> None: ...
    def bill_to(self, player: int) -> None: ...


def _members_page(history: History) -> object:
    return history.ratings_of(1), history.rivalries(1, 50), history.matches_of(1, 50, offset=500)


async def _run(folder: Path) -> None:
    settings = Settings(
        games=BUILT_IN, bind="127.0.0.1", port=0, data=folder, admin_key=KEY, dedicated=True
    )
    before = psutil.Process().memory_info().rss
    async with TimedServer(settings) as server:
        hub, history = server.hub, server.hub.evening.history

        def order(word: Order, subject: str = "") -> Callable[[], None]:
            session = hub.connect(Host())  # type: ignore[abstract]
            return partial(
                hub.receive, session, encode(Admin(key=KEY, order=word, subject=subject))
            )

        tasks: dict[str, Callable[[], object]] = {
            "counting after a start": lambda: None,
            "a member's page": partial(_members_page, history),
            "the season": lambda: (history.seasons(20), history.rows("season", 1, 256)),
            "a page of evenings": lambda: history.evenings(20),
            "a game's ratings": lambda: history.ratings("quiz", 256),
            "void": order("void", "2"),
            "void of a quiz": order("void", "1"),
            "merge": order("merge", "Member 1\nMember 2"),
            "rename": order("rename", "Member 2\nSomebody"),
            "new-evening": order("new-evening"),
            "new-season": order("new-season"),
            "forget": order("forget", "Somebody"),
        }
        for label, task in tasks.items():
            while server.store.checkpointing:
                await asyncio.sleep(0.01)
            server.longest, began = 0.0, time.thread_time()
            server.timed(task)
            server.flush_soon()
            await asyncio.sleep(0.06)
            while history.counting:
                await asyncio.sleep(0.05)
            took = time.thread_time() - began
            print(
                f"  {label:24} longest step {server.longest * 1000:4.1f} ms, in all {took:5.2f} s"
            )
            if label == "counting after a start":
                grown = psutil.Process().memory_info().rss - before
        while not server.store.checkpointing:
            server.flush_soon()
            await asyncio.sleep(0.01)
        began = time.monotonic()
        server.store.wait()
        print(f"  Writing the journal anew took {time.monotonic() - began:.1f} s by the clock.")
        print(f"  The server took {grown / 2**20:.0f} MiB to start and count.")


def measure(members: int, matches: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        (
            filler := multiprocessing.Process(target=fill, args=(Path(name), members, matches))
        ).start()
        filler.join()
        size = sum(file.stat().st_size for file in Path(name).iterdir())
        print(f"{members} members and {matches:,} matches, in {size / 2**20:.0f} MiB:")
        asyncio.run(_run(Path(name)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--matches", type=int, nargs="+", default=[12_500, 25_000, 50_000])
    options = parser.parse_args()
    for matches in options.matches:
        (
            process := multiprocessing.Process(target=measure, args=(options.members, matches))
        ).start()
        process.join()


if __name__ == "__main__":
    main()
