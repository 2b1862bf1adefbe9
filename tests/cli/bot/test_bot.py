import asyncio
import re
import sys
from pathlib import Path
from subprocess import PIPE

import pytest
from typer.testing import CliRunner

import gamenight_client
from gamenight.app import app
from gamenight_client import GamenightError, State
from gamenight_client.bots.autoplay import play_matches

ROOT = Path(__file__).parents[3]
STRATEGY = ROOT / "examples" / "strategy.py"
GUIDE = (ROOT / "docs" / "client-api.md").read_text("utf-8")
GUIDE_STRATEGY, GUIDE_PROGRAM = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def file(tmp_path):
    def file(source):
        (tmp_path / "mine.py").write_text(source)
        return tmp_path / "mine.py"

    return file


def bot(*arguments):
    result = CliRunner().invoke(app, ["bot", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def python(*arguments):
    return asyncio.create_subprocess_exec(sys.executable, *arguments, stdout=PIPE, stderr=PIPE)


async def output_of(process, exit_code=0):
    printed = b"".join(await process.communicate()).decode()
    assert process.returncode == exit_code, printed
    return printed


def test_the_example_plays_house_bots_and_its_tally_adds_up():
    printed = bot(STRATEGY, "--matches=20", "--seed=1")
    *lines, tally = printed.splitlines()
    outcomes = [re.match(r"Match \d+: (\w+) \(strategy \d+, Manny", line)[1] for line in lines]
    counts = re.match(r"20 matches: (\d+) wins? \(\d+%\), (\d+) draws?, (\d+) loss", tally).groups()
    assert [int(n) for n in counts] == [outcomes.count(each) for each in ("win", "draw", "loss")]
    assert len(outcomes) == 20
    assert bot(STRATEGY, "--matches=20", "--seed=1") == printed
    assert bot(STRATEGY, "--matches=20", "--seed=2") != printed


@pytest.mark.parametrize(
    "flags",
    [
        ["--game=blackjack", "--bots=2"],
        ["--game=connect4"],
        ["--game=2048", "--players=3", "--option=move_limit=10"],
        ["--game=spoof", f"--plugin={ROOT / 'examples' / 'spoof.py'}"],
    ],
)
def test_one_strategy_plays_any_game(file, flags):
    mine = file("def first(state): return state.legal[0]")
    assert "\n2 matches: " in bot(mine, "--matches=2", "--level=easy", *flags)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--room=K7MP"], "--room needs the address"),
        (["--bots=0"], "give --bots 1"),
        (["--game=chess"], "Choose from: simple21"),
    ],
)
def test_flags_that_cannot_work_are_refused_and_do_not_hang(flags, advice):
    with pytest.raises(GamenightError, match=advice):
        bot(STRATEGY, *flags)


async def test_two_bots_find_each_other_and_the_first_says_that_it_waits(server, file):
    command = ["-m", "gamenight", "bot", file(GUIDE_STRATEGY), server.address, "--matches=3"]
    first = await python(*command)
    assert b"for 1 more player" in await first.stdout.readline()
    for printed in await asyncio.gather(output_of(first), output_of(await python(*command))):
        assert "3 matches: " in printed
        assert "mine 2" in printed
    assert not server.hub.lobby.rooms


@pytest.mark.parametrize("limits", [[], ["--move-seconds=20"]])
def test_a_strategy_may_bet_an_amount_that_legal_does_not_list(file, limits):
    bet = {"move": "bet", "chips": 13}
    mine = file(f"def choose(s): return {bet} if s.view['phase'] == 'bet' else s.legal[1]")
    printed = bot(
        mine, "--game=casino-blackjack", "--option=hands=1", "--matches=1", "--seed=1", *limits
    )
    assert re.search(r"mine (987|1013|1019)\)", printed)


async def test_an_illegal_move_shows_the_view_and_frees_the_table(server, connect, file):
    ann = await connect("Ann")
    room = await ann.create("connect4", options={"first": "black"})
    await ann.ready()
    mine = file("def choose(state): return {'column': 7}")
    process = await python("-m", "gamenight", "bot", mine, server.address, "--room", room.room)
    printed = await output_of(process, exit_code=1)
    assert "The server refused {'column': 7}: " in printed
    assert "'turns_left': 42" in printed
    final = await anext(event async for event in ann if isinstance(event, State) and event.result)
    assert list(final.result.outcomes) == ["win", "loss"]


