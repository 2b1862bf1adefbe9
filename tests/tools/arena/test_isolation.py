"""One strategy's process. Its pipes and its end depend on how it started, so try both ways."""

from contextlib import nullcontext

import psutil
import pytest

from gamenight_tools.arena.isolation import scratch
from gamenight_tools.arena.isolation import supervisor as limits
from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.launcher import CAN_FORK, Forker, Spawner, quickest_launcher
from gamenight_tools.arena.isolation.supervisor import Supervisor
from tests.support.classroom import FIRST, STATE, program, survivors

forked_and_afresh = pytest.mark.parametrize("afresh", [False] * CAN_FORK + [True])


@pytest.fixture
def afresh():
    return False


@pytest.fixture
def process(supervisor, afresh):
    with (
        Supervisor(Spawner(), Confinement.strongest())
        if afresh
        else nullcontext(supervisor) as starter
    ):
        process = starter.start()
        yield process
        starter.release(process)


def answer(process, body, seconds=20):
    source = f"import os, subprocess, sys, time\ndef choose(state):\n    {body}\n"
    assert process.load(program(source), None) is None
    return process.choose(STATE, 2, None, seconds)


@pytest.mark.parametrize(
    ("body", "cause", "told"),
    [
        ("raise KeyboardInterrupt", "exception", "bot.py, line 3: KeyboardInterrupt"),
        ("exit()", "exit", "bot.py, line 3: It called exit()."),
        ("while True: sum(range(9))", "timeout", "bot.py, line 3: It took more than 0.3 s."),
        ("pow(9, 9**9)", "timeout", "It took more than 0.3 s."),
    ],
)
def test_each_failure_has_its_cause_and_its_line(process, body, cause, told):
    failure = answer(process, body, 0.3 if cause == "timeout" else 20)
    assert (failure.cause, str(failure)) == (cause, told)
    assert process.alive == (cause == "exception")


@forked_and_afresh
def test_a_process_that_ends_is_noticed(process):
    failure = answer(process, "os._exit(0)")
    assert (failure.cause, str(failure)) == ("exit", "Its process ended without answering.")
    assert not process.alive


@forked_and_afresh
def test_a_process_that_sleeps_is_killed(process):
    failure = answer(process, "time.sleep(60)", 0.3)
    assert (failure.cause, str(failure)) == ("timeout", "bot.py, line 3: It took more than 0.3 s.")
    assert not process.alive


def test_an_illegal_move_has_the_line_that_returned_it(process):
    body = "if state.legal:\n        return str.lower('TAKE')\n    return state.legal[0]"
    told = "bot.py, line 4: It returned 'take', which is not a legal move."
    assert str(answer(process, body)) == told
    assert str(process.choose(STATE, 2, None, 20)) == told


@forked_and_afresh
def test_a_memory_hog_is_killed(process, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY_MIB", 80)
    body = "global kept; kept = b'x' * 100 * 2**20; return state.legal[0]"
    assert answer(process, body).cause == "memory"
    assert not process.alive


@forked_and_afresh
def test_printing_and_reading_disturb_nothing(process):
    noise = "print('\\udc80♠' * 99999); os.write(1, b'x' * 99999); os.write(2, b'x')"
    body = f"{noise}; assert not sys.stdin.read() + os.read(0, 9).decode(); return state.legal[1]"
    assert answer(process, body).choice == 1
    assert process.choose(STATE, 2, None, 20).choice == 1


def test_a_file_as_windows_saves_it_finds_its_helper_and_its_data(process):
    source = "\ufeffimport helper\r\ndef choose(state):\r\n    return helper.pick(state)\r\n"
    helper = "def pick(state, lines=open('Zoë/data')):\n    return state.legal[int(next(lines))]"
    assert process.load(program(source, **{"helper.py": helper, "Zoë/data": "1\n2"}), None) is None
    assert process.choose(STATE, 2, None, 20).choice == 1
    trace = process.choose(STATE, 2, None, 20).trace
    assert [(line.file, line.number) for line in trace] == [("bot.py", 3), ("helper.py", 2)]
    assert trace[0].source == "return helper.pick(state)"


def test_a_file_that_never_finishes_loading_is_given_up(process, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.3)
    failure = process.load(program(f"{FIRST}\nimport time; time.sleep(60)"), None)
    assert (failure.cause, str(failure)) == ("load", "bot.py, line 2: It took more than 0.3 s.")


@forked_and_afresh
def test_what_a_strategy_starts_ends_with_it(process):
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])"
    failure = answer(process, f"raise ValueError({sleeper}.pid)")
    started = psutil.Process(int(failure.message.split()[-1]))
    process.close()
    assert survivors([started]) == []


