"""The k6 script, run by the real k6 against a real server."""

import asyncio
import json
import shutil
from pathlib import Path
from subprocess import PIPE, STDOUT

import pytest

SCRIPT = Path(__file__).parents[2] / "examples/k6/load.js"
THRESHOLD_CROSSED = 99

pytestmark = pytest.mark.skipif(not shutil.which("k6"), reason="needs k6 on PATH")


@pytest.fixture
def k6(tmp_path):
    async def k6(server, **asked):
        usual = {"ADDRESS": server.address, "TABLES": 2, "RATE": 200, "SECONDS": 0.5, "RAMP": 0}
        variables = usual | {"MAX_P99_MS": 5000} | asked
        summary = tmp_path / "summary.json"
        process = await asyncio.create_subprocess_exec(
            *["k6", "run", "--no-usage-report", "--address=", f"--summary-export={summary}"],
            *[f"--env=GAMENIGHT_{name}={value}" for name, value in variables.items()],
            SCRIPT,
            stdout=PIPE,
            stderr=STDOUT,
        )
        printed = (await process.communicate())[0].decode()
        metrics = json.loads(summary.read_text())["metrics"] if summary.exists() else None
        return process.returncode, metrics, printed

    return k6


@pytest.mark.parametrize("game", ["connect4", "blackjack"])
async def test_it_plays_at_the_rate_and_leaves_nothing_behind(start_server, connect, k6, game):
    server = await start_server(password="sesame")
    code, metrics, printed = await k6(server, GAME=game, PASSWORD="sesame")
    assert (code, metrics["moves"]["count"]) == (0, 100), printed
    assert 0 < metrics["move_latency"]["med"] <= metrics["move_latency"]["max"]
    assert server.hub.world.counters.moves >= 100
    assert server.hub.world.counters.matches > 2
    assert not server.hub.lobby.rooms
    ann = await connect("Ann", to=server, password="sesame")
    assert not await ann.matches()
    assert not (await ann.standings()).standings


async def test_a_latency_above_the_threshold_fails_the_run(server, k6):
    code, _, printed = await k6(server, MAX_P99_MS=0, SECONDS=0.1)
    assert code == THRESHOLD_CROSSED
    assert "'move_latency' have been crossed" in printed


async def test_a_table_that_is_turned_away_fails_the_run(start_server, k6):
    code, metrics, printed = await k6(await start_server(max_rooms=1))
    assert (code, metrics["failed_tables"]["count"]) == (THRESHOLD_CROSSED, 1), printed


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ({"GAME": "chess"}, "Choose from: simple21"),
        ({"RATE": "fast"}, "GAMENIGHT_RATE must be a number"),
        ({"PASSWORD": "barley"}, "Set GAMENIGHT_PASSWORD"),
        ({"ADDRESS": ""}, "Set GAMENIGHT_ADDRESS"),
    ],
)
async def test_a_mistake_is_named_once(start_server, k6, mistake, advice):
    server = await start_server(password="sesame")
    code, _, printed = await k6(server, **{"PASSWORD": "sesame"} | mistake)
    assert code != 0
    assert printed.count(advice) == 1
