"""How the core asks for a house bot's move without waiting for it."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from gamenight_server.bots.strategy import Situation, Strategy

Answer: TypeAlias = Callable[[Any], None]
"""It takes the chosen action, or the exception that the strategy raised."""


class Thinker(Protocol):
    def think(
        self, strategy: Strategy, situation: Situation[Any, Any, Any], answer: Answer, match: int
    ) -> None:
        """Call `answer` once, on the event loop's thread, and never before this call returns."""

    def drop(self, match: int) -> None:
        """The match is over, so what was asked for it need not be answered."""
