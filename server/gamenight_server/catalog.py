"""The games that come with the server."""

from gamenight_server.core.game import Game
from gamenight_server.games.simple21 import Simple21

BUILT_IN: tuple[Game, ...] = (Game(Simple21()),)
