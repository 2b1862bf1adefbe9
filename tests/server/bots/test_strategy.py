import asyncio

import pytest

from gamenight_protocol.fairness import Seed
from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.pool import BotPool
from gamenight_server.bots.strategy import Strategy
from gamenight_server.catalog import BUILT_IN
from gamenight_server.games.rules import FIRST_GAMES
from tests.support.situations import situation_of

FIRST_FOUR = [game for game in BUILT_IN if game.name in FIRST_GAMES]


@pytest.mark.parametrize("game", FIRST_FOUR, ids=lambda game: game.name)
def test_every_game_has_three_different_bots(game):
    assert len({game.strategies[level] for level in LEVELS}) == 3


async def test_a_bot_makes_the_same_move_in_any_process():
    pool = BotPool(1)
    answers = asyncio.Queue()
    try:
        for game in FIRST_FOUR:
            state = game.rules.start(game.rules.spec.read_options({}), 2, Seed(b""), 0)
            turn = situation_of(game.rules, state)
            for strategy in game.strategies.values():
                pool.think(Strategy(strategy.choose, slow=True), turn, answers.put_nowait)
                assert strategy.choose(turn) == await answers.get()
    finally:
        pool.close()
