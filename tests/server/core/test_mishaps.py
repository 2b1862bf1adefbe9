"""Moves that come twice or at once, players who stall or vanish, and code that fails."""

import gc
import weakref

import pytest

from gamenight_protocol import messages
from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.strategy import Strategy
from gamenight_server.core.world import limits
from gamenight_server.core.world.game import Game
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.simple21 import Simple21
from tests.support.offline_server import OfflinePeer, OfflineServer
from tests.support.wire import seat_and_start

TAKE, PASS = {"move": "take"}, {"move": "pass"}


def table_for_two(server, game="simple21"):
    ann, bob = server.enter("Ann"), server.enter("Bob")
    ann.ask("create", game=game)
    bob.ask("join", room=ann.last(messages.Room).room)
    assert ann.ask("ready") == bob.ask("ready") == "ok"
    return ann, bob


@pytest.mark.parametrize("restart", [False, True])
async def test_a_move_sent_again_after_a_lost_answer_counts_once(restart, server, wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "2048")
    act = {"match": ann.state["match"], "turn": 0, "action": ann.state["legal"][0]}
    await ann.send("act", id=9, **act)
    await bob.until("state")
    ann.socket.transport.abort()
    if restart:
        await server.restart()
    ann = await wire("Ann", token=ann.token)
    assert await ann.ask("act", **act) == "stale_turn"
    assert ann.state["turn"] == 1


async def test_eight_racers_who_move_at_once_all_move(wire):
    racers = [await wire(f"Racer {number}") for number in range(8)]
    await seat_and_start(racers, "2048", options={"move_limit": 3})
    for turn in range(3):
        for racer in racers:
            act = {"match": racer.state["match"], "turn": turn, "action": racer.state["legal"][0]}
            await racer.send("act", id=99, **act)
        for racer in racers:
            await racer.until("ok", id=99)
    assert (await racers[0].sync()).state["view"]["finished"] == ["out_of_moves"] * 8


@pytest.mark.parametrize("move_first", [True, False])
def test_of_a_move_and_its_time_out_exactly_one_happens(move_first):
    server = OfflineServer()
    ann, _ = table_for_two(server, "connect4")
    server.now += 60.05
    steps = [lambda: ann.say("act", match=1, turn=0, action={"column": 0}), server.hub.tick]
    for step in steps if move_first else reversed(steps):
        step()
    server.hub.flush()
    state = ann.last(messages.State)
    assert (state.turn, len(state.withdrawn)) == ((1, 0) if move_first else (0, 1))
    assert bool(ann.last(messages.Error)) != move_first


async def test_a_closed_lid_holds_up_neither_the_match_nor_the_next(server, friends):
    ann, bob, cy = friends
    await ann.do("create", game="simple21")
    for friend in (bob, cy):
        await friend.do("join", room=ann.room["room"])
    for friend in friends:
        await friend.do("ready")
    ann.socket.transport.pause_reading()
    await server.advance(360)
    assert await bob.move(PASS) == await cy.move(PASS) == "ok"
    assert await bob.ask("ready") == await cy.ask("ready") == "ok"
    await server.advance(60)
    assert (await bob.sync()).state["players"] == ["Bob", "Cy"]


def test_coming_back_again_and_again_buys_no_more_than_the_allowance():
    server = OfflineServer()
    ann, bob = table_for_two(server)
    token = ann.last(messages.Welcome).token
    for seconds_left in (60, 60, 0):
        ann.hang_up()
        server.advance(125)
        ann = server.enter("Ann", token=token)
        assert not seconds_left or ann.last(messages.State).seconds_left == seconds_left
    assert bob.last(messages.State).withdrawn == [messages.Withdrawal(0, "timeout")]


async def test_each_racer_has_a_deadline_of_their_own(server, friends):
    ann, bob, _ = friends
    await seat_and_start([ann, bob], "2048", turn_seconds=10)
    await server.advance(6)
    await ann.move(ann.state["legal"][0])
    assert ann.state["seconds_left"] == 10
    await server.advance(6)
    assert (await ann.sync()).state["withdrawn"] == [{"seat": 1, "reason": "timeout"}]


async def test_a_timer_of_zero_hurries_nobody(server, friends):
    await seat_and_start(friends, turn_seconds=0)
    await server.advance(120)
    state = (await friends[0].sync()).state
    assert (state["to_act"], state["seconds_left"]) == ([0], None)


async def test_the_hosts_sleep_times_nobody_out(server, friends, wire):
    ann, bob, cy = friends
    await seat_and_start([ann, bob])
    await cy.do("create", game="connect4")
    dee = await wire("Dee")
    await dee.do("join", room=cy.room["room"])
    await dee.do("ready")
    await server.advance(50)
    server.now += 600
    server.server.wake_up()
    await server.advance(0)
    assert ((await ann.sync()).state["withdrawn"], ann.state["seconds_left"]) == ([], 60)
    assert (await cy.sync()).room["ready_seconds_left"] == pytest.approx(60, abs=0.2)


