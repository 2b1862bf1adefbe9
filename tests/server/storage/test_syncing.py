"""Answers wait for the disk, and the loop does not."""

import asyncio
import shutil
import subprocess
import sys
import threading

import pytest
from filelock import FileLock

from gamenight_protocol.files import writing
from gamenight_server.core.match.restoring import SECRETS_SHOWN
from gamenight_server.storage import files, wal
from gamenight_server.storage.mark import read_mark
from gamenight_server.storage.store import CHECKPOINT_SECONDS, MAX_CHECKPOINT_DELAY_SECONDS
from gamenight_server.storage.syncing import Syncer
from tests.support.http import fetch
from tests.support.wire import seat_and_start


class Gate:
    """Holds the syncing thread at one of its calls, until the test lets it through."""

    def __init__(self, server, monkeypatch):
        self._server, self._patch = server, monkeypatch
        self._passes = threading.Semaphore(0)
        self.calls = 0

    def close_before(self, owner, name):
        call = getattr(owner, name)

        def wait_then_call(*arguments):
            self.calls += 1
            assert self._passes.acquire(timeout=20)
            call(*arguments)

        self._server.waits_for_the_disk = False
        self._patch.setattr(owner, name, wait_then_call)

    def let_through(self, calls=1):
        self._passes.release(calls)


@pytest.fixture
def gate(server, monkeypatch):
    yield (gate := Gate(server, monkeypatch))
    gate.let_through(1000)


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0)


async def has_been_sent_nothing(player):
    """A pong comes behind all that was sent before it."""
    await (await player.socket.ping())
    return not len(player.socket.recv_messages.frames)


async def send_a_move(player):
    state = player.state
    await player.send("act", match=state["match"], turn=state["turn"], action=state["legal"][0])


async def let_a_checkpoint_come(server):
    await server.advance(0)
    await server.advance(CHECKPOINT_SECONDS)


@pytest.mark.parametrize("practice", [False, True])
async def test_moves_are_played_during_a_sync_and_answered_after_their_own(
    server, wire, gate, practice
):
    first, *others = racers = [await wire(name) for name in ("Ann", "Bob", "Cy", "Dee")]
    await seat_and_start(racers, "2048", practice=practice)
    counters, marked = server.hub.world.counters, read_mark(server.settings.data)
    gate.close_before(writing, "sync")
    await send_a_move(first)
    await until(lambda: gate.calls == 1)
    for racer in others:
        await send_a_move(racer)
    await until(lambda: counters.moves == 4)
    assert (await fetch(server.port, "/healthz")).status == 200
    assert [await has_been_sent_nothing(racer) for racer in racers] == [True] * 4
    assert read_mark(server.settings.data) == marked

    gate.let_through()
    assert [(await racer.until("state"))["turn"] for racer in racers] == [1, 0, 0, 0]
    assert [await has_been_sent_nothing(racer) for racer in racers] == [True] * 4

    gate.let_through()
    for racer in others:
        await racer.until("state", turn=1)
    assert (gate.calls, read_mark(server.settings.data)) == (2, marked + 2)


async def test_nobody_runs_out_of_time_for_a_turn_that_the_disk_kept_from_them(
    server, wire, gate, monkeypatch
):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "connect4", turn_seconds=5)
    monkeypatch.setattr("gamenight_server.runner.STALL_SECONDS", 0)
    gate.close_before(writing, "sync")
    await send_a_move(ann)
    await until(lambda: gate.calls == 1)
    await server.advance(10)
    monkeypatch.undo()
    gate.let_through()
    await bob.until("state", to_act=[1])
    await server.advance(4)
    assert await bob.move({"column": 0}) == "ok"


async def test_a_stop_answers_what_was_waiting_for_the_disk(server, wire, gate):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "2048")
    gate.close_before(writing, "sync")
    for count, racer in enumerate((ann, bob), start=1):
        await send_a_move(racer)
        await until(lambda count=count: server.hub.world.counters.moves == count)
    gate.let_through(1000)
    await server.stop()
    assert (await bob.until("state", turn=1))["result"] is None


async def test_during_a_checkpoint_http_is_served_and_commands_wait(server, wire, gate):
    ann = await wire("Ann")
    gate.close_before(Syncer, "_checkpoint")
    await let_a_checkpoint_come(server)
    await until(lambda: gate.calls == 1)
    await ann.send("get_standings")
    assert (await fetch(server.port, "/healthz")).status == 200
    assert server.server.store.checkpointing
    gate.let_through()
    await ann.until("standings")


async def test_the_file_alone_has_all_within_seconds_and_knows_that_it_is_a_copy(
    server, wire, tmp_path_factory, caplog
):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "simple21")
    for player in (ann, bob):
        await player.move({"move": "pass"})
    for player in (ann, bob):
        await player.do("ready")
    await let_a_checkpoint_come(server)
    shutil.copy(server.settings.data / files.FILE_NAME, copy := tmp_path_factory.mktemp("copy"))
    await server.restart(data=copy)
    back = await wire("Ann", token=ann.token)
    await back.do("list_matches")
    assert [each["match"] for each in back.last("matches")["matches"]] == [2, 1]
    assert back.state["result"]["aborted"] == SECRETS_SHOWN
    assert "If it was copied during play" in caplog.text


async def test_the_file_of_a_stopped_server_is_whole_by_itself(server, wire, tmp_path_factory):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "simple21")
    await server.stop()
    shutil.copy(server.settings.data / files.FILE_NAME, copy := tmp_path_factory.mktemp("copy"))
    await server.start(data=copy)
    assert (await wire("Ann", token=ann.token)).state == ann.state


async def test_play_goes_on_where_sqlite_shortens_the_log(server, wire):
    ann, log = await wire("Ann"), server.settings.data / files.LOG_NAME
    server.server.store.database.execute("PRAGMA journal_size_limit = 0")
    for _ in range(2):
        await ann.do("create", game="2048")
        await ann.do("leave")
        await server.advance(1)
        longest = log.stat().st_size
        await let_a_checkpoint_come(server)
        await server.advance(1)
        assert log.stat().st_size < longest
    await ann.do("list")


async def test_a_backup_can_put_a_checkpoint_off_but_not_for_ever(server, wire):
    await wire("Ann")
    header = wal.header_of(log := server.settings.data / files.LOG_NAME)
    with FileLock(server.settings.data / files.BACKUP_LOCK_NAME):
        await let_a_checkpoint_come(server)
        assert wal.header_of(log) == header
        await server.advance(MAX_CHECKPOINT_DELAY_SECONDS)
        assert wal.header_of(log) != header


async def test_other_processes_stay_locked_out_after_a_checkpoint(server, wire):
    await wire("Ann")
    await let_a_checkpoint_come(server)
    read = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('SELECT * FROM facts')"
    path = server.settings.data / files.FILE_NAME
    other = subprocess.run([sys.executable, "-c", read, path], capture_output=True, text=True)
    assert "database is locked" in other.stderr
