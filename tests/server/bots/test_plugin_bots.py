import asyncio
from dataclasses import replace

import pytest
from msgspec import structs

from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.pool import BotPool
from gamenight_server.bots.strategy import RANDOM
from gamenight_server.bots.worker import BotFailed
from gamenight_server.plugins import load_file, load_games
from tests.support.rules import REPOSITORY, example, example_with, legal, play, seed, start
from tests.support.situations import searchable, situation_of

APPLY = "        guesses = (*state.guesses[:seat]"


@pytest.fixture
def ask():
    pool = BotPool(1)

    def ask(strategy, situation):
        answer = asyncio.get_running_loop().create_future()
        pool.think(strategy, situation, answer.set_result)
        return answer

    yield ask
    pool.close()


def moves_of(rules, level, seats, count):
    strategy, state, moves = strategies_for(rules)[level], start(rules, seats), []
    while rules.to_act(state) and len(moves) < count:
        moves.append(strategy.choose(searchable(rules, state, len(moves), seats)))
        state = play(rules, state, moves[-1])
    return [structs.astuple(move) for move in moves]


def test_a_game_that_says_nothing_of_what_it_hides_gets_random_bots(tmp_path):
    (rules,) = load_file(example_with(tmp_path, "spoof", "def redeal", "def unused"))
    assert strategies_for(rules) is RANDOM


def test_the_same_luck_gives_the_same_moves_on_every_python():
    assert moves_of(example("tictactoe"), "normal", 2, 3) == [(6,), (4,), (5,)]
    assert moves_of(example("spoof"), "normal", 4, 3) == [(5,), (6,), (9,)]
    assert moves_of(example("searched_dice"), "normal", 3, 3) == [
        ("bid", 1, 2),
        ("bid", 1, 4),
        ("bid", 1, 6),
    ]


def test_each_level_misses_a_win_in_one_less_often_than_the_last():
    rules = example("tictactoe")
    board = play(rules, start(rules, 2), *map(rules.spec.action, (0, 3, 1, 4)))
    turns = [searchable(rules, board, luck) for luck in range(200)]
    easy, normal, hard = (
        sum(strategies_for(rules)[level].choose(turn).square != 2 for turn in turns)
        for level in LEVELS
    )
    assert easy > 3 * normal > hard == 0


def test_with_an_estimate_a_bot_at_a_full_table_calls_a_wild_bid_and_not_a_safe_one():
    rules = example("searched_dice")
    bot, state = strategies_for(rules)["hard"], start(rules, 6)
    for count, reply in ((1, "bid"), (12, "call")):
        after = play(rules, state, rules.spec.action("bid", count, 2))
        assert bot.choose(searchable(rules, after, seats=6)).move == reply


@pytest.mark.parametrize(("name", "hidden"), [("spoof", "coins"), ("searched_dice", "cups")])
def test_twin_matches_that_differ_only_in_what_is_hidden_get_the_same_moves(name, hidden):
    rules = example(name)
    bot, state, twins_that_differed = strategies_for(rules)["easy"], start(rules, 3), 0
    for move in range(8):
        if not rules.to_act(state):
            break
        twin = rules.redeal(state, rules.to_act(state)[0], seed(f"twin {move}"))
        twins_that_differed += getattr(twin, hidden) != getattr(state, hidden)
        one, other = (searchable(rules, each, move, seats=3) for each in (state, twin))
        assert one == other
        assert bot.choose(one) == bot.choose(other)
        state = play(rules, state, bot.choose(one))
    assert twins_that_differed >= 2


async def test_a_worker_runs_the_file_as_it_was_when_the_server_read_it(tmp_path, ask):
    noisy = 'import os\nos.write(1, b"loading")\nfrom typing'
    file = example_with(tmp_path, "searched_dice", "from typing", noisy)
    game = load_games([file])[-1]
    file.write_text("half an edit (")
    turn, bot = searchable(game.rules, start(game.rules, 2)), game.strategies["normal"]
    assert bot.slow
    assert await ask(bot, turn) == bot.choose(turn)


async def test_a_worker_finds_an_installed_game(tmp_path, monkeypatch, ask):
    (tmp_path / "noughts.py").write_text((REPOSITORY / "examples" / "tictactoe.py").read_text())
    metadata = tmp_path / "noughts-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: noughts\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[gamenight.games]\ntictactoe = noughts\n")
    monkeypatch.syspath_prepend(tmp_path)
    game = load_games([])[-1]
    turn, bot = searchable(game.rules, start(game.rules, 2)), game.strategies["normal"]
    assert await ask(bot, turn) == bot.choose(turn)


async def test_a_games_own_strategy_is_asked_in_place_of_the_search(tmp_path, ask):
    own = (
        "def choose_for_bot(self, turn):\n"
        "        return turn.legal[turn.view.your_coins + len(turn.level)]\n"
        "    def redeal"
    )
    (rules,) = load_file(example_with(tmp_path, "spoof", "def redeal", own))
    state = start(rules, 6)
    for level, bot in strategies_for(rules).items():
        assert not bot.searches
        assert (await ask(bot, situation_of(rules, state))).guess == state.coins[0] + len(level)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("raise SystemExit(7)", "SystemExit: 7"),
        ("while True: pass", "stuck"),
        ("sum(range(10**15))", "stuck"),
    ],
    ids=["exits", "loops", "loops where no other thread can run"],
)
async def test_a_fault_in_a_search_names_its_line_and_the_next_bot_is_served(
    tmp_path, ask, fault, words
):
    file = example_with(tmp_path, "spoof", APPLY, f"        {fault}\n{APPLY}")
    line = file.read_text().splitlines().index(f"        {fault}") + 1
    faulty, sound = load_file(file)[0], example("spoof")
    state = start(sound, 2)
    assert await ask(strategies_for(sound)["easy"], searchable(sound, state))  # warms the worker
    hasty = replace(strategies_for(faulty)["hard"], patience_seconds=0.5)
    failure = await ask(hasty, searchable(faulty, start(faulty, 2)))
    assert isinstance(failure, BotFailed)
    assert words in str(failure)
    assert f'{file.name}", line {line}' in str(failure)
    assert await ask(strategies_for(sound)["easy"], searchable(sound, state)) in legal(sound, state)


def test_a_search_reports_progress_so_that_a_slow_machine_is_not_taken_for_stuck():
    rules, reports = example("spoof"), []
    turn = replace(searchable(rules, start(rules, 2)), report_progress=lambda: reports.append(1))
    strategies_for(rules)["normal"].choose(turn)
    assert len(reports) > 100
