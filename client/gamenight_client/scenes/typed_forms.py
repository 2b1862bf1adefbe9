"""Turning what was typed into a scene's form into its move. The rules have the last word."""

import re
from collections.abc import Sequence
from typing import Any

from gamenight_client.scenes.refusals import UnfinishedMove
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import Form, NumberInput, PickInput, TextInput
from gamenight_protocol.text import printable
from gamenight_protocol.wording import folded, listed

_NUMBER = re.compile(r"-?(\d{1,18}|\d{1,3}(,\d{3}){1,5})")
_BETTING_WORDS = ("bet", "raise", "to")
"""Players use these for one another, whichever of them the form has for its label."""


class BadInput(GamenightError):
    """A value does not suit its input. The text says what would."""


def label_of(asked: TextInput | NumberInput | PickInput) -> str:
    """With the values that it takes, as in "How many, 1 to 9"."""
    if not isinstance(asked, NumberInput):
        return asked.label
    values = [f"{asked.least} to {asked.most}", *map(folded, asked.presets)]
    return f"{asked.label}, {listed(values, 'or')}"


def read_amount(form: Form, asked: NumberInput, line: str) -> Any:
    """The action for "250", "raise to 250" or "bet pot". None if the line is not meant for it."""
    verbs = {*folded(f"{form.label} {asked.label}").split(), *_BETTING_WORDS}
    words = folded(line).rstrip(".!").split()
    for skipped, word in enumerate(words):
        rest = " ".join(words[skipped:])
        if _number(asked, rest) is not None:
            return filled_in(form, [rest])
        is_short_label = words[-1].isdecimal() and folded(form.label).startswith(word)
        if word not in verbs and not is_short_label:
            return filled_in(form, [rest]) if skipped or word[0].isdecimal() else None
    if words:
        raise UnfinishedMove(f"{label_of(asked)}?")
    return None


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


def _value(asked: TextInput | NumberInput | PickInput, typed: str) -> str | int:
    if isinstance(asked, NumberInput):
        number = _number(asked, typed)
        if number is None or not asked.least <= number <= asked.most:
            raise BadInput(f"{asked.label}: type a number from {asked.least} to {asked.most}.")
        return number
    if not (text := printable(typed)):
        raise BadInput(f"{asked.label}: type something first.")
    if isinstance(asked, TextInput) and len(text) > asked.most_characters:
        limit = asked.most_characters
        raise BadInput(f"That has {len(text)} characters, and the limit is {limit}.")
    return text


def _number(asked: NumberInput, typed: str) -> int | None:
    text = folded(typed)
    if _NUMBER.fullmatch(text):
        return int(text.replace(",", ""))
    presets = {_squeezed(label): value for label, value in asked.presets.items()}
    return presets.get(_squeezed(text))


def _squeezed(words: str) -> str:
    """So that "all in", "all-in" and "allin" are one, as are "½ pot" and "1/2 pot"."""
    return re.sub(r"[ -]", "", folded(words)).replace("\N{FRACTION SLASH}", "/")
