"""A game's options as people type and read them, worked out from their JSON Schema."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import field_name, listed

Schema: TypeAlias = Mapping[str, Any]

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_KINDS = {"boolean": "true or false", "null": "none", "string": "any text"}
_NUMBERS = {"integer": "a whole number", "number": "a number"}


def spell(value: object) -> str:
    """An option's value as one would type it."""
    if isinstance(value, str):
        return value
    return "none" if value is None else json.dumps(value)


def allowed_values(option: Schema) -> str:
    """What one option takes, as in "a whole number from 3 to 8"."""
    if "anyOf" in option:
        return ", or ".join(allowed_values(branch) for branch in option["anyOf"])
    if "enum" in option:
        return listed(map(spell, option["enum"]), "or")
    kind = option.get("type", "")
    if kind not in _NUMBERS:
        return _KINDS.get(kind, f"a JSON {kind or 'value'}")
    low = f" from {option['minimum']}" if "minimum" in option else ""
    high = f" {'to' if low else 'up to'} {option['maximum']}" if "maximum" in option else ""
    return _NUMBERS[kind] + low + high


def bad_option(schema: Schema, name: str, value: object) -> Refused:
    """The refusal of an unknown option or a wrong value, which says what is allowed."""
    known = schema.get("properties", {})
    if name in known:
        # The label is the one that forms show: "Move limit" for `move_limit`.
        label = field_name(name).capitalize()
        given = spell(value) if isinstance(value, bool | None) else excerpt(repr(value))
        problem = f"{label} must be {allowed_values(known[name])}, not {given}."
    else:
        offer = "; ".join(f"{key} ({allowed_values(option)})" for key, option in known.items())
        advice = f"The options are: {offer}." if known else "This game has none."
        problem = f"There is no option {excerpt(repr(name))}. {advice}"
    return Refused(ErrorCode.BAD_OPTIONS, problem)


def parse_options(schema: Schema, pairs: Iterable[str]) -> dict[str, Any]:
    """Typed options from texts such as `size=5`. Whether a value is allowed, the server says."""
    options = {}
    for pair in pairs:
        typed_name, equals, text = (part.strip() for part in pair.partition("="))
        known = schema.get("properties", {})
        name = typed_name if typed_name in known else typed_name.lower().replace("-", "_")
        if name not in known:
            raise bad_option(schema, typed_name, text)
        if not equals:
            advice = f"Write {name}=VALUE, where VALUE is {allowed_values(known[name])}."
            raise Refused(ErrorCode.BAD_OPTIONS, advice)
        options[name] = _parse_value(known[name], text)
    return options


def variant_of(schema: Schema, options: Mapping[str, Any]) -> str:
    """The options that differ from their defaults, as in `size=5 spawn=hard`."""
    known = schema.get("properties", {})
    return " ".join(
        f"{name}={spell(value)}"
        for name, value in options.items()
        if value != known.get(name, {}).get("default")
    )


def _parse_value(option: Schema, text: str) -> Any:
    branches = option.get("anyOf", [option])
    kinds = {branch.get("type") for branch in branches}
    words = {spell(value).lower(): value for branch in branches for value in branch.get("enum", ())}
    words |= (_TRUTHS if "boolean" in kinds else {}) | ({"none": None} if "null" in kinds else {})
    if text.lower() in words:
        return words[text.lower()]
    if "string" in kinds:
        return text
    try:
        return json.loads(text, parse_int=_parse_integer)
    except ValueError:
        return text


def _parse_integer(digits: str) -> int:
    if len(digits) > 18:
        raise ValueError("too long for the wire")
    return int(digits)
