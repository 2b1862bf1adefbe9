"""House bots for Connect 4."""

from typing import Final, TypeAlias

from gamenight_protocol.games.connect4 import COLUMNS, Action, Options, View
from gamenight_server.games.connect4.search import Finding, Position, analyse
from gamenight_server.games.rules import BaseTurn

Turn: TypeAlias = BaseTurn[Options, Action, View]

NORMAL_COLUMNS: Final = COLUMNS - 2
NORMAL_DEPTH: Final = 2
NORMAL_POSITIONS: Final = 200
HARD_POSITIONS: Final = 200_000


def easy(turn: Turn) -> Action:
    """Takes a win, overlooks one block in three, and plans nothing."""
    position = Position.of(turn.view.columns, turn.seat)
    urgent = position.columns_completing(position.mine)
    if turn.luck.below(3, "alert"):
        urgent += position.columns_completing(position.theirs)
    return Action(urgent[0]) if urgent else turn.luck.choice(turn.legal)


def normal(turn: Turn) -> Action:
    """Sees a trap that is one move away, and no further. Two columns escape its notice."""
    position = Position.of(turn.view.columns, turn.seat)
    columns = [action.column for action in turn.luck.shuffled(turn.legal)][:NORMAL_COLUMNS]
    found = analyse(position, columns, max_positions=NORMAL_POSITIONS, max_depth=NORMAL_DEPTH)
    return Action(found.column)


def hard(turn: Turn) -> Action:
    return Action(think_hard(turn).column)


def think_hard(turn: Turn) -> Finding:
    position = Position.of(turn.view.columns, turn.seat)
    # Left or right first is down to luck, so that one winning line cannot be learnt by heart.
    columns = turn.luck.shuffled(range(COLUMNS))
    columns.sort(key=lambda column: abs(column - COLUMNS // 2))
    return analyse(position, columns, max_positions=HARD_POSITIONS)
