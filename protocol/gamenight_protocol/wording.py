"""The small grammar that the clients' sentences and commands share."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in "Manny, Moe and Jack"."""
    *others, final = [str(item) for item in items] or ["nobody"]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in "1 seat" and "2 seats"."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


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
