"""A record played through the rules: the state at each position, and whether the result follows."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Any, Final

from msgspec.structs import replace

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import MatchRecord, Result
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt
from gamenight_server.games import steps
from gamenight_server.games.replay import BrokenRecord, replay, verdict
from gamenight_server.games.rules import AnyRules
from gamenight_server.games.verdict import Verdict

QUIET_SECONDS: Final = 1
MAX_KEPT_STATES: Final = 50_000
"""A longer match keeps only every nth state, and the rest are worked out again."""

OTHER_RULES: Final = (
    "Either the game's file has been edited without a new `version`, or the record was altered. "
    "Use the file that the match was played with."
)


class States:
    """Position 0 is the deal, and position n follows move n. A slow replay prints its progress."""

    def __init__(
        self, rules: AnyRules, record: MatchRecord, clock: Callable[[], float] = monotonic
    ) -> None:
        self._rules, self._record = rules, record
        self.last = len(record.moves)
        self._stride = 1 + self.last // MAX_KEPT_STATES
        self._kept: list[Any] = []
        spoke_at = clock()
        try:
            for position, state in enumerate(replay(rules, record.setup, record.moves)):
                if (now := clock()) - spoke_at >= QUIET_SECONDS:
                    spoke_at = now
                    print(f"Checked {position:,} of {self.last:,} moves.", file=sys.stderr)
                if position % self._stride == 0:
                    self._kept.append(state)
        except GamenightError as error:
            lines = [str(error)]
            if record.result.aborted is not None:
                lines.append(f"The match was called off: {excerpt(record.result.aborted)}")
            if isinstance(error, BrokenRecord):
                lines.append(OTHER_RULES)
            raise GamenightError("\n".join(lines)) from error

    def view(self, position: int, viewer: Seat | None) -> Any:
        with _reporting_game_errors(position):
            return self._rules.view(self._at(position), viewer)

    def to_act(self, position: int) -> Sequence[Seat]:
        with _reporting_game_errors(position):
            return self._rules.to_act(self._at(position))

    def wrong_result(self) -> str | None:
        """Say how the record's result differs from that of the rules, if it does."""
        result = self._record.result
        if result.aborted is not None:  # Its moves may stop anywhere.
            return None
        withdrawn = [Withdrawal(m.seat, m.withdrew) for m in self._record.moves if m.withdrew]
        with _reporting_game_errors(self.last):
            if not steps.is_over(self._rules, state := self._at(self.last)):
                return "the moves stop before the match is over."
            judged = verdict(self._rules, self._record.setup, state, withdrawn)
        due, given = _standing(judged), _standing(result)
        if due != given:
            return f"the rules give the result {due}, but the record says {excerpt(str(given))}."
        return None

    def _at(self, position: int) -> Any:
        index, behind = divmod(position, self._stride)
        rules, state = self._rules, self._kept[index]
        for move in self._record.moves[position - behind : position]:
            action = rules.spec.read_action(move.action) if move.is_action else None
            state = steps.advance(rules, state, replace(move, action=action))
        return state


def _standing(result: Verdict | Result) -> list[list[object]]:
    """The outcomes and scores, and then the places and teams if there are any."""
    ranks = [list(getattr(result, name, ())) for name in ("places", "teams")]
    return [[*result.outcomes], [*result.scores], *(ranks if any(ranks) else ())]


@contextmanager
def _reporting_game_errors(position: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        step = f"move {position}" if position else "the deal"
        problem = excerpt(f"{type(error).__name__}: {error}")
        raise GamenightError(f"The game's own code failed after {step}: {problem}.") from error
