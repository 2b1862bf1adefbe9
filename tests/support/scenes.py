"""Positions as a client gets them, from the real rules and the server's own `Match`."""

from gamenight_client.scenes.position import Position
from gamenight_protocol.codec import decode_message
from gamenight_protocol.records import Move, Setup
from gamenight_server.core.match.commentary import Commentary, TurnTimer
from gamenight_server.core.match.match import Match
from gamenight_server.packs import standard_items
from gamenight_server.plugins import load_games
from tests.support.rules import REPOSITORY

EXAMPLES = [REPOSITORY / "examples" / f"{name}.py" for name in ("tictactoe", "liars_dice", "spoof")]
RULES = {game.name: game.rules for game in load_games(EXAMPLES)}
NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal"]


UNTIMED = TurnTimer(None, 0, 0, ())


class Table:
    """With `state`, the match starts from that instead of its deal."""

    def __init__(self, game, seats=2, *, seed=0, state=None, names=NAMES, **options):
        rules = RULES.get(game, game) if isinstance(game, str) else game
        if state is not None:
            rules = type("Rigged", (type(rules),), {"start": lambda *_: state})()
        secret, entropies = bytes([seed]) * 32, [bytes(32)] * seats
        items = standard_items(rules)[: rules.items_needed(rules.spec.read_options(options), seats)]
        setup = Setup(
            1, "", rules.spec.name, 1, options, names[:seats], 0, secret, entropies, items
        )
        self.match = Match(rules, setup)
        self.match.deal()
        self.commentary = Commentary(self.match)

    def play(self, *actions):
        for action in actions:
            self.match.play(Move(self.match.to_act[0], self.match.spec.read_action(action)))
        return self

    def seen_by(self, seat):
        return Position(decode_message(self.commentary.state(seat, UNTIMED, view=True)))

    @property
    def now(self):
        """As the seat that is to move sees it, or at the end, the first."""
        return self.seen_by(next(iter(self.match.to_act), 0))


def connect4(columns):
    return Table("connect4").play(*({"column": int(column) - 1} for column in columns))
