"""A form's fields: what each shows, and reading what was picked or typed in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.options import Schema, allowed_values, parse_options, spell
from gamenight_protocol.screens import Field, Option
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import capitalised, folded, listed, meanings, sentences

T = TypeVar("T")

MOST_OPTIONS_LISTED = 20
YES_OR_NO = {"yes": "Yes", "no": "No"}
_WHOLE = re.compile(r"\d{1,9}")
_FRACTION = re.compile(r"\d{1,9}\.\d{1,9}")
_WORDS = {"true": "Yes", "false": "No"}


class Fields:
    """Each method adds a field, and returns its value: the one given, or else the usual one."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.shown: list[Field] = []
        self._unread = {name: text.strip() for name, text in given.items()}
        self._reserved: Iterable[str] = ()

    def game(self, games: Mapping[str, GameInfo], usual: str) -> str:
        name = self._unread.pop("game", "") or usual
        options = [Option(game.name, game.title) for game in games.values()]
        self.shown.append(Field("game", "Game", name, options, reshapes=True))
        return name

    def guest(self, names: Sequence[str], help: str) -> str:
        """Empty until one is picked. A name that is not listed is for the order to look up."""
        name = self._unread.pop("name", "")
        shown = names if not name or name in names else [name, *names]
        options = [Option("", "Pick a name"), *(Option(each, each) for each in shown)]
        self.shown.append(Field("name", "Who", name, options, help, reshapes=True))
        return name

    def reserve(self, names: Iterable[str]) -> None:
        """These are the game's own options. Another field that has such a name gets a prefix."""
        self._reserved = names

    def pick(
        self,
        name: str,
        label: str,
        usual: T,
        options: Mapping[T, str],
        help: str = "",
        *,
        hidden: bool = False,
        reshapes: bool = False,
    ) -> T:
        name, typed = self._take(name)
        words = {value: (folded(str(value)), folded(text)) for value, text in options.items()}
        if len(found := meanings(typed, words) if typed else [usual]) != 1:
            allowed = listed(options, "or")
            raise _refusal(f"The setting {name} must be {allowed}, not {excerpt(typed)!r}.")
        if not hidden:
            shown = [Option(str(value), text) for value, text in options.items()]
            self.shown.append(Field(name, label, str(found[0]), shown, help, reshapes=reshapes))
        return found[0]

    def number(
        self,
        name: str,
        label: str,
        usual: float | None,
        suggestions: Iterable[float],
        help: str,
        *,
        unset: str = "",
        unit: str = "",
    ) -> Any:
        """Any number may be typed. With a word for `unset`, the value may also be None."""
        name, typed = self._take(name)
        value = usual
        if unset and folded(typed) == unset:
            value = None
        elif _WHOLE.fullmatch(folded(typed)):
            value = int(folded(typed))
        elif unit and _FRACTION.fullmatch(folded(typed)):
            value = float(folded(typed))
        elif typed:
            raise _refusal(f"The setting {name} takes a whole number, not {excerpt(typed)!r}.")
        numbers = sorted({*suggestions} if value is None else {*suggestions, value})
        options = [Option(unset, capitalised(unset))] if unset else []
        options += [Option(f"{each:g}", f"{each:g} {unit}".strip()) for each in numbers]
        if len(options) > 1:
            shown = unset if value is None else f"{value:g}"
            self.shown.append(Field(name, label, shown, options, help, numeric=True))
        return value

    def options(self, schema: Schema, usual: Mapping[str, Any]) -> dict[str, Any]:
        """The game's own options: the `usual` ones, and those that were given."""
        properties = schema.get("properties", {})
        typed = {name: self._unread.pop(name) for name in properties if name in self._unread}
        given = parse_options(schema, (f"{n}={text}" for n, text in typed.items() if text))
        values = {**usual, **given}
        for name, option in properties.items():
            self.shown.append(_option_field(name, option, values.get(name, option.get("default"))))
        return values

    def check_all_read(self) -> None:
        for name in self._unread:
            known = listed(field.name for field in self.shown if field.name != "game")
            raise _refusal(f"There is no setting {excerpt(name)!r} here. There are: {known}.")

    def _take(self, name: str) -> tuple[str, str]:
        name = f"room_{name}" if name in self._reserved else name
        return name, self._unread.pop(name, "")


def _option_field(name: str, option: Schema, value: object) -> Field:
    values = [spell(each) for each in _all_values(option) or ()]
    advice = "" if values else f"Type {allowed_values(option)}."
    return Field(
        name,
        capitalised(name.replace("_", " ")),
        spell(value),
        [Option(each, _WORDS.get(each, capitalised(each))) for each in values],
        sentences(option.get("description", ""), advice),
        numeric=any(each.get("type") == "integer" for each in option.get("anyOf", [option])),
    )


def _all_values(option: Schema) -> list[Any] | None:
    """None unless they make a short list."""
    if "anyOf" in option:
        branches = [_all_values(branch) for branch in option["anyOf"]]
        return None if None in branches else [value for each in branches for value in each or ()]
    if option.get("type") == "integer" and {"minimum", "maximum"} <= option.keys():
        span = range(option["minimum"], option["maximum"] + 1)
        return list(span) if len(span[: MOST_OPTIONS_LISTED + 1]) <= MOST_OPTIONS_LISTED else None
    usual: dict[str, list[Any]] = {"boolean": [False, True], "null": [None]}
    return option.get("enum") or usual.get(option.get("type", ""))


def _refusal(problem: str) -> Refused:
    return Refused(ErrorCode.BAD_OPTIONS, problem)