def test_a_bot_that_answers_as_the_host_wakes_up_times_nobody_out_and_closes_no_room():
    server = OfflineServer()
    ann, bob, away = (server.enter(name) for name in ("Ann", "Bob", "Cy"))
    ann.ask("create", game="2048", seats=3, bots=1)
    bob.ask("join", room=ann.last(messages.Room).room)
    away.ask("create", game="2048", bots=1)
    assert ann.ask("ready") == bob.ask("ready") == away.ask("ready") == "ok"
    away.hang_up()
    server.now += 24 * 60 * 60
    for situation, answer in list(server.thoughts):
        answer(situation.legal[0])
    server.hub.flush()
    assert ann.last(messages.State).view["moves_left"] == [300, 299, 300]
    assert (ann.last(messages.State).withdrawn, len(server.hub.lobby.rooms)) == ([], 2)


async def test_timers_start_afresh_after_a_restart(server, friends, wire):
    await seat_and_start(friends)
    await server.advance(50)
    await server.restart()
    assert (await wire("Ann", token=friends[0].token)).state["seconds_left"] == 60


class Deaf(OfflinePeer):
    def send(self, payloads):
        pass


def test_thousands_of_rooms_abandoned_in_every_phase_leave_nothing_behind(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INBOXES", 10)
    server = OfflineServer()
    hub, peers = server.hub, weakref.WeakSet()
    ready, resign = {"type": "ready"}, {"type": "resign"}
    phases = [[], [{"type": "add_bot"}], [ready], [{"type": "add_bot"}, ready]]
    phases.append([*phases[-1], resign])
    gc.collect()
    objects = len(gc.get_objects())
    for number in range(3_000):
        line = Deaf(hub)
        line.say("hello", name=f"Player {number}", bot=number % 2 == 0)
        line.say("create", game="connect4", practice=number % 3 == 0)
        for command in phases[number % len(phases)]:
            match = {"match": number // len(phases) * 2 + 2} if command is resign else {}
            line.say(**command, **match)
        line.hang_up()
        peers.add(line)
    hub.flush()
    assert (len(hub.lobby.rooms), hub.world.counters.matches) == (3_000, 600)
    server.advance(limits.ABANDONED_PRACTICE_SECONDS + 1)
    assert len(hub.lobby.rooms) == 2_000
    server.advance(limits.ABANDONED_SECONDS)
    hub.flush()
    assert server.leftovers() == {}
    hub.world.journal.tidy_up()  # as the next few commits would
    gc.collect()
    assert len(peers) <= 1
    assert len(gc.get_objects()) - objects < 300


def failing_in(method):
    def fail(*_):
        raise RuntimeError("the hidden card is a seven")

    return type("Failing", (Simple21,), {method: fail})()


@pytest.mark.parametrize(
    "game",
    [
        *(Game(failing_in(method)) for method in ("start", "to_act", "view", "legal_actions")),
        *(Game(failing_in(method)) for method in ("apply", "withdraw", "result")),
        Game(Simple21(), dict.fromkeys(LEVELS, Strategy(failing_in("choose").choose))),
    ],
)
async def test_an_exception_ends_its_own_match_alone(game, start_server, wire, caplog):
    server = await start_server(games=[game, Game(Connect4())], data=None)
    ann, bob, cy = [await wire(name, to=server) for name in ("Ann", "Bob", "Cy")]
    await seat_and_start([bob, cy], "connect4")
    await seat_and_start([ann], bots=1)
    await ann.ask("resign", match=ann.state["match"])
    result = ann.state["result"] or (await ann.until("state", to_act=[]))["result"]
    assert "failed" in result["aborted"]
    assert "seven" not in str(ann.heard)
    assert "internal" not in [message.get("code") for message in ann.heard]
    assert "Traceback" in caplog.text
    assert "RuntimeError: the hidden card is a seven" in caplog.text
    assert await bob.move({"column": 0}) == await ann.ask("ready") == "ok"


async def test_a_house_bots_illegal_move_ends_the_match_and_is_not_made(start_server, wire):
    cheat = dict.fromkeys(LEVELS, Strategy(lambda situation: "all the cards"))
    ann = await wire("Ann", to=await start_server(games=[Game(Simple21(), cheat)]))
    await seat_and_start([ann], bots=1)
    await ann.move(TAKE)
    assert (await ann.until("state", to_act=[]))["result"]["aborted"]
    assert [event["seat"] for event in ann.state["view"]["events"]] == [0]
