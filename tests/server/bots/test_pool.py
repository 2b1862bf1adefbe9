import asyncio
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from gamenight_protocol.fairness import Seed
from gamenight_server.bots.pool import BotPool
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.bots.worker import BotFailed

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def process_id(situation):
    print("a strategy may print")
    return os.getpid()


def niceness(situation):
    return os.nice(0)


def divide_by_zero(situation):
    return 1 / 0


def die(situation):
    os._exit(3)


def think_for_ever(situation):
    """Holds a connection to the test open for as long as its process lives."""
    with socket.create_connection(situation.view):
        while True:
            pass


def ask(pool, choose, view=None, *, slow=True, match=0):
    answer = asyncio.get_running_loop().create_future()
    pool.think(
        Strategy(choose, slow), Situation(None, 0, view, (), Seed(b"")), answer.set_result, match
    )
    return answer


async def serve_a_bot_that_thinks_for_ever(port):
    await ask(BotPool(1), think_for_ever, ("127.0.0.1", port))


@pytest.fixture
def pool():
    pool = BotPool(1)
    yield pool
    pool.close()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def has_ended(connection):
    with connection:
        connection.settimeout(30)
        try:
            return connection.recv(1) == b""
        except ConnectionResetError:
            return True


async def test_a_quick_bot_thinks_in_this_process_and_answers_later(pool):
    answer = ask(pool, process_id, slow=False)
    assert not answer.done()
    assert await answer == os.getpid()


async def test_a_quick_bots_exception_is_its_answer(pool):
    assert isinstance(await ask(pool, divide_by_zero, slow=False), ZeroDivisionError)


async def test_slow_bots_share_a_bounded_number_of_other_processes():
    pool = BotPool(2)
    processes = set(await asyncio.gather(*(ask(pool, process_id) for _ in range(20))))
    pool.close()
    assert len(processes) == 2
    assert os.getpid() not in processes


async def test_the_time_of_a_search_is_counted(pool):
    assert pool.cpu_seconds() == 0
    await ask(pool, process_id)
    assert pool.cpu_seconds() > 0


@pytest.mark.parametrize(("cores", "workers"), [(1, 1), (6, 5)])
async def test_slow_bots_get_every_core_but_one(monkeypatch, cores, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(cores), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    pool = BotPool()
    processes = set(await asyncio.gather(*(ask(pool, process_id) for _ in range(8))))
    pool.close()
    assert len(processes) == workers


async def test_a_slow_bots_failure_is_its_answer_and_the_next_bot_is_served(pool):
    assert "in divide_by_zero" in str(await ask(pool, divide_by_zero))
    assert isinstance(await ask(pool, lambda situation: "cannot be pickled"), Exception)
    assert isinstance(await ask(pool, die), BotFailed)
    assert isinstance(await ask(pool, process_id), int)


@posix_only
async def test_a_worker_gives_way_ignores_ctrl_c_and_is_replaced_when_killed(pool):
    worker = await ask(pool, process_id)
    assert await ask(pool, niceness) == min(os.nice(0) + 10, 19)
    os.kill(worker, signal.SIGINT)
    assert await ask(pool, process_id) == worker
    os.kill(worker, signal.SIGKILL)
    replacement = await ask(pool, process_id)
    assert isinstance(replacement, int)
    assert replacement != worker


async def test_a_worker_does_not_keep_the_servers_port_open(pool, listener):
    address = listener.getsockname()
    listener.set_inheritable(True)
    await ask(pool, process_id)
    listener.close()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)


@pytest.mark.parametrize("slow", [False, True])
async def test_matches_take_turns_and_one_that_is_over_is_dropped(pool, slow):
    answered = []
    answers = [ask(pool, process_id, slow=slow, match=match) for match in (1, 1, 1, 1, 2, 3)]
    for number, answer in enumerate(answers):
        answer.add_done_callback(lambda _, number=number: answered.append(number))
    pool.drop(2)
    await asyncio.gather(answers[3], answers[5])
    assert answered.index(5) <= 2
    assert not answers[4].done()


async def test_a_long_search_ends_with_its_match(pool, listener, monkeypatch):
    monkeypatch.setattr("gamenight_server.bots.pool.DROPPED_SEARCH_SECONDS", 0)
    dropped = ask(pool, think_for_ever, listener.getsockname(), match=1)
    connection, _ = listener.accept()
    pool.drop(1)
    assert isinstance(await ask(pool, process_id, match=2), int)
    assert has_ended(connection)
    assert not dropped.done()


async def test_closing_ends_a_search_and_answers_nothing_more(pool, listener):
    owed = [ask(pool, think_for_ever, listener.getsockname()), ask(pool, process_id)]
    connection, _ = listener.accept()
    owed.append(ask(pool, process_id, slow=False))
    pool.close()
    owed.append(ask(pool, process_id))
    assert has_ended(connection)
    await asyncio.sleep(0)
    assert not any(answer.done() for answer in owed)


def test_a_thinking_worker_ends_when_the_server_is_killed(listener):
    script = (
        "import asyncio, tests.server.bots.test_pool as test;"
        f"asyncio.run(test.serve_a_bot_that_thinks_for_ever({listener.getsockname()[1]}))"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[3]) as server:
        try:
            connection, _ = listener.accept()
        finally:
            server.kill()
    assert has_ended(connection)
