"""Turning what was typed into a scene's form into its move. The rules have the last word."""

import re
from collections.abc import Sequence
from typing import Any

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import Form, NumberInput, PickInput, TextInput
from gamenight_protocol.text import printable
from gamenight_protocol.wording import folded

_NUMBER = re.compile(r"-?\d{1,18}")


class BadInput(GamenightError):
    """A value does not suit its input. The text says what would."""


def label_of(asked: TextInput | NumberInput | PickInput) -> str:
    """With the values that it takes, as in "How many, 1 to 9"."""
    if not isinstance(asked, NumberInput):
        return asked.label
    presets = "".join(f", or {folded(label)}" for label in asked.presets)
    return f"{asked.label}, {asked.least} to {asked.most}{presets}"


def filled_in(form: Form, typed: Sequence[str]) -> Any:
    """The action, given a text for each input. Raises `BadInput`."""
    pairs = zip(form.inputs, typed, strict=True)
    return {**(form.action or {}), **{each.field: _value(each, text) for each, text in pairs}}


def split_line(form: Form, line: str) -> list[str]:
    """The texts of the first inputs. Numbers may follow on the same line, as in "ocean 3"."""
    later = form.inputs[1:]
    first, *rest = line.rsplit(maxsplit=len(later)) or [""]
    are_numbers = len(rest) == len(later) and all(
        isinstance(each, NumberInput) and _number(each, text) is not None
        for each, text in zip(later, rest, strict=True)
    )
    return [first.rstrip(","), *rest] if later and are_numbers else [line]


def _value(asked: TextInput | NumberInput | PickInput, typed: str) -> str | int | list[str]:
    if isinstance(asked, PickInput):
        return typed.split()
    if isinstance(asked, NumberInput):
        number = _number(asked, typed)
        if number is None or not asked.least <= number <= asked.most:
            raise BadInput(f"{asked.label}: type a number from {asked.least} to {asked.most}.")
        return number
    if not (text := printable(typed)):
        raise BadInput(f"{asked.label}: type something first.")
    if len(text) > asked.most_characters:
        limit = asked.most_characters
        raise BadInput(f"That has {len(text)} characters, and the limit is {limit}.")
    return text


def _number(asked: NumberInput, typed: str) -> int | None:
    text = folded(typed)
    presets = {folded(label): value for label, value in asked.presets.items()}
    return int(text) if _NUMBER.fullmatch(text) else presets.get(text)
