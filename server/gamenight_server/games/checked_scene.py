"""Holding a scene to its promises, and filling in what its game left to be worked out."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from string import ascii_lowercase, digits
from typing import Any, TypeAlias, get_args

import msgspec
from msgspec.structs import replace

from gamenight_protocol.scenes.scene import (
    DIRECTIONS,
    MAX_GRID_SIDE,
    MAX_NEWS,
    RESERVED_KEYS,
    Cell,
    Choice,
    Colour,
    Grid,
    News,
    PickInput,
    Piece,
    Scene,
    cell_names,
    leaves,
    pieces,
    selectable,
)
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded
from gamenight_server.games.derived_choices import choices_for

_KEYS = frozenset([*ascii_lowercase, *digits, *DIRECTIONS]).difference(RESERVED_KEYS)
_HINTS = {
    r"enum value .*colour`": f" A colour is one of: {', '.join(get_args(Colour))}.",
    r"got `str` - at `\$\.(table|aside)": " Words go in a `Text`, and a mark in a `Cell`.",
}
_encode = msgspec.msgpack.Encoder(order="sorted").encode
_decode = msgspec.msgpack.Decoder(Scene).decode
_decode_choices = msgspec.msgpack.Decoder(list[Choice]).decode

IsOpen: TypeAlias = Callable[[Any], bool]
"""Whether the rules would accept this as an open move."""


class BadScene(Exception):
    """The text says what is wrong, for the game's author."""


def checked(scene: object, legal: Sequence[Any], is_open: IsOpen = lambda _: False) -> Scene:
    """The scene as it is sent, with its actions as plain data. Raises `BadScene`."""
    try:
        scene = _decode(msgspec.msgpack.encode(scene))
    except (msgspec.MsgspecError, TypeError, ValueError, OverflowError, RecursionError) as error:
        advice = "".join(hint for sign, hint in _HINTS.items() if re.search(sign, str(error)))
        raise BadScene(f"It is malformed: {excerpt(str(error))}.{advice}") from None
    picks = _picks_in(scene)
    _check_selection(scene)
    choices = _reaching_all(scene, picks, legal, is_open)
    scene = replace(scene, choices=choices, news=scene.news and _numbered(scene.news))
    return completed(scene, tuple([piece.key for piece in picks if piece.key]))


def completed(scene: Scene, picking_keys: tuple[str, ...] = ()) -> Scene:
    """With a number for each piece of news, and words and a key for each choice.

    The news must be all bare sentences, or all numbered.
    """
    if scene.choices or picking_keys:
        encoded = msgspec.msgpack.encode(scene.choices)
        choices = _with_words_and_keys(encoded, picking_keys, scene.form is not None)
        scene = replace(scene, choices=choices)
    if (news := scene.news) and (len(news) > MAX_NEWS or type(news[0]) is str):
        scene = replace(scene, news=_numbered(news))
    return scene


def _picks_in(scene: Scene) -> list[Piece]:
    """The pieces that make a move."""
    picks: list[Piece] = []
    grids_with_moves = 0
    for node in leaves(scene):
        if type(node) is Grid:
            own = _picks_on(node)
            grids_with_moves += bool(own)
            picks += own
        else:
            picks += [piece for piece in pieces(node) if piece.action is not None]
    if grids_with_moves > 1:
        raise BadScene("Moves may lie on one grid only. Offer these as choices, with `fields`.")
    return picks


def _picks_on(grid: Grid) -> Collection[Cell]:
    widths = set(map(len, grid.rows))
    if len(widths) > 1 or not 1 <= (width := widths.pop()) <= MAX_GRID_SIDE:
        raise BadScene(f"A grid's rows must all have the same 1 to {MAX_GRID_SIDE} cells.")
    if grid.column_labels or grid.row_labels:
        _check_labels(grid, width)
    cells = enumerate(chain.from_iterable(grid.rows))
    picks = {place: cell for place, cell in cells if cell.action is not None}
    if grid.drop and len({place % width for place in picks}) < len(picks):
        raise BadScene("With `drop`, only one cell in each column may have an action.")
    return picks.values()


def _check_labels(grid: Grid, width: int) -> None:
    height = len(grid.rows)
    if len(grid.column_labels) not in (0, width) or len(grid.row_labels) not in (0, height):
        raise BadScene(f"A grid needs a label for each of its {width} columns and {height} rows.")
    if grid.drop:
        raise BadScene("With `drop`, columns are picked by their numbers, and take no labels.")
    if len(set(map(folded, cell_names(grid)))) < width * height:
        raise BadScene("The labels of a grid give two of its cells the same name.")


