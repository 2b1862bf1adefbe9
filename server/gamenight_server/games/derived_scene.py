"""A scene for a game that has none, guessed from the names and shapes in its view."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from gamenight_protocol.codec import as_sent
from gamenight_protocol.scenes.scene import (
    MAX_ITEMS,
    MAX_LABEL_CHARACTERS,
    MAX_SENTENCE_CHARACTERS,
    SIDES,
    Cards,
    Choice,
    Dice,
    Die,
    Figure,
    Group,
    Leaf,
    Scene,
)
from gamenight_protocol.text import shortened
from gamenight_protocol.wording import field_name, in_words
from gamenight_server.games.cards import DECK, card_picture
from gamenight_server.games.checked_scene import checked
from gamenight_server.games.derived_boards import board_of
from gamenight_server.games.facts import Facts

LATEST_ENTRIES = 4
"""So many entries are shown of a list that only grows, such as a game's events."""

_OWN = re.compile(r"^(your|my|own)\b|^(hand|dice|cards|dealer|line)$")
_SEAT = re.compile(r"\b(seat|turn|player|winner|loser|bidder|caller|leader|challenger|mover)$")
_LOG = re.compile(r"events|history|\blog\b|^(bids|moves|plays|trick)$")
_SLIDE_KEYS = {"up": "w", "left": "a", "down": "s", "right": "d"}


def derived_scene(view: object, facts: Facts[Any]) -> Scene:
    """It has no news, so a client tells what has changed in its status."""
    plain, legal = as_sent(view), as_sent(facts.legal)
    fields = plain if isinstance(plain, Mapping) else {"view": plain}
    named = {field_name(key): value for key, value in list(fields.items())[: MAX_ITEMS - 1]}
    seats = len(facts.names)
    boards = [name for name, value in named.items() if board_of(name, value, (), seats)]
    table: list[Leaf | Group] = []
    aside, status = [], []
    for name, value in named.items():
        title = shortened(name.capitalize(), MAX_LABEL_CHARACTERS)
        # Of several boards, which one the moves are on cannot be known.
        if grid := board_of(name, value, legal if boards == [name] else (), seats):
            table.append(grid if boards == [name] else Group(title, [grid]))
            sides = zip(facts.names, SIDES, strict=False) if grid.drop else ()
            aside = [Figure(who, side, colour=side) for who, side in sides]
        elif value is not None and value != []:
            node, words = _node(name, title, value, facts)
            table.append(node)
            status.append(shortened(f"{title}: {words}", MAX_SENTENCE_CHARACTERS))
    slides = _slides(legal) if boards else []
    return checked(Scene(table, aside, status, choices=slides, rapid=bool(slides)), legal)


def _slides(legal: Sequence[Any]) -> list[Choice]:
    """If every move is a direction, offer all four, on the arrows and WASD."""
    ways = {
        in_words([*each.values()] if isinstance(each, Mapping) else each): each for each in legal
    }
    if not legal or len(ways) != len(legal) or not ways.keys() <= _SLIDE_KEYS.keys():
        return []
    return [
        Choice(
            ways.get(way),
            way.capitalize(),
            words=(way, key),
            keys=(way, key),
            refusal="" if way in ways else f"You cannot go {way}.",
        )
        for way, key in _SLIDE_KEYS.items()
    ]


def _is_by_seat(name: str, value: list[Any], seats: int) -> bool:
    """Whether the list has one entry for each seat. One whose entries name seats is a log."""
    fields = (field_name(key) for each in value if isinstance(each, Mapping) for key in each)
    if _OWN.search(name) or any(map(_SEAT.search, fields)):
        return False
    return len(value) == seats and 1 < seats <= MAX_ITEMS


def _node(name: str, title: str, value: Any, facts: Facts[Any]) -> tuple[Leaf | Group, str]:
    """What shows a field, and its value in words."""
    listed = isinstance(value, list)
    if listed and _LOG.search(name):
        value = value[-LATEST_ENTRIES:]
    elif listed and _is_by_seat(name, value, len(facts.names)):
        rows = [
            Figure(who, _words(name, each, facts))
            for who, each in zip(facts.names, value, strict=True)
        ]
        return Group(title, rows), ", ".join(f"{row.label} {row.value}" for row in rows)
    words = _words(name, value, facts)
    picture = _picture(name, value) if listed and len(value) <= MAX_ITEMS else None
    return Group(title, [picture]) if picture else Figure(title, words), words


def _picture(name: str, values: list[Any]) -> Cards | Dice | None:
    if "dice" in name and all(type(face) is int and 1 <= face <= 6 for face in values):
        return Dice([Die(face) for face in values])
    spelt = [each.replace("10", "T") for each in values if isinstance(each, str)]
    cards = [card_picture(card) for card in spelt if card in DECK]
    return Cards(cards) if len(cards) == len(values) else None


def _words(name: str, value: Any, facts: Facts[Any]) -> str:
    return shortened(in_words(_with_names(name, value, facts.names)), MAX_SENTENCE_CHARACTERS)


def _with_names(name: str, value: Any, names: Sequence[str]) -> Any:
    """Put a player's name in place of each number that seems to be a seat."""
    if isinstance(value, Mapping):
        return {key: _with_names(field_name(key), each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_names(name, each, names) for each in value]
    is_seat = type(value) is int and 0 <= value < len(names) and _SEAT.search(name)
    return names[value] if is_seat else value
