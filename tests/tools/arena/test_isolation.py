"""One strategy's process. Its pipes and its end depend on how it started, so try both ways."""

from contextlib import nullcontext

import psutil
import pytest

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import State
from gamenight_tools.arena.isolation import supervisor as limits
from gamenight_tools.arena.isolation.launcher import CAN_FORK, Forker, Spawner
from gamenight_tools.arena.isolation.messages import Done
from gamenight_tools.arena.isolation.supervisor import Supervisor
from tests.support.classroom import FIRST, hand_in, survivors

STATE = encode(State(1, ["a", "b"], 0, {}, [0], 0, [{"move": "take"}, {"move": "pass"}], 1, None))


forked_and_afresh = pytest.mark.parametrize("afresh", [False] * CAN_FORK + [True])


@pytest.fixture
def afresh():
    return False


@pytest.fixture
def process(supervisor, afresh):
    with Supervisor(Spawner()) if afresh else nullcontext(supervisor) as starter:
        process = starter.start()
        yield process
        starter.release(process)


def answer(process, folder, body, seconds=20):
    source = f"import os, subprocess, sys, time\ndef choose(state):\n    {body}\n"
    assert process.load(hand_in(folder, {"bot.py": source}) / "bot.py", None) is None
    return process.choose(STATE, None, seconds)


@pytest.mark.parametrize(
    ("body", "cause", "told"),
    [
        ("raise KeyboardInterrupt", "exception", "bot.py, line 3: KeyboardInterrupt"),
        ("exit()", "exit", "bot.py, line 3: It called exit()."),
        ("while True: sum(range(9))", "timeout", "bot.py, line 3: It took more than 0.3 s."),
        ("pow(9, 9**9)", "timeout", "It took more than 0.3 s."),
    ],
)
def test_each_failure_has_its_cause_and_its_line(process, tmp_path, body, cause, told):
    failure = answer(process, tmp_path, body, 0.3 if cause == "timeout" else 20)
    assert (failure.cause, str(failure)) == (cause, told)
    assert process.alive == (cause == "exception")


@forked_and_afresh
def test_a_process_that_ends_is_noticed(process, tmp_path):
    failure = answer(process, tmp_path, "os._exit(0)")
    assert (failure.cause, str(failure)) == ("exit", "Its process ended without answering.")
    assert not process.alive


@forked_and_afresh
def test_a_process_that_sleeps_is_killed(process, tmp_path):
    failure = answer(process, tmp_path, "time.sleep(60)", 0.3)
    assert (failure.cause, str(failure)) == ("timeout", "bot.py, line 3: It took more than 0.3 s.")
    assert not process.alive


def test_an_illegal_move_has_the_line_that_returned_it(process, tmp_path):
    body = "if state.legal:\n        return str.lower('TAKE')\n    return state.legal[0]"
    told = "bot.py, line 4: It returned 'take', which is not a legal move."
    assert str(answer(process, tmp_path, body)) == told
    assert str(process.choose(STATE, None, 20)) == told


@forked_and_afresh
def test_a_memory_hog_is_killed(process, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_MIB", 80)
    body = "global kept; kept = b'x' * 100 * 2**20; return state.legal[0]"
    assert answer(process, tmp_path, body).cause == "memory"
    assert not process.alive


@forked_and_afresh
def test_printing_and_reading_disturb_nothing(process, tmp_path):
    noise = "print('\\udc80♠' * 99999); os.write(1, b'x' * 99999); os.write(2, b'x')"
    body = f"{noise}; assert not sys.stdin.read() + os.read(0, 9).decode(); return state.legal[1]"
    assert answer(process, tmp_path, body).choice == 1
    assert process.choose(STATE, None, 20).choice == 1


def test_a_file_as_windows_saves_it_finds_its_helper_and_its_data(process, tmp_path):
    source = "\ufeffimport helper\r\ndef choose(state):\r\n    return helper.pick(state)\r\n"
    helper = "def pick(state):\n    return state.legal[int(open('index.txt').read())]"
    files = {"bot.py": source.encode(), "helper.py": helper, "index.txt": "1"}
    folder = hand_in(tmp_path / "Zoë M", files)
    assert process.load(folder / "bot.py", None) is None
    assert isinstance(process.choose(STATE, None, 20), Done)
    hand_in(folder, {"index.txt": "2"})
    trace = process.choose(STATE, None, 20).trace
    assert [(line.file, line.number) for line in trace] == [("bot.py", 3), ("helper.py", 2)]
    assert trace[0].source == "return helper.pick(state)"
    assert {path.name for path in folder.iterdir()} == files.keys()


def test_a_file_that_never_finishes_loading_is_given_up(process, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.3)
    hand_in(tmp_path, {"bot.py": f"{FIRST}\nimport time; time.sleep(60)"})
    failure = process.load(tmp_path / "bot.py", None)
    assert (failure.cause, str(failure)) == ("load", "bot.py, line 2: It took more than 0.3 s.")


@forked_and_afresh
def test_what_a_strategy_starts_ends_with_it(process, tmp_path):
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])"
    failure = answer(process, tmp_path, f"raise ValueError({sleeper}.pid)")
    started = psutil.Process(int(failure.message.split()[-1]))
    process.close()
    assert survivors([started]) == []


@pytest.mark.skipif(not CAN_FORK, reason="only Linux lets a process adopt orphans")
def test_even_a_daemon_that_a_strategy_starts_ends_with_the_arena(tmp_path):
    daemon = "subprocess.Popen(['sleep', '60'], start_new_session=True)"
    with Supervisor(Forker()) as supervisor:
        process = supervisor.start()
        failure = answer(process, tmp_path, f"raise ValueError({daemon}.pid)")
        started = psutil.Process(int(failure.message.split()[-1]))
        supervisor.release(process)
    assert survivors([started], seconds=0) == []