def _check_selection(scene: Scene) -> None:
    inputs = scene.form.inputs if scene.form else ()
    for asked in (each for each in inputs if isinstance(each, PickInput)):
        offered = selectable(scene)
        if len(inputs) > 1:
            raise BadScene("A `PickInput` must be the only input of its form.")
        if len(offered) < asked.count:
            raise BadScene(f"It asks for {asked.count} pieces, and {len(offered)} have a `value`.")
        if any(piece.action is not None for piece in offered):
            raise BadScene("A piece has a `value` and an `action`, so a tap could mean either.")


def _numbered(news: Sequence[News | str]) -> list[News]:
    first = max(0, len(news) - MAX_NEWS)
    return [
        News(place, each) if isinstance(each, str) else each
        for place, each in enumerate(news[first:], start=first + 1)
    ]


def _reaching_all(
    scene: Scene, picks: Sequence[Piece], actions: Sequence[Any], is_open: IsOpen
) -> Sequence[Choice]:
    """A scene without any choices gets them for the moves that its pieces do not make.

    With a form it need not offer them, since they are then only examples of what can be typed.
    """
    choices = scene.choices
    for choice in choices:
        if (choice.action is None) != bool(choice.refusal):
            raise BadScene(f"The choice {choice.label!r} needs either an action or a refusal.")
    offers: list[Choice | Piece] = [*picks, *choices]
    made = [each.action for each in offers if each.action is not None]
    offered = dict(zip(map(_encode, made), made, strict=True))
    legal = dict(zip(map(_encode, actions), actions, strict=True))
    if offered.keys() == legal.keys():
        return choices
    for key in offered.keys() - legal.keys():
        if not is_open(action := offered[key]):
            raise BadScene(f"It offers {excerpt(repr(action))}, which is not a legal move now.")
    if scene.form:
        return choices
    missing = [action for key, action in legal.items() if key not in offered]
    if missing and choices:
        raise BadScene(f"Nothing in it makes the legal move {excerpt(repr(missing[0]))}.")
    return choices_for(missing) if missing else choices


@lru_cache(maxsize=64)
def _with_words_and_keys(
    encoded: bytes, picking_keys: tuple[str, ...], has_form: bool
) -> Sequence[Choice]:
    """A game offers the same choices again and again."""
    choices = _decode_choices(encoded)
    buttons = [choice for choice in choices if not choice.fields]
    keys = [*picking_keys, *(key for each in buttons for key in each.keys)]
    for key in set(keys) - _KEYS:
        allowed = f"a digit, a direction, or a small letter other than {', '.join(RESERVED_KEYS)}"
        raise BadScene(f"The key {key!r} cannot be used. A key is {allowed}.")
    _check_distinct("the key", keys)
    _check_fields([choice for choice in choices if choice.fields])
    free = set(_KEYS).difference(keys)
    if has_form or len(buttons) < len(choices):
        free.difference_update(digits)  # The 2 of a typed 250 must not press "Call 20".
    done = [choice if choice.fields else _completed(choice, free) for choice in choices]
    _check_distinct("the word", (word for each in done if not each.fields for word in each.words))
    return tuple(done)


def _completed(choice: Choice, free_keys: set[str]) -> Choice:
    words = tuple(dict.fromkeys(map(folded, choice.words or [choice.label])))
    if not (choice.label.strip() and all(words)):
        raise BadScene("A choice has a blank label or word, so nobody could ask for it.")
    keys = choice.keys or [key for key in _likely_keys(words[0]) if key in free_keys][:1]
    free_keys.difference_update(keys)
    return replace(choice, words=words, keys=keys)


def _likely_keys(word: str) -> Iterator[str]:
    """The word if it names a key, then its initials, then any of its letters, then a digit."""
    yield word
    yield from (part[0] for part in word.split())
    yield from word + "123456789"


def _check_fields(choices: Sequence[Choice]) -> None:
    names: dict[str, list[str]] = {}
    for choice in choices:
        if choice.refusal or names.setdefault(choice.label, [*choice.fields]) != [*choice.fields]:
            raise BadScene(f"Each {choice.label!r} needs an action, and the same fields in order.")
    spelled = (" ".join(map(str, [each.label, *each.fields.values()])) for each in choices)
    _check_distinct("the label and fields", map(folded, spelled))


def _check_distinct(what: str, names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise BadScene(f"Two moves have {what} {name!r}, so one of them cannot be reached.")
