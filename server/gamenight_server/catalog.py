"""The games that come with the server."""

from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.strategy import by_level
from gamenight_server.core.world.game import Game
from gamenight_server.games.blackjack import Blackjack
from gamenight_server.games.blackjack import bots as blackjack
from gamenight_server.games.casino_blackjack import CasinoBlackjack
from gamenight_server.games.clues import Clues
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.connect4 import bots as connect4
from gamenight_server.games.game2048 import Game2048
from gamenight_server.games.game2048 import bots as game2048
from gamenight_server.games.hearts import Hearts
from gamenight_server.games.holdem import Holdem
from gamenight_server.games.liars_dice import LiarsDice
from gamenight_server.games.quips import Quips
from gamenight_server.games.quiz import Quiz
from gamenight_server.games.simple21 import Simple21
from gamenight_server.games.simple21 import bots as simple21
from gamenight_server.games.werewolf import Werewolf
from gamenight_server.packs import with_standard_pack

BUILT_IN: tuple[Game, ...] = (
    Game(Simple21(), by_level(simple21.easy, simple21.normal, simple21.hard)),
    Game(Blackjack(), by_level(blackjack.easy, blackjack.normal, blackjack.hard)),
    Game(Connect4(), by_level(connect4.easy, connect4.normal, connect4.hard, hard_is_slow=True)),
    Game(Game2048(), by_level(game2048.easy, game2048.normal, game2048.hard, hard_is_slow=True)),
    with_standard_pack(Game(Quiz())),
    with_standard_pack(Game(Quips())),
    with_standard_pack(Game(Clues(), strategies_for(Clues()))),
    Game(Werewolf(), strategies_for(Werewolf())),
    Game(Holdem(), strategies_for(Holdem())),
    Game(CasinoBlackjack(), strategies_for(CasinoBlackjack())),
    Game(Hearts(), strategies_for(Hearts())),
    Game(LiarsDice(), strategies_for(LiarsDice())),
)
