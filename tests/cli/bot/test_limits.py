import asyncio
import signal
import sys
from subprocess import PIPE

import psutil
import pytest
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_client.bots import autoplay
from gamenight_protocol.errors import GamenightError
from tests.support.classroom import FIRST, HANGS, hand_in, stops_at, survivors


@pytest.fixture(autouse=True)
def _class(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    files = {"a.py": stops_at(17), "b.py": FIRST, "loops.py": HANGS, "bad.py": "import nowhere"}
    monkeypatch.chdir(hand_in(tmp_path, files))


def bot(*arguments):
    return CliRunner().invoke(app, ["bot", *arguments], catch_exceptions=False).output


def started(*arguments):
    command = [sys.executable, "-m", "gamenight", "bot", *arguments]
    return psutil.Popen(command, stdout=PIPE, stderr=PIPE, text=True)


def test_a_limit_changes_nothing_for_a_strategy_that_keeps_to_it():
    unlimited = bot("a.py", "--seed=1")
    assert "10 matches: " in unlimited
    assert bot("a.py", "--seed=1", "--move-seconds=20") == unlimited


@pytest.mark.parametrize(
    ("file", "told"),
    [
        ("loops.py", r"(?s)line \d.*took more than 0.2 s.*state.view = "),
        ("bad.py", "cannot be loaded.\n  bad.py, line 1: import nowhere\nModuleNotFoundError"),
        ("no/such.py", "no/such.py.*\n.*No such file"),
    ],
)
def test_under_a_limit_a_failure_is_told_with_its_line(file, told):
    with pytest.raises(GamenightError, match=told):
        bot(file, "--move-seconds=0.2")


@pytest.mark.parametrize("paths", [["a.py", "b.py"], ["a.py", "b.py", "loops.py"], ["."]])
def test_several_files_are_pointed_to_the_arena(paths):
    with pytest.raises(GamenightError, match="gamenight arena"):
        bot(*paths)


def test_an_endless_loop_is_pointed_out_and_one_ctrl_c_ends_it():
    with started("loops.py") as process:
        line = process.stdout.readline()
        process.send_signal(signal.SIGINT)
    assert line.startswith("Waiting for loops.py to choose a move. It is at loops.py, line ")
    assert process.returncode == 130


def test_a_strategy_in_an_endless_loop_does_not_outlive_a_bot_that_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # A bot that is killed leaves its copy behind.
    hand_in(tmp_path, {"loud.py": "print('loading', flush=True)\nwhile True: pass"})
    with started("loud.py", "--move-seconds=100") as process:
        assert process.stderr.readline() == "loading\n"
        family = process.children(recursive=True)
        process.kill()
    assert family
    assert survivors(family) == []


async def test_it_says_whose_move_it_is_waiting_for(connect, monkeypatch):
    monkeypatch.setattr(autoplay, "QUIET_SECONDS", 0)
    ann, mine, said = await connect("Ann"), await connect("mine", bot=True), asyncio.Queue()
    await mine.join((await ann.create("connect4")).room)
    await ann.ready()
    matches = autoplay.play_matches(mine, lambda state: state.legal[0], said.put_nowait)
    playing = asyncio.ensure_future(anext(matches))
    while await said.get() != "Waiting for Ann to move.":
        pass
    await ann.resign()
    assert list((await playing).result.outcomes) == ["loss", "win"]
