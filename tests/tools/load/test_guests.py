"""`gamenight load --guests`, with a worker in the test's own process."""

import asyncio
from functools import partial
from queue import SimpleQueue

import pytest
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_server import rehearsal
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.guests import crowd, guest
from gamenight_tools.load.guests.guest import Guest
from gamenight_tools.load.report import make_report
from gamenight_tools.load.worker import Worker
from tests.support.load_runs import guests_plan


async def load(server, until, *, killed=False, **asked):
    """The report of a run that lasts until its stats meet a condition."""
    plan, orders, run = await guests_plan(server, **asked), SimpleQueue(), Run()

    def receive(update):
        run.add(0, update)
        server.now += 1.5  # Tables gather, and rounds begin, only as the test's clock moves.
        if update.phase == "seated":
            orders.put("start")
        elif update.phase == "playing" and until(run.stats):
            orders.put(None if killed else "stop")

    await Worker(plan, 0, 1, orders, receive).run()
    return make_report(plan.workload, server.address, run)


def stored(server):
    return list(server.server.store.database.iterdump())


@pytest.mark.parametrize("killed", [False, True])
async def test_guests_do_all_that_people_do_and_the_club_keeps_nothing(
    server, wire, monkeypatch, killed
):
    monkeypatch.setattr(guest, "LEAVING_CHANCE", 0.5)
    monkeypatch.setattr(crowd, "HABITS", {Guest.chat: 1, partial(Guest.sleep, seconds=0.01): 1})
    ann = await wire("Ann", screens={})
    await server.advance(1)
    before, heard = stored(server), len(ann.heard)

    def has_cost_what_people_do(stats):
        hub = server.server.rehearsal.hub
        points, history = hub.evening.scoreboard.describe().rows, hub.evening.history
        has_chat = hub.lobby.chat.lines or any(r.chat.lines for r in hub.lobby.rooms.values())
        is_on_disk = any((server.settings.data / rehearsal.FOLDER_NAME).iterdir())
        return (
            points and history.rated_games() and has_chat and is_on_disk and stats.counts["drops"]
        )

    report = await load(server, has_cost_what_people_do, killed=killed, clients=6, players=2)
    assert report.seconds < 25
    assert (report.errors_by_cause, report.clients) == ({}, 6)
    assert report.bytes_per_second == pytest.approx(6 * report.bytes_per_client_per_second, 0.01)
    assert report.bytes_per_second > 0

    async with asyncio.timeout(20):
        while server.server.rehearsal:
            await server.advance(1)
    assert stored(server) == before
    files = [path for path in server.settings.data.rglob("*") if path.is_file()]
    assert not [path for path in files if b"load-" in path.read_bytes()]
    bob = await wire("Bob", screens={})
    assert "load-" not in str([(await ann.sync()).heard[heard:], bob.heard])


async def test_a_swiss_is_played_to_its_end_and_its_entrants_then_play_on(server):
    def is_over(_):
        hub = server.server.rehearsal.hub
        winners = [each.winners for each in hub.evening.tournaments.summaries()]
        return any(winners) and any(not r.settings.tournament for r in hub.lobby.rooms.values())

    report = await load(server, is_over, clients=4, tournament=4)
    assert (report.errors_by_cause, report.seconds < 25) == ({}, True)
    assert report.matches >= 4


async def test_everyone_is_sent_to_one_game(server):
    tables = []

    def has_begun(stats):
        tables[:] = server.server.rehearsal.hub.lobby.rooms.values()
        return stats.moves

    report = await load(server, has_begun, game="quiz", clients=9, everyone=True)
    assert (report.errors_by_cause, list(report.games), len(tables)) == ({}, ["quiz"], 1)


async def test_a_server_without_a_rehearsal_is_sent_no_guests(server, monkeypatch):
    monkeypatch.setattr(rehearsal, "is_asked_for", lambda request: False)
    report = await load(server, bool, clients=2, seconds=0.1)
    assert (report.exit_code, report.clients) == (1, 0)
    assert "club's history" in report.error_examples["connect:version"]
    assert "load-" not in str(stored(server))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--everyone", "need --guests"),
        ("--guests wss://127.0.0.1:1", "plain ws://"),
        ("--guests --churn 1", "leave out --churn"),
        ("--guests --clients 3 --tournament 4", "from 2 entrants"),
        ("--guests --game all --everyone", "one --game"),
        ("--guests --clients 600 --rate 1", "Below --rate 20"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(flags, reason):
    result = CliRunner().invoke(app, ["load", *flags.split()], env={"COLUMNS": "200"})
    assert (result.exit_code, reason in " ".join(result.output.split())) == (2, True)
