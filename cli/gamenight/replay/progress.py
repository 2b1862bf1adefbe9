"""Playing a record through, and saying how far that has got if it takes a while."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import Any, Final

from gamenight_protocol.records import MatchRecord
from gamenight_server.games.replay import replay
from gamenight_server.games.rules import AnyRules

QUIET_SECONDS: Final = 1


def states_of(
    rules: AnyRules, record: MatchRecord, clock: Callable[[], float] = monotonic
) -> list[Any]:
    states: list[Any] = []
    spoke_at = clock()
    for state in replay(rules, record.setup, record.moves):
        if (now := clock()) - spoke_at >= QUIET_SECONDS:
            spoke_at = now
            print(f"Checked {len(states):,} of {len(record.moves):,} moves.", file=sys.stderr)
        states.append(state)
    return states
