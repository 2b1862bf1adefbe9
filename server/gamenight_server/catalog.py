"""The games that come with the server."""

from gamenight_server.bots import blackjack, connect4, game2048, simple21
from gamenight_server.core.world.game import Game
from gamenight_server.games.blackjack import Blackjack
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.game2048 import Game2048
from gamenight_server.games.simple21 import Simple21

BUILT_IN: tuple[Game, ...] = (
    Game(Simple21(), simple21.STRATEGIES),
    Game(Blackjack(), blackjack.STRATEGIES),
    Game(Connect4(), connect4.STRATEGIES),
    Game(Game2048(), game2048.STRATEGIES),
)
