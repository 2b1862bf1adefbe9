"""A game's code that never returns, or tries to end the process."""

import re
import sys
import time
from dataclasses import replace

import pytest

from gamenight_protocol import messages
from gamenight_protocol.terms import LEVELS
from gamenight_server import watchdog
from gamenight_server.bots.strategy import Strategy, choose_at_random
from gamenight_server.core.world.game import Game
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.guard import GameFault, Guard, Overdue
from gamenight_server.games.simple21 import Simple21
from tests.support.offline_server import OfflineServer
from tests.support.wire import seat_and_start

PASS = {"move": "pass"}
METHODS = ["start", "to_act", "view", "legal_actions", "apply", "result", "rematch_options"]


def spin(*_):
    while True:
        pass


def spin_and_swallow(*_):
    while True:
        try:  # noqa: SIM105
            spin()
        except:  # noqa: E722
            pass


def sleep(*_):
    time.sleep(100)


def be_stopped(*_):
    """A loop, without the wait for the watchdog."""
    raise Overdue


def interrupt(*_):
    raise KeyboardInterrupt


def altered(**methods):
    return type("Altered", (Simple21,), methods)()


def play_a_match(server, names=("Ann", "Bob"), moves=2):
    players = [server.enter(name) for name in names]
    players[0].ask("create", game="simple21")
    players[1].ask("join", room=players[0].last(messages.Room).room)
    assert [player.ask("ready") for player in players] == ["ok", "ok"]
    for player in players[:moves]:
        player.ask("act", match=player.last(messages.State).match, turn=0, action=PASS)
    return players[0]


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "SAMPLE_SECONDS", 0.01)


@pytest.mark.usefixtures("_impatient")
@pytest.mark.parametrize("platform", [sys.platform, "win32"])
@pytest.mark.parametrize("stuck", [spin, spin_and_swallow])
def test_a_loop_is_ended_with_a_real_signal_or_a_simulated_one(stuck, platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    with watchdog.watching(), pytest.raises(GameFault, match="stuck"):
        Guard().run(stuck)
    assert sys.gettrace() is None


@pytest.mark.usefixtures("_impatient")
@pytest.mark.skipif(sys.platform == "win32", reason="there, a sleep is one long call into C")
def test_a_sleep_is_ended():
    with watchdog.watching(), pytest.raises(GameFault, match="stuck"):
        Guard().run(sleep)


@pytest.mark.usefixtures("_impatient")
def test_a_slow_call_is_named_in_the_log(caplog):
    def dawdle():
        while not caplog.records:
            pass

    with watchdog.watching():
        Guard().run(dawdle)
    assert "A game's code is slow, and every table waits for it. It is at" in caplog.text


@pytest.mark.usefixtures("_impatient")
def test_many_short_calls_are_not_taken_for_one_long_one():
    guard = Guard()
    with watchdog.watching():
        for _ in range(4 * watchdog.STUCK_SAMPLES):
            guard.run(time.sleep, 0.005)
    assert guard.loops == 0


@pytest.mark.usefixtures("_impatient")
async def test_a_server_calls_a_stuck_match_off_and_logs_the_line(start_server, wire, caplog):
    server = await start_server(games=[Game(altered(apply=spin)), Game(Connect4())])
    ann, bob, cy = [await wire(name, to=server) for name in ("Ann", "Bob", "Cy")]
    await seat_and_start([bob, cy], "connect4")
    await seat_and_start([ann], bots=1)
    await ann.move(PASS)
    assert ann.state["result"]["aborted"]
    assert re.search(r'test_watchdog.py", line \d+, in spin', caplog.text)
    assert await bob.move({"column": 0}) == "ok"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("fault", [be_stopped, interrupt, lambda *_: sys.exit()])
def test_whatever_a_method_raises_calls_the_match_off(method, fault):
    ann = play_a_match(OfflineServer(games=[Game(altered(**{method: fault}))]))
    assert ann.last(messages.State).result.aborted


@pytest.mark.parametrize("options", [None, 7, {"colour": "red"}])
def test_rematch_options_that_are_none_of_the_games_leave_the_room_usable(options, caplog):
    ann = play_a_match(OfflineServer(games=[Game(altered(rematch_options=lambda *_: options))]))
    assert ann.last(messages.State).result.aborted
    assert "`rematch_options`" in caplog.text
    assert ann.ask("ready") == "ok"


@pytest.mark.parametrize("part", ["options", "action"])
def test_the_checks_in_a_games_own_types_are_guarded_too(part):
    kind = type("Checked", (getattr(Simple21.spec, part),), {"__post_init__": be_stopped})
    spec = replace(Simple21.spec, **{part: kind})
    ann = OfflineServer(games=[Game(altered(spec=spec))]).enter("Ann")
    if part == "options":
        assert ann.ask("create", game="simple21") == "internal"
    else:
        assert ann.ask("create", game="simple21", bots=1) == ann.ask("ready") == "ok"
        ann.ask("act", match=1, turn=0, action=PASS)
        assert ann.last(messages.State).result.aborted


def test_a_loop_cannot_be_set_off_again_and_again():
    calls = []
    server = OfflineServer(games=[Game(altered(apply=lambda *_: be_stopped(calls.append(1))))])
    tables = [play_a_match(server, (f"Ann {n}", f"Bob {n}"), moves=0) for n in range(6)]
    for number, ann in enumerate(tables, start=1):
        ann.ask("act", match=number, turn=0, action=PASS)
        assert ann.last(messages.State).result.aborted
        offered = server.enter(f"Cy {number}").ask("create", game="simple21")
        assert offered == ("ok" if number == 1 else "not_allowed")
    assert len(calls) == 3


def test_a_stuck_scene_is_tried_once_and_matches_go_on():
    calls = []
    server = OfflineServer(games=[Game(altered(scene=lambda *_: be_stopped(calls.append(1))))])
    for number in range(4):
        ann = play_a_match(server, (f"Ann {number}", f"Bob {number}"), moves=0)
        ann.ask("show_scenes")
        choices = ann.last(messages.State).scene["choices"]
        assert [choice["label"] for choice in choices] == ["Take", "Pass"]
        assert ann.ask("act", match=number + 1, turn=0, action=PASS) == "ok"
        assert not ann.last(messages.State).result
    assert len(calls) == 1


def test_a_stuck_redeal_leaves_the_bots_to_move_at_random():
    searching = dict.fromkeys(LEVELS, Strategy(choose_at_random, searches=True))
    server = OfflineServer(games=[Game(altered(redeal=be_stopped), searching)])
    ann = server.enter("Ann")
    assert ann.ask("create", game="simple21", bots=1) == ann.ask("ready") == "ok"
    ann.ask("act", match=1, turn=0, action=PASS)
    assert (ann.last(messages.State).result, len(server.thoughts)) == (None, 1)


def test_a_loop_in_recovery_calls_its_match_off_and_the_server_starts(monkeypatch, caplog):
    server = OfflineServer(games=[Game(Simple21())])
    play_a_match(server, moves=1)
    with monkeypatch.context() as broken:
        broken.setattr(Simple21, "apply", be_stopped)
        server.crash()
    assert (len(server.hub.lobby.rooms), server.hub.lobby.matches_running) == (1, 0)
    assert "in be_stopped" in caplog.text