async def test_the_client_without_our_packages_plays_a_match(server):
    example = ROOT / "examples" / "raw_client.py"
    imports = set(re.findall(r"^(?:from|import) (\w+)", example.read_text(), re.MULTILINE))
    assert imports == {"sys", "msgpack", "websockets"}
    printed = await output_of(await python(example, f"ws://{server.address}"))
    assert re.search(r"Holding \[.*Result: (win|draw|loss)", printed, re.DOTALL)


async def test_the_program_in_the_guide_plays_a_match(server, file):
    assert re.search("win|draw", await output_of(await python(file(GUIDE_PROGRAM), server.address)))


def test_the_guide_names_the_whole_public_api():
    public = [*gamenight_client.__all__, *(n for n in dir(gamenight_client.Client) if n[0] != "_")]
    assert [name for name in public if not re.search(rf"`{name}\b", GUIDE)] == []


async def test_a_bot_that_joins_during_a_match_plays_the_next(server, connect):
    ann = await connect("Ann")
    room = await ann.create("simple21", bots=1)
    await ann.ready()
    flags = ["--room", room.room.lower(), "--matches=1"]
    process = await python("-m", "gamenight", "bot", STRATEGY, server.address, *flags)
    assert b"Waiting for the match in room" in await process.stdout.readline()
    await ann.resign()
    assert b"Waiting for Ann to get ready." in await process.stdout.readline()
    await ann.ready()
    await anext(event async for event in ann if ann.my_turn)
    await ann.resign()
    assert re.match(r"Match 1: \w+ \(Ann .*strategy.*\n1 match: ", await output_of(process))


async def test_a_bot_whose_tournament_is_cancelled_fails(server, connect):
    ann = await connect("Ann")
    id = (await ann.create_tournament("simple21", "round_robin")).tournament
    process = await python("-m", "gamenight", "bot", STRATEGY, server.address, f"--tournament={id}")
    assert b"Waiting for Ann to start" in await process.stdout.readline()
    await ann.cancel_tournament(id)
    await process.communicate()
    assert process.returncode == 1


async def test_a_bot_plays_a_tournament_out_and_says_how_it_went(server, connect):
    ann = await connect("Ann")
    id = (await ann.create_tournament("simple21", "round_robin", best_of=2)).tournament
    command = ["-m", "gamenight", "bot", STRATEGY, server.address, "--tournament", str(id)]
    process = await python(*command, "--name", "Hal")
    assert b"Waiting for Ann to start" in await process.stdout.readline()
    for _ in range(2):
        await ann.add_entrant(id)
    await ann.start_tournament(id)
    printed = await output_of(process)
    assert re.search(r"the tournament\. You are in place \d.*\n4 matches", printed)


@pytest.mark.parametrize("ending", ["kill", "terminate", "raise"])
async def test_an_entrant_plays_on_when_it_is_run_again(server, connect, file, ending):
    organiser = await connect("Ann")
    id = (await organiser.create_tournament("connect4", best_of=1)).tournament
    rival = await connect("Bob", bot=True)
    await rival.enter_tournament(id)
    fault = "1 / 0" if ending == "raise" else "__import__('time').sleep(1)"
    strategy = file(f"def choose(state):\n    print('Thinking', flush=True)\n    {fault}\n")
    command = ["-m", "gamenight", "bot", strategy, server.address, "--tournament", str(id)]

    async def play_the_rival():
        async for _ in play_matches(rival, lambda state: state.legal[0], print, tournament=id):
            pass

    first = await python(*command)
    assert b"Entered" in await first.stdout.readline()
    await organiser.start_tournament(id)
    playing = asyncio.create_task(play_the_rival())
    await first.stdout.readuntil(b"Thinking")
    if ending != "raise":
        getattr(first, ending)()
    await first.communicate()
    file("def choose(state):\n    return state.legal[-1]\n")
    said, _ = await (await python(*command)).communicate()
    await playing
    assert b"Playing on" in said
    assert b"Match 1" in said
