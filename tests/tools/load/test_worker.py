"""A worker in the test's own process, against a real server."""

import asyncio
import ssl
from pathlib import Path
from queue import SimpleQueue

import pytest
import trustme
from msgspec.structs import replace

from gamenight_client import Address, State
from gamenight_protocol.codec import decode_message
from gamenight_protocol.commands import Act, Ready
from gamenight_server.plugins import load_games
from gamenight_tools.load import worker as worker_module
from gamenight_tools.load.clients import worker_state
from gamenight_tools.load.clients.websocket import FastLink
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.report import make_report
from gamenight_tools.load.worker import Worker
from gamenight_tools.load.workload import Target, Workload, plan_run

EXAMPLES = Path(__file__).parents[3] / "examples"


async def load(server, until, password=None, tls_ca=None, **asked):
    """The report of a run that lasts until its stats meet a condition."""
    workload = Workload(seconds=30, **asked)
    address = Address("127.0.0.1", server.port, secure=tls_ca is not None)
    plan = await plan_run(workload, Target(address, password, tls_ca))
    orders, run = SimpleQueue(), Run()

    def receive(update):
        run.add(0, update)
        if update.phase == "seated":
            orders.put("start")
        elif update.phase == "playing" and until(run.stats):
            orders.put("stop")

    await Worker(plan, 0, 1, orders, receive).run()
    return make_report(workload, server.address, run)


def a_match(stats):
    return bool(stats.matches)


async def test_every_game_is_played_to_its_end_and_nothing_is_left(start_server, connect):
    games = load_games([EXAMPLES / "spoof.py"])
    server = await start_server(games=games, password="sesame")
    clients = sum(min(max(3, game.info.min_seats), game.info.max_seats) for game in games)

    def all_have_ended(stats):
        server.now += 1  # A deadline passes only when the test's clock moves.
        return len(stats.matches) == len(games)

    report = await load(
        server,
        all_have_ended,
        password="sesame",
        game="all",
        clients=clients,
        players=3,
        spectators=6,
        options=["move_limit=5", "questions=1", "rounds=1", "hands=1", "limit=1", "dice=1"],
    )
    assert (report.exit_code, report.errors, report.clients) == (0, 0, clients + 6)
    assert set(report.games) == {game.name for game in games}
    assert report.moves == report.latency_ms.samples == sum(at.moves for at in report.timeline)
    assert not server.hub.lobby.rooms
    ann = await connect("Ann", to=server, password="sesame")
    assert not await ann.matches()
    assert not (await ann.standings()).standings


async def test_one_client_gets_a_house_bot_and_only_its_own_moves_count(server):
    report = await load(server, a_match, game="connect4", clients=1)
    assert (report.exit_code, report.errors, report.delivery_ms.samples) == (0, 0, 0)
    assert 3 * report.matches <= report.moves <= 21 * (report.matches + 1)


async def test_each_move_is_timed_to_every_other_client_in_its_room(server):
    report = await load(server, a_match, game="simple21", clients=3, players=3, spectators=2)
    assert 4 * (report.moves - 1) <= report.delivery_ms.samples <= 4 * report.moves


async def test_no_move_is_lost_or_doubled_when_connections_are_cut(server):
    def enough(stats):
        return stats.counts["drops"] >= 20 and a_match(stats)

    report = await load(server, enough, game="all", clients=24, churn=60)
    assert (report.exit_code, report.errors_by_cause) == (0, {})
    assert report.resume_ms.samples == report.drops >= 20
    assert not server.hub.lobby.rooms


async def test_in_a_race_each_turn_is_answered_once(server):
    report = await load(
        server, a_match, game="2048", clients=3, players=3, options=["move_limit=20"]
    )
    assert (report.exit_code, report.errors) == (0, 0)
    assert 60 * report.matches <= report.moves <= 60 * (report.matches + 1)


@pytest.mark.parametrize("scenes", [True, False])
async def test_states_have_scenes_only_if_asked_and_also_after_a_cut(server, tmp_path, scenes):
    bot = tmp_path / "looks.py"
    bot.write_text(f"def choose(s):\n    assert bool(s.scene) is {scenes}\n    return s.legal[0]")

    def enough(stats):
        return stats.errors or (stats.resume.percentiles().samples and a_match(stats))

    report = await load(server, enough, game="connect4", clients=8, churn=8, bot=bot, scenes=scenes)
    assert (report.exit_code, report.errors, report.workload["scenes"]) == (0, 0, scenes)


