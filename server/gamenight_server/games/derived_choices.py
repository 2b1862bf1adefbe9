"""Choices for moves of which nothing is known but their data."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from gamenight_protocol.codec import as_sent
from gamenight_protocol.scenes.scene import MAX_FIELDS, MAX_LABEL_CHARACTERS, Choice
from gamenight_protocol.text import shortened
from gamenight_protocol.wording import field_name, folded, in_words

MAX_BUTTONS = 6


def choices_for(actions: Sequence[Any]) -> list[Choice]:
    """Words become buttons, and numbers are picked field by field."""
    kinds: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    plain = as_sent(actions)
    for action in plain:
        kinds[_kind(action)].append(action)
    choices = [choice for kind in kinds.values() for choice in _choices_of_one_kind(kind)]
    spelled = {folded(" ".join(map(str, [c.label, *c.fields.values()]))) for c in choices}
    shapes = {(choice.label, *choice.fields) for choice in choices}
    if len(spelled) == len(choices) and len(shapes) == len({each.label for each in choices}):
        return choices
    # They would read alike, so only their places in the list can tell them apart.
    return [
        Choice(action, "Move", fields={"number": number}, note=_short(in_words(action)))
        for number, action in enumerate(plain, start=1)
    ]


def _kind(action: Any) -> tuple[Any, ...]:
    """Actions with the same fields, and the same verb if they start with one."""
    fields = _fields(action)
    verb = next(iter(fields.values()), None)
    return (*fields, verb if isinstance(verb, str) and len(fields) > 1 else None)


def _choices_of_one_kind(actions: Sequence[Any]) -> list[Choice]:
    first = _fields(actions[0])
    wordy = all(isinstance(value, str | bool) for value in first.values())
    if (wordy and len(actions) <= MAX_BUTTONS) or not 0 < len(first) <= MAX_FIELDS:
        return [Choice(action, _label(_fields(action))) for action in actions]
    verb = _kind(actions[0])[-1]
    names = [*first][1:] if verb is not None else [*first]
    label = _label({"": verb or (field_name(names[0]) if len(names) == 1 else "")})
    return [
        Choice(action, label, fields={_short(field_name(n)): _value(fields[n]) for n in names})
        for action, fields in zip(actions, map(_fields, actions), strict=True)
    ]


def _fields(action: Any) -> Mapping[str, Any]:
    """Without those that say nothing."""
    fields = action if isinstance(action, Mapping) else {"move": action}
    return {str(name): value for name, value in fields.items() if value is not None}


def _label(fields: Mapping[str, Any]) -> str:
    """A word stands for itself, and a truth for its field's name."""
    parts = [
        value if isinstance(value, str) else _phrase(field_name(name), value)
        for name, value in fields.items()
    ]
    label = field_name(" ".join(parts)) or ("move" if fields else "pass")
    return _short(label[0].upper() + label[1:])


def _phrase(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name} {in_words(value)}"


def _value(value: object) -> int | str:
    return value if type(value) is int else _short(in_words(value))


def _short(text: str) -> str:
    return shortened(text, MAX_LABEL_CHARACTERS)
