"""The kernel's guards, tried only on files, sockets and processes that these tests make."""

import socket
import subprocess
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.launcher import Forker
from gamenight_tools.arena.isolation.supervisor import Supervisor
from tests.support.classroom import STATE, hand_in, program

STRONGEST = Confinement.strongest()
pytestmark = pytest.mark.skipif(bool(STRONGEST.not_held()), reason="this system cannot confine")


@contextmanager
def running(confinement):
    """Yield a function that runs a statement as a strategy, and returns what it raised."""

    def run(statement):
        source = "import fcntl, os, resource, socket, subprocess, sys\n"
        source += f"def twice(n): return 2 * n\ndef choose(state):\n    {statement}\n    1 / 0"
        process = supervisor.start()
        failure = process.load(program(source), None) or process.choose(STATE, 2, None, 60)
        supervisor.release(process)
        return failure.message.replace("ZeroDivisionError: division by zero", "it worked")

    with Supervisor(Forker(), confinement) as supervisor:
        yield run


@pytest.fixture(scope="module")
def confined():
    with running(STRONGEST) as run:
        yield run


@pytest.fixture(scope="module")
def on_the_first_landlock():
    with running(replace(STRONGEST, landlock_abi=1)) as run:
        yield run


@pytest.fixture(scope="module")
def unconfined():
    with running(Confinement()) as run:
        yield run


@pytest.fixture
def targets(tmp_path):
    hand_in(tmp_path, {"rival.py": "secret"})
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"\0{tmp_path.name}-{process.pid}")
        names = {"tcp": tcp.getsockname(), "udp": udp.getsockname(), "unix": unix.getsockname()}
        yield names | {"dir": str(tmp_path), "file": str(tmp_path / "rival.py"), "pid": process.pid}


@pytest.mark.parametrize(
    "statement",
    [
        "open({file!r}).read()",
        "open({file!r}, 'a')",
        "os.listdir({dir!r})",
        "open({dir!r} + '/notes', 'w')",
        "os.remove({file!r})",
        "os.rename({file!r}, {dir!r} + '/moved')",
        "os.symlink({file!r}, {dir!r} + '/marks.csv')",
        "os.truncate({file!r}, 0)",
        "os.open({file!r}, os.O_ACCMODE | os.O_TRUNC)",
        "os.utime({file!r})",
        "socket.socket().connect({tcp!r})",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})",
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix!r})",
        "os.kill({pid}, 15)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
        "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
        "open('/proc/{pid}/cmdline').read()",
        "open('/proc/{pid}/environ').read()",
    ],
)
def test_what_works_unconfined_is_refused_on_old_kernels_and_new(
    confined, on_the_first_landlock, unconfined, targets, statement
):
    statement = statement.format(**targets)
    assert confined(statement).startswith("PermissionError")
    assert on_the_first_landlock(statement).startswith("PermissionError")
    assert unconfined(statement) == "it worked"


def test_setting_a_files_mode_or_times_changes_nothing(confined, tmp_path):
    before = tmp_path.stat()
    statement = f"os.chmod({str(tmp_path)!r}, 0o777); os.utime({str(tmp_path)!r}, (1, 1))"
    assert confined(statement) == "it worked"
    assert tmp_path.stat() == before


def test_a_program_that_a_strategy_starts_is_confined_too(confined, targets):
    reads = "subprocess.run(['cat', {!r}], check=True)"
    assert confined(reads.format("bot.py")) == "it worked"
    assert confined(reads.format(targets["file"])).startswith("CalledProcessError")


@pytest.mark.parametrize(
    "statement",
    [
        "import asyncio; asyncio.run(asyncio.to_thread(int))",
        "import shelve\n    with shelve.open('cache') as cache: cache['a'] = 1",
        "import shutil; shutil.copy('bot.py', 'a'); shutil.copy2('a', 'b')",
        "import pathlib; pathlib.Path('mark').touch(); open('mark')",
        "import sqlite3; sqlite3.connect('notes').execute('create table deals (card)')",
        "subprocess.run([sys.executable, '-c', 'import msgspec'], check=True)",
        "import multiprocessing; assert multiprocessing.Value('i', 3).value == 3",
        "import multiprocessing as m\n    with m.Pool(2) as p: assert p.map(twice, [2]) == [4]",
        "import concurrent.futures as f\n    with f.ProcessPoolExecutor(2) as pool: "
        "assert pool.submit(twice, 2).result() == 4",
    ],
)
def test_ordinary_python_works(confined, on_the_first_landlock, statement):
    assert confined(statement) == on_the_first_landlock(statement) == "it worked"


def test_numpy_works(confined):
    pytest.importorskip("numpy")
    assert confined("import numpy; assert numpy.linalg.det(numpy.eye(3)) == 1") == "it worked"


def test_a_class_on_pythons_path_stays_hidden_and_a_package_beside_it_does_not(
    tmp_path, monkeypatch
):
    hand_in(tmp_path, {"class/ann.py": "", "report.json": "", "tables/__init__.py": ""})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with running(Confinement.strongest(tmp_path / "class")) as run:
        assert run(f"open('{tmp_path}/tables/__init__.py')") == "it worked"
        assert run(f"open('{tmp_path}/class/ann.py')").startswith("PermissionError")
        assert run(f"open('{tmp_path}/report.json')").startswith("PermissionError")