@pytest.mark.skipif(not CAN_FORK, reason="only Linux lets a process adopt orphans")
def test_even_a_daemon_that_a_strategy_starts_ends_with_the_arena():
    daemon = "subprocess.Popen(['sleep', '60'], start_new_session=True)"
    with Supervisor(Forker(), Confinement()) as supervisor:
        process = supervisor.start()
        failure = answer(process, f"raise ValueError({daemon}.pid)")
        started = psutil.Process(int(failure.message.split()[-1]))
        supervisor.release(process)
    assert survivors([started], seconds=0) == []


@pytest.mark.parametrize("method", ["fork"] * CAN_FORK + ["spawn"])
def test_a_pool_works_where_nothing_confines_it(method):
    source = f"""
        import multiprocessing
        def double(number): return 2 * number
        def choose(state):
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                raise ValueError(pool.map(double, [1, 2]))
    """
    with Supervisor(Spawner(), Confinement()) as supervisor:
        process = supervisor.start()
        assert process.load(program(source), None) is None
        assert process.choose(STATE, 2, None, 20).message == "ValueError: [2, 4]"
        supervisor.release(process)


@pytest.mark.skipif(not CAN_FORK, reason="it forks")
@pytest.mark.parametrize(("each_mib", "cause"), [(40, "memory"), (0, "exception")])
def test_the_memory_limit_counts_children_and_shared_pages_once(
    process, monkeypatch, each_mib, cause
):
    monkeypatch.setattr(limits, "MAX_MEMORY_MIB", 100)
    monkeypatch.setattr(limits, "_SURVEY_EVERY_SECONDS", 0)
    body = f"""ready, done = os.pipe()
    for _ in range(5):
        if not os.fork(): kept = b'x' * {each_mib} * 2**20; os.write(done, b'.'); time.sleep(60)
        os.read(ready, 1)
    raise ValueError"""
    failure = answer(process, body)
    process.check(survey=True)
    assert process.alive == (cause == "exception")
    assert (failure if process.alive else process.choose(STATE, 2, None, 20)).cause == cause


@pytest.mark.parametrize(
    "body",
    [
        "[open(f'{n}', 'wb').truncate(40 * 2**20) for n in range(2)]",
        "[os.mkdir(f'{n}') for n in range(scratch_files)]",
        pytest.param(
            "[(os.mkdir('d'), os.chdir('d')) for n in range(scratch_files)]",
            marks=pytest.mark.skipif(not CAN_FORK, reason="other systems limit a path's length"),
        ),
        pytest.param(
            "import tempfile; kept = [tempfile.TemporaryFile() for n in range(2)]; "
            "[file.truncate(40 * 2**20) for file in kept]",
            marks=pytest.mark.skipif(not CAN_FORK, reason="only Linux shows unlinked files"),
        ),
    ],
)
def test_a_strategy_that_writes_too_much_is_killed_and_leaves_nothing(body):
    launcher = quickest_launcher()
    body = body.replace("scratch_files", str(scratch.MAX_SCRATCH_FILES + 100))
    with Supervisor(launcher, Confinement.strongest()) as supervisor:
        process = supervisor.start()
        assert answer(process, f"{body}; time.sleep(60)").cause == "disk"
        supervisor.release(process)
    assert not launcher.folder.exists()


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("Done(2, 0)", ("illegal", "It answered with a move that is not legal.")),
        ("Done(0, float('nan'))", ("exit", "Its process ended without answering.")),
        ("Failure('retired', 'a\\x1b[2Jb')", ("exception", "a[2Jb")),
    ],
)
def test_a_reply_that_the_strategy_made_up_costs_only_that_strategy(process, reply, told):
    child = "sys.modules['gamenight_tools.arena.isolation.child']"
    body = f"child = {child}; child.failure_of = lambda *_: child.messages.{reply}; 1 / 0"
    failure = answer(process, body)
    assert (failure.cause, failure.message) == told
