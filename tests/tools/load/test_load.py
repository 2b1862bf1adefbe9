"""`gamenight load` as people run it. These runs take real time, for that is what they measure."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from subprocess import PIPE

import pytest
from typer.testing import CliRunner

from gamenight.app import app
from gamenight_tools.load import run
from tests.support.computers import this_computer
from tests.support.load_runs import run_of


@pytest.fixture
def start(tmp_path):
    (tmp_path / "temp").mkdir()

    def start(*arguments):
        command = [sys.executable, "-m", "gamenight", "load", *arguments, "--json", "report.json"]
        env = os.environ | {"TMPDIR": str(tmp_path / "temp"), "PYTHONIOENCODING": "cp1252"}
        return asyncio.create_subprocess_exec(
            *command, cwd=tmp_path, env=env, stdout=PIPE, stderr=PIPE, start_new_session=True
        )

    return start


@pytest.fixture
def finish(tmp_path):
    async def finish(process):
        printed = b"".join(await process.communicate()).decode("cp1252")
        report = json.loads((tmp_path / "report.json").read_bytes())
        assert process.returncode == report["exit_code"], printed
        return report, printed

    return finish


async def until_moves_are_made(server):
    async with asyncio.timeout(60):
        while not server.hub.world.counters.moves:
            await asyncio.sleep(0.01)


def rooms_of(server):
    return server.hub.lobby.rooms.values()


async def test_with_no_address_it_brings_a_server_and_takes_it_away(start, finish, tmp_path):
    flags = ["--game=all", "--clients=15", "--seconds=0.5", "--workers=2"]
    report, printed = await finish(await start(*flags))
    assert (report["exit_code"], report["errors"], report["clients"]) == (0, 0, 15), printed
    assert report["generator"]["workers"] == 2
    assert report["moves"] == report["latency_ms"]["samples"] > 0
    assert report["moves_per_second"] == pytest.approx(report["moves"] / report["seconds"], 0.01)
    latency = report["latency_ms"]
    assert 0 < latency["p50"] <= latency["p95"] <= latency["p99"] <= latency["max"]
    assert report["server"]["cpu_us_per_move"] > 0
    assert report["generator"]["machine"]["cores"] >= 1
    assert "p99 move latency over time" in printed
    assert "?" not in printed
    assert not list((tmp_path / "temp").iterdir())
    host, port = report["address"].split(":")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((host, int(port)))


async def test_a_frozen_second_shows_in_p99_and_not_as_one_slow_sample(server, start, finish):
    # One table, so one move is under way: timed from sending, the freeze would be 1 sample of 300.
    flags = ["--game=connect4", "--clients=2", "--rate=150", "--seconds=2", "--max-p99-ms=500"]
    process = await start(server.address, *flags)
    await until_moves_are_made(server)
    time.sleep(1)  # the server runs on this thread
    report, _ = await finish(process)
    assert report["latency_ms"]["max"] >= 950
    assert report["latency_ms"]["p99"] >= 900
    assert report["latency_ms"]["p95"] >= 800
    assert report["status"] == "threshold_breached"
    assert not report["generator"]["is_limit"]


async def test_an_overloaded_generator_owns_up(server, start, finish, tmp_path):
    slow = "import time\ndef choose(state):\n    time.sleep(0.05)\n    return state.legal[0]"
    (tmp_path / "slow.py").write_text(slow)
    flags = ["--clients=10", "--rate=500", "--seconds=0.7", "--bot=slow.py"]
    report, printed = await finish(await start(server.address, *flags))
    assert report["status"] == "generator_overloaded"
    assert report["missed_moves"] > report["moves"]
    assert "The generator, not the server, was the limit" in printed


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
async def test_ctrl_c_leaves_the_rooms_and_still_reports(server, start, finish, connect):
    process = await start(server.address, "--game=connect4", "--clients=6", "--seconds=100")
    await until_moves_are_made(server)
    assert not (await (await connect("Ann")).list_rooms()).rooms
    os.killpg(process.pid, signal.SIGINT)
    report, printed = await finish(process)
    assert (report["exit_code"], report["errors"]) == (130, 0)
    assert report["moves"] > 0
    assert "move latency" in printed
    assert not rooms_of(server)


async def test_a_strategy_that_fails_ends_the_run_with_its_view(server, start, finish, tmp_path):
    (tmp_path / "bad.py").write_text("def choose(state): return 1 / 0")
    report, printed = await finish(await start(server.address, "--seconds=100", "--bot=bad.py"))
    assert report["status"] == "failed"
    assert "ZeroDivisionError" in printed
    assert "visible_totals" in printed
    assert not rooms_of(server)


async def test_an_unreachable_server_has_its_own_exit_code_and_a_report(server, start, finish):
    await server.stop()
    report, printed = await finish(await start(server.address))
    assert (report["exit_code"], report["moves"], report["latency_ms"]["p99"]) == (4, 0, None)
    assert "Nothing answered" in printed


async def test_a_search_finds_the_limit_and_ends_on_one_sentence(server, start, finish, tmp_path):
    slow = "import time\ndef choose(state):\n    time.sleep(0.005)\n    return state.legal[0]"
    (tmp_path / "slow.py").write_text(slow)  # so 200 moves a second at the very most
    flags = ["--find-limit", "--max-p99-ms=1000", "--seconds=0.2", "--clients=8", "--rate=110"]
    process = await start(server.address, *flags, "--bot=slow.py", "--html=page.html")
    report, printed = await finish(process)
    assert report["exit_code"] == 0, printed
    assert 50 <= report["limit"]["moves_per_second"] < 260
    assert report["limit"]["bound_by"] == "generator"
    assert report["limit"]["steps"][0]["rate"] == 110
    assert [printed.splitlines()[-1]] == report["findings"]
    assert report["findings"][0] in (tmp_path / "page.html").read_text("utf-8")
    assert not rooms_of(server)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/stdout")
def test_a_pipe_gets_one_report_even_if_an_argument_is_no_text():
    command = [sys.executable, "-m", "gamenight", "load", "--bot", b"\xff.py"]
    ran = subprocess.run([*command, "--json=/dev/stdout"], capture_output=True)
    assert json.loads(ran.stdout)["workload"]["bot"] == "?.py"
    assert (ran.returncode, b"Traceback" in ran.stderr) == (1, False)


def test_a_search_needs_a_latency_to_hold():
    result = CliRunner().invoke(app, ["load", "127.0.0.1:1", "--find-limit"])
    assert result.exit_code == 2
    assert "--max-p99-ms" in result.output


def test_a_dash_prints_the_json_alone_even_if_the_strategy_prints(tmp_path):
    (tmp_path / "loud.py").write_text("print('hi', flush=True)\nchoose = lambda s: s.legal[0]")
    flags = ["--clients=2", "--seconds=0.2", "--bot=loud.py", "--json", "-"]
    with this_computer(tmp_path) as computer:
        ran = computer.run("load", *flags, cwd=tmp_path)
    assert json.loads(ran.stdout)["exit_code"] == ran.returncode == 0
    assert "move latency" in ran.stderr
    assert not (tmp_path / "-").exists()


@pytest.mark.parametrize(("blocked", "code"), [(False, 0), (True, 1)])
def test_the_json_has_the_true_exit_code_if_the_page_s_folder_goes(
    tmp_path, monkeypatch, blocked, code
):
    def execute(test, plan):
        test._run = run_of(100)
        shutil.rmtree(tmp_path / "pages")
        if blocked:
            (tmp_path / "pages").touch()

    monkeypatch.setattr(run.OneRun, "execute", execute)
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["load", "--html=pages/a.html", "--json=a.json"])
    report = json.loads((tmp_path / "a.json").read_bytes())
    assert (result.exit_code, report["exit_code"], report["moves"]) == (code, code, 1000)
    assert (tmp_path / "pages" / "a.html").exists() != blocked
    assert any("pages/a.html" in finding for finding in report["findings"]) == blocked
