"""A game as a server offers it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from gamenight_protocol.messages import GameInfo
from gamenight_protocol.scenes.scene import Scene
from gamenight_server.bots.strategy import RANDOM, Strategies
from gamenight_server.games.checked_scene import checked
from gamenight_server.games.choices import SharedChoices
from gamenight_server.games.packs import Item
from gamenight_server.games.rules import AnyRules, defines


@dataclass(frozen=True)
class Game:
    rules: AnyRules
    strategies: Strategies = field(default_factory=lambda: RANDOM)
    packs: Mapping[str, Sequence[Item]] = field(default_factory=dict)
    """By name, those that suit the game."""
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
        info = replace(self.rules.spec.info, random_bots=self.random_bots, cover=cover)
        info = replace(info, deadlines=defines(self.rules, "deadline"))
        if not self.packs:
            return info
        properties = info.options["properties"]
        properties = properties | {"pack": properties["pack"] | {"enum": list(self.packs)}}
        return replace(info, options=info.options | {"properties": properties})
