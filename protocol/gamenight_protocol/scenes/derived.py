"""A scene for a game that has none, guessed from the names and shapes in its view."""

import re
from collections.abc import Mapping, Sequence
from math import isqrt
from typing import Any

from gamenight_protocol.codec import as_sent
from gamenight_protocol.scenes.checked import checked
from gamenight_protocol.scenes.facts import Facts
from gamenight_protocol.scenes.scene import (
    MAX_GRID_SIDE,
    MAX_ITEMS,
    MAX_LABEL_CHARACTERS,
    MAX_MARK_CHARACTERS,
    MAX_SENTENCE_CHARACTERS,
    Card,
    Cards,
    Cell,
    Dice,
    Die,
    Figure,
    Grid,
    Group,
    Leaf,
    Scene,
    Suit,
)
from gamenight_protocol.text import shortened
from gamenight_protocol.wording import field_name, in_words

LATEST_ENTRIES = 4
"""Of a list that only grows, such as a game's events."""

_BOARD = re.compile(r"board|grid|cells|squares")
_OWN = re.compile(r"^(your|my|own)\b|^(hand|dice|cards|dealer|line)$")
_SEAT = re.compile(r"\b(seat|turn|player|winner|loser|bidder|caller|leader|challenger|mover)$")
_LOG = re.compile(r"events|history|log")
_CARD = re.compile(r"([2-9TJQKA]|10)([SHDC])")
_SUITS: Mapping[str, Suit] = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_BLANKS = ("", ".", "-", "_", "none")


def derived_scene(view: object, facts: Facts[Any]) -> Scene:
    """It has no news, so a client tells what has changed in its status."""
    plain, legal = as_sent(view), as_sent(facts.legal)
    fields = plain if isinstance(plain, Mapping) else {} if plain is None else {"view": plain}
    table: list[Leaf | Group] = []
    status = []
    for key, value in list(fields.items())[:MAX_ITEMS]:
        name = field_name(key)
        if value is None or value == []:
            continue
        title = shortened(name.capitalize(), MAX_LABEL_CHARACTERS)
        if rows := _as_rows(name, value):
            # Of several boards, which one the moves are on cannot be known.
            alone = sum(bool(_as_rows(field_name(k), v)) for k, v in fields.items()) == 1
            grid = _grid(rows, legal if alone else ())
            table.append(grid if alone else Group(title, [grid]))
            continue
        node, words = _node(name, title, value, facts)
        table.append(node)
        status.append(shortened(f"{title}: {words}", MAX_SENTENCE_CHARACTERS))
    return checked(Scene(table, status=status), legal)


def _node(name: str, title: str, value: Any, facts: Facts[Any]) -> tuple[Leaf | Group, str]:
    """What shows a field, and its value in words."""
    listed = isinstance(value, list)
    if listed and _LOG.search(name):
        value = value[-LATEST_ENTRIES:]
    elif listed and 1 < len(value) == len(facts.names) <= MAX_ITEMS and not _OWN.search(name):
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
    found = [card for each in values if isinstance(each, str) and (card := _CARD.fullmatch(each))]
    cards = [Card(card[1].replace("T", "10"), _SUITS[card[2]]) for card in found]
    return Cards(cards) if len(cards) == len(values) else None


def _words(name: str, value: Any, facts: Facts[Any]) -> str:
    return shortened(in_words(_with_names(name, value, facts.names)), MAX_SENTENCE_CHARACTERS)


def _with_names(name: str, value: Any, names: Sequence[str]) -> Any:
    """With a player's name for each number that seems to be a seat."""
    if isinstance(value, Mapping):
        return {key: _with_names(field_name(key), each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_names(name, each, names) for each in value]
    is_seat = type(value) is int and 0 <= value < len(names) and _SEAT.search(name)
    return names[value] if is_seat else value


def _as_rows(name: str, value: Any) -> list[list[str]] | None:
    """A board's marks, from a list of rows, of strings, or of a square number of cells."""
    if not (_BOARD.search(name) and isinstance(value, list | str) and len(value) > 1):
        return None
    if all(isinstance(row, list | str) and len(row) == len(value[0]) > 1 for row in value):
        rows = value
    elif (side := isqrt(len(value))) ** 2 == len(value):
        rows = [value[start : start + side] for start in range(0, len(value), side)]
    else:
        return None
    marks = [[in_words(cell) for cell in row] for row in rows]
    fits = all(len(mark) <= MAX_MARK_CHARACTERS for row in marks for mark in row)
    return marks if fits and max(len(marks), len(marks[0])) <= MAX_GRID_SIDE else None


def _grid(rows: list[list[str]], legal: Sequence[Any]) -> Grid:
    """The moves go on the board only if each names a cell of its own that is blank."""
    marks = {
        (row, column): "" if mark in _BLANKS else mark
        for row, line in enumerate(rows)
        for column, mark in enumerate(line)
    }
    moves = {_place(action, len(rows[0])): action for action in legal}
    if len(moves) < len(legal) or any(place is None or marks.get(place, "?") for place in moves):
        moves = {}
    return Grid(
        [
            [
                Cell(marks[row, column], action=moves.get((row, column)))
                for column in range(len(line))
            ]
            for row, line in enumerate(rows)
        ]
    )


def _place(action: Any, width: int) -> tuple[int, int] | None:
    match action:
        case {"row": int(row), "column": int(column)} | {"row": int(row), "col": int(column)}:
            return row, column
        case {"cell": int(at)} | {"square": int(at)} | {"index": int(at)} | {"position": int(at)}:
            return divmod(at, width)
    return None
