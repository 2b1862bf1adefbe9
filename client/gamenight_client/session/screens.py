"""One connection's screens, put together from the changes that the server sends."""

from collections.abc import Iterator
from typing import Any, cast

from msgspec import Struct, ValidationError
from msgspec.structs import astuple

from gamenight_client.scenes.position import as_text
from gamenight_protocol.codec import BadMessage, validate
from gamenight_protocol.messages import Screens
from gamenight_protocol.screens import GameCard, LobbyScreen, MainScreen, Offer, Sheet


class OpenScreens:
    main: MainScreen
    """It arrives with the `welcome`."""

    def __init__(self) -> None:
        self.sheet: Sheet | None = None
        self._main: dict[str, Any] = {}
        self._sheet: dict[str, Any] = {}

    def update(self, changes: Screens) -> None:
        self._main = _merged(self._main, changes.main)
        self._sheet = {} if changes.sheet is None else _merged(self._sheet, changes.sheet)
        try:
            self.main = validate(self._main, cast(Any, MainScreen))
            self.sheet = validate(self._sheet, cast(Any, Sheet)) if self._sheet else None
        except ValidationError:
            raise BadMessage("The server is too new for this client. Upgrade it here.") from None


def _merged(fields: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {**({} if "kind" in changes else fields), **as_text(changes)}


def shelves(lobby: LobbyScreen) -> list[tuple[str, list[GameCard]]]:
    """The suggested games and then the rest, under headings. One shelf alone needs none."""
    first = [card for card in lobby.games if card.game in lobby.suggested]
    rest = [card for card in lobby.games if card.game not in lobby.suggested]
    if not (first and rest):
        return [("", first + rest)]
    return [(lobby.suggested_for, first), ("More games", rest)]


def offers_in(part: object) -> Iterator[Offer]:
    """All that a screen or a part of one offers, those of its rows included."""
    if isinstance(part, Offer):
        yield part
    elif isinstance(part, Struct | list | tuple):
        for each in astuple(part) if isinstance(part, Struct) else part:
            yield from offers_in(each)
