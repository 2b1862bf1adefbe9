"""What both ends know of a game: its name, its seats, and the types that it puts on the wire."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from gamenight_protocol.codec import encode, validate
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import bad_option
from gamenight_protocol.text import excerpt

OptionsT = TypeVar("OptionsT")
ActionT = TypeVar("ActionT")
ViewT = TypeVar("ViewT")


class BaseOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this with a default for every field; as it stands, it means "no options"."""


class BaseAction(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Subclass this for a game's moves."""


class BaseView(msgspec.Struct, frozen=True):
    """Subclass this for what one viewer may see. Nothing else of a match is ever sent."""


@dataclass(frozen=True, kw_only=True)
class Spec(Generic[OptionsT, ActionT, ViewT]):
    name: str
    title: str
    summary: str
    rules: str
    min_seats: int
    max_seats: int
    options: type[OptionsT]
    action: type[ActionT]
    view: type[ViewT]
    version: int = 1
    """Raise this when the same moves would give another match: old ones are then not replayed."""
    house_bots: int = 0
    """The usual company for someone who plays alone, if more than the seats demand."""
    bot_pause_seconds: float = 0.8
    one_view: bool = False
    """Every seat is shown the spectators' view, which is then worked out and encoded only once."""
    hides_nothing: bool = False
    """Every player may know the whole state, and no chance is to come, so bots may search it."""
    private_turns: bool = False
    """Nobody is told who else is to act, and a viewer gets a state only if theirs has changed."""
    stand_ins: bool = False
    """A seat that has withdrawn may still be to act, and a house bot then moves for it."""
    minutes: int = 0
    """How long a match usually takes. The lobby says so, and a match's points follow from it."""
    usual_options: Mapping[str, float] = field(default_factory=dict)
    """The options that set a match's length, and their values in a match of `minutes`."""
    ranks_scores_up_to: float | None = None
    """If results have no places, a higher score up to this is a better place among the losers."""
    needs_consent: bool = False
    keeps_best_scores: bool = False

    @cached_property
    def info(self) -> GameInfo:
        return GameInfo(
            name=self.name,
            title=self.title,
            summary=self.summary,
            min_seats=self.min_seats,
            max_seats=self.max_seats,
            rules=self.rules,
            options=_flat_schema(self.options),
            house_bots=max(self.house_bots, self.min_seats - 1),
            needs_consent=self.needs_consent,
            minutes=self.minutes,
            private_turns=self.private_turns,
        )

    @cached_property
    def _decode_action(self) -> Callable[[bytes], ActionT]:
        """Encoding an action again for this takes a third of the time of `validate`."""
        return msgspec.msgpack.Decoder(self.action).decode

    def read_options(self, given: dict[str, Any]) -> OptionsT:
        """Raises `Refused`, naming the allowed values."""
        for name, value in given.items():
            try:
                validate({name: value}, self.options)
            except msgspec.ValidationError:
                raise bad_option(self.info.options, name, value) from None
        try:
            return validate(given, self.options)
        except msgspec.ValidationError as error:
            problem = f"Those options do not go together: {excerpt(str(error))}."
            raise Refused(ErrorCode.BAD_OPTIONS, problem) from None

    def read_action(self, given: object) -> ActionT:
        """Raises `Refused` if the shape is wrong. Whether it is legal is for the rules to say."""
        try:
            return self._decode_action(encode(given))
        except (msgspec.DecodeError, ValueError, TypeError) as error:
            problem = (
                f"That is no {self.title} action: {excerpt(str(error))}. Send one from `legal`."
            )
            raise Refused(ErrorCode.BAD_MESSAGE, problem) from None

    def read_view(self, given: object) -> ViewT:
        """The `view` of a `state` message, with its types."""
        return validate(given, self.view)


def _flat_schema(options: type) -> dict[str, Any]:
    """The JSON Schema with each option written out in place, so that a client follows no $ref."""
    (root,), parts = msgspec.json.schema_components([options], ref_template="{name}")

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        merged = parts.get(node.get("$ref", ""), {}) | node
        return {key: inline(value) for key, value in merged.items() if key != "$ref"}

    return {
        "type": "object",
        "properties": inline(root)["properties"],
        "additionalProperties": False,
    }
