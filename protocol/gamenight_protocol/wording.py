"""The small grammar that the games' and the clients' sentences and commands share."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import TypeVar

from gamenight_protocol.text import printable

T = TypeVar("T")


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in "Manny, Moe and Jack"."""
    *others, final = [*map(str, items)] or ["nobody"]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in "1 seat" and "2,000 seats"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def folded(typed: str) -> str:
    """Typed text without the case, spacing and full-width forms that make no difference."""
    return " ".join(unicodedata.normalize("NFKC", typed).casefold().split())


def meanings(typed: str, choices: Mapping[T, Sequence[str]]) -> list[T]:
    """The choices that have this word, or failing that, a word that begins with it."""
    word = folded(typed).rstrip(".!")
    exact = [choice for choice, words in choices.items() if word in words]
    if exact or not word or word.isdecimal():
        return exact
    return [c for c, words in choices.items() if any(each.startswith(word) for each in words)]


def field_name(name: object) -> str:
    return printable(str(name).replace("_", " "))


def in_words(value: object, *, nested: bool = False) -> str:
    """A value off the wire, on one line and without a program's punctuation."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{field_name(k)} {in_words(v, nested=True)}" for k, v in value.items())
        return f"({pairs})" if nested else pairs
    if isinstance(value, list | tuple):
        items = ", ".join(in_words(item, nested=True) for item in value)
        return f"[{items}]" if nested else items or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else printable(str(value))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the names in it as they are."""
    return text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    """The parts that are not empty, one after another."""
    return " ".join(filter(None, parts))


def date_in_words(seconds: int) -> str:
    """As in "Fri 3 Jul 2026", in this computer's time zone. Earlier releases stored some as 0."""
    if not seconds:
        return "Undated"
    day = datetime.fromtimestamp(seconds)
    return f"{day:%a} {day.day} {day:%b %Y}"