async def test_spectators_watch_again_after_a_restart(start_server, tmp_path):
    server, restart = await start_server(data=tmp_path), []

    def watching_again(stats):
        if not restart and a_match(stats):
            restart.append(asyncio.create_task(server.restart()))
        if not (restart and restart[0].done()):
            return False
        (room,) = server.hub.lobby.rooms.values()
        return len(room.seating.spectators) == 2 and server.hub.world.counters.matches > 1

    report = await load(server, watching_again, game="connect4", clients=2, spectators=2)
    assert (report.exit_code, report.errors_by_cause) == (0, {"connection_dropped": 4})


async def test_moves_during_the_ramp_are_not_in_the_figures(server):
    report = await load(server, a_match, game="connect4", clients=4, ramp=0.2)
    assert report.warmup_moves > 0
    assert report.moves == report.latency_ms.samples


async def test_a_server_that_turns_most_clients_away_is_not_reported_as_fast(start_server):
    server = await start_server(max_connections=4)
    report = await load(server, a_match, game="blackjack", clients=20)
    assert report.exit_code == 1
    assert report.errors_by_cause == {"connect:busy": 20 - report.clients}
    assert f"Only {report.clients} of 20 clients" in report.findings[0]
    assert 1 <= report.clients <= 4


def with_result(state, **changes):
    return replace(state, result=state.result and replace(state.result, **changes))


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        (lambda state: replace(state, turn=2 * state.turn), "move_doubled"),
        (lambda state: with_result(state, secret=bytes(32)), "commitment"),
        (lambda state: with_result(state, scores=[state.seat, 0]), "results_differ"),
    ],
)
async def test_a_server_that_lies_fails_the_run(server, monkeypatch, lie, cause):
    def decode(data):
        message = decode_message(data)
        return lie(message) if isinstance(message, State) else message

    monkeypatch.setattr(worker_state, "decode_partially", decode)
    report = await load(server, lambda stats: stats.errors, game="connect4", clients=2)
    assert report.exit_code == 1
    assert cause in report.findings[0]


async def test_a_move_that_is_made_but_never_shown_fails_the_run(server, monkeypatch):
    def decode(data):
        message = decode_message(data)
        return replace(message, turn=0) if isinstance(message, State) else message

    monkeypatch.setattr(worker_state, "decode_partially", decode)
    monkeypatch.setattr(worker_module, "ANSWER_SECONDS", 0.4)
    counters = server.hub.world.counters
    report = await load(server, lambda _: counters.moves == 2, game="connect4", clients=2)
    assert (report.exit_code, report.errors_by_cause) == (1, {"check:move_lost": 2})


@pytest.mark.parametrize(("kind", "cause"), [(Act, "check:move_lost"), (Ready, "unanswered")])
async def test_a_command_that_vanishes_fails_the_run(server, monkeypatch, kind, cause):
    post, vanished = FastLink.post, []

    def lose_the_first(self, command):
        if isinstance(command, kind) and not vanished:
            vanished.append(command)
        else:
            post(self, command)

    monkeypatch.setattr(FastLink, "post", lose_the_first)
    monkeypatch.setattr(worker_module, "ANSWER_SECONDS", 0.4)
    report = await load(server, lambda _: vanished, game="connect4", clients=2)
    assert (report.exit_code, report.errors_by_cause) == (1, {cause: 1})


async def test_a_refused_move_is_counted_and_the_table_plays_on(server, monkeypatch):
    post, spoiled = FastLink.post, []

    def spoil_the_first(self, command):
        if not spoiled:
            spoiled.append(command := replace(command, action={"column": "left"}))
        post(self, command)

    monkeypatch.setattr(FastLink, "post", spoil_the_first)
    report = await load(server, a_match, game="connect4", clients=2)
    assert (report.exit_code, report.errors_by_cause) == (0, {"refused:bad_message": 1})


async def test_a_move_that_the_others_never_hear_of_fails_the_run(server, monkeypatch):
    def decode(data):
        message = decode_message(data)
        withheld = isinstance(message, State) and message.seat == 1 and message.legal
        return None if withheld else message

    monkeypatch.setattr(worker_state, "decode_partially", decode)
    monkeypatch.setattr(worker_module, "ANSWER_SECONDS", 0.1)
    report = await load(server, lambda stats: stats.moves, game="connect4", clients=2)
    assert (report.exit_code, report.errors_by_cause) == (1, {"check:not_delivered": 1})


async def test_it_trusts_the_certificate_that_it_is_given(start_server, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = await start_server(tls=context)
    report = await load(server, a_match, tls_ca=tmp_path / "ca.pem", game="simple21", clients=2)
    assert (report.exit_code, report.errors) == (0, 0)
