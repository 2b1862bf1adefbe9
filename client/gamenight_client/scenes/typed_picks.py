"""Reading a move that takes several picks: cards such as `as js 8s`, or cells such as `e2e4`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from gamenight_client.scenes.moves import ENDS, Moves, Spot, span
from gamenight_client.scenes.refusals import GuessedMove, IllegalMove, UnfinishedMove
from gamenight_protocol.scenes.scene import Choice, Form
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed

T = TypeVar("T")
_CARD = re.compile(r"(\d{1,2}|[tjqka])[cdhs]")


def selected(form: Form, spots: Sequence[Spot]) -> Any:
    """The action that sends these pieces."""
    return {**(form.action or {}), form.inputs[0].field: [spot.piece.value for spot in spots]}


def spots_named(moves: Moves, text: str) -> list[Spot]:
    """The pieces of a selection. Empty if the text is not meant for it. Raises `IllegalMove`."""
    if not (moves.entry and moves.selection):
        return []
    offered = [spot for spot in moves.spots if spot.piece.value]
    by_name = {name: spot for spot in offered for name in spot.spellings}
    by_name |= {spot.name: spot for spot in offered}
    text = _without_verb(text, [moves.entry.label])
    first = text.partition(" ")[0]
    spots: list[Spot] = []
    while found := _first(text, by_name):
        spot, text = found[0], found[1].removeprefix("and ")
        if any(spot is each for each in spots):
            raise IllegalMove(f"You named {spot.label} twice.")
        spots.append(spot)
    if text and first not in by_name and not _CARD.fullmatch(first):
        return []  # It only begins as a name does, as "ask" does with the ace of spades.
    if text:
        names = " ".join(spot.name for spot in offered)
        raise IllegalMove(f"You cannot pick {excerpt(text.split()[0])}. Choose from {names}.")
    if len(spots) > moves.selection.count:
        raise IllegalMove(f"Pick {moves.selection.count}, not {len(spots)}.")
    return spots


def read_selection(moves: Moves, text: str) -> Any:
    """None if the text is not meant for one."""
    if not (moves.entry and moves.selection and (spots := spots_named(moves, text))):
        return None
    if missing := moves.selection.count - len(spots):
        raise UnfinishedMove(f"Picked: {listed(s.label for s in spots)}. Which {missing} more?")
    return selected(moves.entry, spots)


def route_by_word(moves: Moves, typed: str) -> Choice | None:
    """Capitals count only where they must: `Bxc3` is a bishop's move, but `bxc3` may be either."""
    meant = [choice for choice in moves.routes if folded(typed) in map(folded, choice.words)]
    if len(meant) > 1 and not typed.islower():
        meant = [choice for choice in meant if typed in choice.words]
    return meant[0] if len(meant) == 1 else None


def route_named(moves: Moves, text: str) -> tuple[list[str], str]:
    """The cells that the text begins with, and the rest of it. Raises `IllegalMove`."""
    by_name = {spot.name: name for name, spot in moves.cells.items()}
    text = _without_verb(text, [choice.label for choice in moves.routes])
    route: list[str] = []
    for end in ENDS:
        if not (found := _first(re.sub(rf"^({end} |[-x] ?)", "", text), by_name)):
            break
        if not moves.along([*route, found[0]]):
            offer = span(sorted(spot.label for spot in moves.next_cells(route)))
            way = f"from {route[0]} to {found[0]}" if route else f"from {found[0]}"
            raise IllegalMove(f"You cannot move {way}. Choose {offer}.")
        route, text = [*route, found[0]], found[1]
    return route, text


def read_route(moves: Moves, text: str) -> Any:
    """None if the text is not meant for one."""
    route, rest = route_named(moves, text)
    if not route:
        return None
    choices = moves.along(route)
    unnamed = [*ENDS[len(route) :], *(name for name in choices[0].fields if name not in ENDS)]
    for field in unnamed:
        values = list(dict.fromkeys(choice.fields[field] for choice in choices))
        word, _, rest = rest.removeprefix("=").partition(" ")
        if not word and len(choices) == 1:
            raise GuessedMove(" ".join(map(str, choices[0].fields.values())), choices[0].action)
        if not word:
            asked = f"From {route[0]} to where" if field in ENDS else f"Which {field}"
            raise UnfinishedMove(f"{asked}: {span(values)}?")
        begun = [value for value in values if folded(str(value)).startswith(word)]
        if field in ENDS or len(begun) != 1:
            raise IllegalMove(f"Choose {span(values)}, not {excerpt(word)}.")
        choices = [choice for choice in choices if choice.fields[field] == begun[0]]
    return None if rest else choices[0].action


def _without_verb(text: str, labels: Iterable[str]) -> str:
    """The label of a move, or the start of it, may come before the picks."""
    verbs = {each[: end + 1] for each in map(folded, labels) for end in range(len(each))}
    found = _first(text, {f"{verb} ": None for verb in verbs})
    return found[1] if found else text


def _first(text: str, by_name: Mapping[str, T]) -> tuple[T, str] | None:
    """What the longest name at the start of the text stands for, and the rest of the text."""
    # A name must not end within a number: 1 is no part of 12.
    names = (name for name in by_name if re.match(rf"{re.escape(name)}(?!(?<=\d)\d)", text))
    name = max(names, key=len, default="")
    return (by_name[name], text.removeprefix(name).strip()) if name else None
