"""A game as a server offers it."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from gamenight_protocol.messages import GameInfo
from gamenight_protocol.scenes.scene import Scene
from gamenight_server.bots.strategy import RANDOM, Strategies
from gamenight_server.games.checked_scene import checked
from gamenight_server.games.choices import SharedChoices
from gamenight_server.games.rules import AnyRules


@dataclass(frozen=True)
class Game:
    rules: AnyRules
    strategies: Strategies = field(default_factory=lambda: RANDOM)
    choices: SharedChoices = field(default_factory=SharedChoices, init=False, compare=False)

    @property
    def name(self) -> str:
        return self.rules.spec.name

    @property
    def random_bots(self) -> bool:
        return self.strategies is RANDOM

    @cached_property
    def info(self) -> GameInfo:
        """Raises `BadScene` if the cover is not sound."""
        cover = self.rules.cover
        if cover is not None:
            checked(Scene([cover]), legal=())
        return replace(self.rules.spec.info, random_bots=self.random_bots, cover=cover)
