"""One state of a match, with its scene read. Every string is plain text, never markup."""

from functools import cached_property
from typing import Any

from msgspec import ValidationError, to_builtins

from gamenight_client.scenes.moves import Moves
from gamenight_protocol.codec import validate
from gamenight_protocol.messages import State
from gamenight_protocol.scenes.scene import News, Scene
from gamenight_protocol.screens import Banner
from gamenight_protocol.text import printable

_TOO_NEW = "The server is too new for this client to draw its game. Upgrade gamenight here."
_SENT_BACK = ("action", "command")


class Position:
    def __init__(self, state: State) -> None:
        self.state = state
        self.names = [printable(name) for name in state.players]
        """Empty for a spectator of a crowd."""
        self.scene = read_scene(state.scene)
        self.banner = validate(as_text(to_builtins(state.banner)), Banner)

    @cached_property
    def has_moves(self) -> bool:
        """A scene can offer moves that nobody waits for, such as changing a vote."""
        state = self.state
        is_playing = state.seat is not None and state.result is None
        return bool(state.legal) or (is_playing and bool(Moves(self.scene)))

    @property
    def latest_news(self) -> str:
        """The last thing of note that has happened, or else how the match stands."""
        told = self.news_since(None)
        # A scene with a banner of its own has said there how it stands.
        return told[-1] if told else "" if self.scene.banner else " ".join(self.scene.status)

    def news_since(self, before: "Position | None", *, minor: bool = True) -> list[str]:
        # At a shared keyboard the scene also changes by becoming the next player's.
        minor = minor and before is not None and before.state.seat == self.state.seat
        return news_since(self.scene, before.scene if before else Scene(), minor=minor)

    def corrections_since(self, before: "Position") -> list[str]:
        """News that now reads differently, as when an answer has been struck out."""
        told = {n.number: n.text for n in before.scene.news or () if isinstance(n, News)}
        news = (each for each in self.scene.news or () if isinstance(each, News))
        return [each.text for each in news if told.get(each.number, each.text) != each.text]


def read_scene(sent: Any) -> Scene:
    try:
        return validate(as_text(sent), Scene)
    except (ValidationError, RecursionError):
        return Scene(news=[News(0, _TOO_NEW)], hint=_TOO_NEW)


def news_since(scene: Scene, before: Scene, *, minor: bool) -> list[str]:
    """The sentences whose numbers were not yet in `before`. The result is not among them."""
    told = {each.number for each in before.news or () if isinstance(each, News)}
    fresh = (
        each for each in scene.news or () if isinstance(each, News) and each.number not in told
    )
    return [each.text for each in fresh if minor or not each.minor]


def as_text(value: Any) -> Any:
    """With every string made harmless to a terminal, except in what goes back to the server."""
    if isinstance(value, dict):
        return {as_text(k): v if k in _SENT_BACK else as_text(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [as_text(each) for each in value]
    return printable(value) if isinstance(value, str) else value
