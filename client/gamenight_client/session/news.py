"""What the model finds worth telling. Each item stands alone, as the model may have moved on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from gamenight_client.connection.events import Reconnected, Reconnecting
from gamenight_client.scenes.position import Position
from gamenight_protocol.messages import Error, Notice, State
from gamenight_protocol.screens import MainScreen, Sheet


@dataclass(frozen=True)
class ScreenChanged:
    """It comes ahead of the states and the notices that go with it."""

    main: MainScreen
    sheet: Sheet | None
    chat: Sequence[Notice] | None
    """Set on arriving in a room or the lobby, and after a reconnection: what was said there."""


@dataclass(frozen=True)
class MatchChanged:
    position: Position
    before: Position | None
    """None at the first sight of a match."""

    @property
    def state(self) -> State:
        return self.position.state


News: TypeAlias = ScreenChanged | MatchChanged | Notice | Error | Reconnecting | Reconnected
