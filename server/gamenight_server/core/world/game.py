"""A game as a server offers it."""

from dataclasses import dataclass, field

from gamenight_server.bots.strategy import RANDOM, Strategies
from gamenight_server.games.rules import AnyRules


@dataclass(frozen=True)
class Game:
    rules: AnyRules
    strategies: Strategies = field(default_factory=lambda: RANDOM)

    @property
    def name(self) -> str:
        return self.rules.spec.name
