"""How each game is told in words, keyed and drawn in lines. Presenters hold no rules."""

from gamenight_client.games.blackjack import Blackjack
from gamenight_client.games.connect4 import Connect4
from gamenight_client.games.game2048 import Game2048
from gamenight_client.games.generic import Generic
from gamenight_client.games.presenter import IllegalMove, Move, NotAMove, Presenter
from gamenight_client.games.simple21 import Simple21

__all__ = ["IllegalMove", "Move", "NotAMove", "Presenter", "presenter_for"]

_PRESENTERS: dict[str, Presenter] = {
    "simple21": Simple21(),
    "blackjack": Blackjack(),
    "connect4": Connect4(),
    "2048": Game2048(),
}


def presenter_for(game: str) -> Presenter:
    """The game's own presenter, or the generic one for a game that this client does not know."""
    return _PRESENTERS.get(game) or Generic()
