"""Bringing a room's match back from the journal, or saying why it cannot go on."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.world.journal import StoredMove, StoredRoom
from gamenight_server.core.world.timers import TimerTarget
from gamenight_server.core.world.world import World
from gamenight_server.games.rules import plays_version

GAME_CHANGED: Final = "After a restart, the game's code no longer gave the match that was played."
MOVES_LOST: Final = "Some of its moves were lost to damage on the host's disk."
SECRETS_SHOWN: Final = (
    "The server has gone back to an earlier moment, and what was hidden may have been shown since."
)

log = logging.getLogger("gamenight")


def restore_turns(world: World, target: TimerTarget, room: StoredRoom) -> Turns | None:
    """The room's running match, or else its last. No clock runs until `restart_clocks`."""
    if room.lineup is None:
        return None
    fresh = partial(Turns, world, target, room.lineup, practice=room.settings.practice)
    turns, setup, log_of_moves = fresh(), room.lineup.setup, world.journal.log
    moves: list[StoredMove] | None = None
    try:
        moves = log_of_moves.moves(setup.match)
        _resume(turns, room, moves)
    except Exception as fault:
        if room.result:
            # Its record stands. Only its last view is lost to those who return.
            log_of_moves.forget_moves(setup.match)
            return None
        if not plays_version(turns.match.rules, setup.rules_version):
            raise  # it can come back with the version that it was played under
        trace = fault.__cause__ if isinstance(fault, GamenightError) else fault
        log.warning("Match %d cannot be played again. %s", setup.match, fault, exc_info=trace)
        turns = fresh()  # so that nobody is shown what it has now come to
        turns.match.recall(moves or ())
        turns.interruption = MOVES_LOST if moves is None else GAME_CHANGED
    return turns


def _resume(turns: Turns, room: StoredRoom, moves: Sequence[StoredMove]) -> None:
    match, turns.deal_digest = turns.match, room.deal_digest
    match.recall(moves)
    match.resume([room.deal_digest, *(move.digest for move in moves)], room.last_views)
    if room.result:
        match.end(room.result)
    elif match.result:
        raise GamenightError("It was under way, but the game now has it over.")
    elif room.in_doubt and not match.spec.hides_nothing:
        turns.interruption = SECRETS_SHOWN
