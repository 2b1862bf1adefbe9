"""Asking for a move in words, and reading the answer."""

import re
from typing import Any

from gamenight_client.scenes.moves import MOST_LISTED, Form, Moves, span
from gamenight_client.scenes.signs import SUITS
from gamenight_client.scenes.typed_forms import label_of
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import Answer, Card, Cell, Choice, Die, Grid, Scene, cell_name
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import folded, listed, meanings

_COLUMN = r"(?:column|col|c)? ?(?P<column>\d{1,3})"
_ROW = r"(?:row|r)? ?(?P<row>\d{1,3})"
_ROW_AND_COLUMN = (rf"{_ROW}(?: |(?=c)){_COLUMN}", rf"(?=c){_COLUMN} ?(?=r){_ROW}")
_LETTER_AND_ROW = (r"(?P<letter>[a-z]) ?(?P<row>\d{1,3})", r"(?P<row>\d{1,3}) ?(?P<letter>[a-z])")
# A line-mode terminal hands over an arrow key as its escape sequence.
_ARROW = re.compile(r"\x1b[\[O]([A-D])")
_SUIT_LETTERS = {ord(sign): suit[0] for suit, sign in SUITS.items()}
_ARROWS = {"A": " up ", "B": " down ", "C": " right ", "D": " left "}


class NotAMove(GamenightError):
    """What was typed means nothing in this game."""


class IllegalMove(GamenightError):
    """What was typed is a move, but not one that can be made now."""


class UnfinishedMove(GamenightError):
    """What was typed begins a move. The text asks for the next field."""


def question(scene: Scene) -> str:
    moves = Moves(scene)
    if scene.question:
        return scene.question
    if moves.possible and not (moves.spots or moves.forms or moves.entry):
        asked = listed((choice.words[0] for choice in moves.possible), "or")
        return f"{asked[0].upper()}{asked[1:]}?"
    if moves.drop_columns and not scene.choices:
        return f"Which column, 1 to {moves.drop_columns}?"
    return how_to_move(scene)


def usual_answer(scene: Scene) -> str:
    """What Enter alone means, in brackets."""
    usual = Moves(scene).default
    return f"[{', '.join(filter(None, [usual.words[0], usual.note]))}]" if usual else ""


def how_to_move(scene: Scene) -> str:
    moves = Moves(scene)
    words = [choice.words[0] for choice in (moves.buttons if scene.rapid else moves.possible)]
    offers = [*_ways_to_pick(moves), *map(_way_to_fill, moves.forms)]
    if moves.entry:
        offers.insert(0, " and then ".join(label_of(each).lower() for each in moves.entry.inputs))
    letters = [word for choice in moves.buttons for word in choice.words[1:] if len(word) == 1]
    if scene.rapid and letters:
        several = f"A line may hold several, as in {''.join(letters)}."
        return (
            f"Type {', or '.join([*offers, listed(words, 'or'), listed(letters, 'or')])}. {several}"
        )
    return f"Type {', or '.join([*offers, listed(words, 'or')] if words else offers)}."


def split(scene: Scene, typed: str) -> list[str]:
    """The moves in a line, each to be read in its turn."""
    typed = _ARROW.sub(lambda arrow: _ARROWS[arrow[1]], typed)
    words = sorted((w for each in Moves(scene).buttons for w in each.words), key=len, reverse=True)
    found = re.findall("|".join(map(re.escape, words)), folded(typed)) if scene.rapid else []
    whole = "".join(found).replace(" ", "") == folded(typed).replace(" ", "")
    return found if found and whole else [typed.strip()]


def read_move(scene: Scene, typed: str) -> Any:
    """The action that was typed. Raises `NotAMove`, `IllegalMove` or `UnfinishedMove`."""
    moves, text = Moves(scene), folded(re.sub(r"[,;()]|\.(?!\d)", " ", typed)).rstrip("!")
    if not text and moves.default:
        return moves.default.action
    exact = [choice for choice in moves.buttons if {text, folded(typed)} & {*choice.words}]
    if exact:
        return _action_of(exact[0])
    lettered = {text, text.translate(_SUIT_LETTERS).replace(" ", "")} - {""}
    # Names come before labels: the answer numbered 2 may well be "4".
    for spot in moves.spots:
        if lettered & {spot.piece.key, spot.name}:
            return spot.piece.action
    if moves.numbered and text.isdecimal():
        numbers = [int(spot.name) if spot.name.isdecimal() else spot.name for spot in moves.spots]
        raise IllegalMove(f"You cannot pick {excerpt(text)}. Choose {span(numbers)}.")
    for spot in moves.spots:
        if lettered & {folded(spot.label), folded(spot.label).removeprefix("the ")}:
            return spot.piece.action
    named: dict[int, tuple[str, ...]] = dict(enumerate(tuple(c.words) for c in moves.buttons))
    if len(begun := meanings(text, named)) == 1:
        return _action_of(moves.buttons[begun[0]])
    for form in moves.forms:
        if (action := _read_form(form, text, alone=len(moves.forms) == 1)) is not None:
            return action
    if moves.grid and (place := _read_place(moves.grid, text)):
        return _action_at(moves, moves.grid, *place)
    problem = f"{excerpt(typed)!r} is not a move. " if text else ""
    raise NotAMove(problem + how_to_move(scene))


def drop_into(grid: Grid, column: int, row: int | None = None) -> Any:
    """Rows and columns count from 1 here, as they are typed. Raises `IllegalMove`."""
    if not 1 <= column <= len(grid.rows[0]):
        raise IllegalMove(f"There is no column {column}. Choose from 1 to {len(grid.rows[0])}.")
    for landing, line in enumerate(grid.rows, start=1):
        if (action := line[column - 1].action) is None:
            continue
        if row not in (None, landing):
            raise IllegalMove(
                f"A chip in column {column} would land in row {landing}, not row {row}. "
                "Row 1 is the top."
            )
        return action
    why = "closed" if _is_blank(grid.rows[0][column - 1]) else "full"
    raise IllegalMove(f"Column {column} is {why}. Choose another.")


def _action_of(choice: Choice) -> Any:
    if choice.refusal:
        raise IllegalMove(choice.refusal)
    return choice.action


def _read_place(grid: Grid, text: str) -> tuple[int, int | None] | None:
    """The column, and the row if there is one."""
    for pattern in (*((_COLUMN,) if grid.drop else _LETTER_AND_ROW), *_ROW_AND_COLUMN):
        if found := re.fullmatch(pattern, text):
            parts = found.groupdict()
            column = ord(parts["letter"]) - ord("a") + 1 if "letter" in parts else parts["column"]
            return int(column), int(parts["row"]) if "row" in parts else None
    return None


def _action_at(moves: Moves, grid: Grid, column: int, row: int | None) -> Any:
    if grid.drop or row is None:
        return drop_into(grid, column, row)
    height, width = len(grid.rows), len(grid.rows[0])
    if not (1 <= row <= height and 1 <= column <= width):
        raise IllegalMove(f"The board runs from a1 to {cell_name(grid, height - 1, width - 1)}.")
    if (action := grid.rows[row - 1][column - 1].action) is None:
        offer = span([spot.name for spot in moves.spots])
        name = cell_name(grid, row - 1, column - 1)
        raise IllegalMove(f"You cannot play at {name}. Choose {offer}.")
    return action


def _read_form(form: Form, text: str, *, alone: bool) -> Any:
    """None if the text is not meant for this form."""
    label = folded(form.label)
    verb, _, rest = text.partition(" ")
    if f"{text} ".startswith(f"{label} "):
        named, rest = True, text.removeprefix(label).strip()
    elif not (named := verb.isalpha() and label.startswith(verb)):
        rest = text
    picked: list[int | str] = []
    for field in form.fields:
        values = form.values_after(picked)
        rest = rest.removeprefix(f"{folded(field)} ")
        found = [value for value in values if f"{rest} ".startswith(f"{folded(str(value))} ")]
        if found:
            picked.append(max(found, key=lambda value: len(str(value))))
            rest = rest.removeprefix(folded(str(picked[-1]))).strip()
        elif not (named or picked or (alone and rest[:1].isdecimal())):
            return None
        elif rest:
            raise IllegalMove(
                f"The {field} must be {span(values)}, not {excerpt(rest.split()[0])}."
            )
        elif len(values) == 1:
            picked += values
        else:
            raise UnfinishedMove(f"Which {field}, {span(values)}?")
    return None if rest else form.matching(picked)[0].action


def _ways_to_pick(moves: Moves) -> list[str]:
    if moves.grid and moves.grid.drop:
        example = f"as in {len(moves.grid.rows)} {(moves.drop_columns + 1) // 2}"
        return [f"a column from 1 to {moves.drop_columns}, or a row and a column, {example}"]
    ways = []
    cell = "a word or its cell" if moves.grid and moves.grid.look == "words" else "a cell"
    kinds = [(Cell, cell), (Card, "a card"), (Die, "a die's place"), (Answer, "a number")]
    for kind, what in kinds:
        names = [s.piece.key or s.name for s in moves.spots if isinstance(s.piece, kind)]
        if len(names) > MOST_LISTED:
            ways.append(f"{what}, as in {names[0]}")
        elif names:
            ways.append(span(names) if kind is Cell else f"{what}: {span(names)}")
    return ways


def _way_to_fill(form: Form) -> str:
    label, first = folded(form.label), form.choices[0]
    if len(form.fields) > 1:
        example = " ".join(map(str, [label, *first.fields.values()]))
        return f"{label} with its {listed(form.fields)}, as in {example}"
    if first.note:
        return ", ".join(f"{c.fields[form.fields[0]]} for {c.note}" for c in form.choices)
    field, values = form.fields[0], span(form.values_after([]))
    return (
        f"your {label}, {values}"
        if folded(field) == label
        else f"{label} with its {field}, {values}"
    )


def _is_blank(cell: Cell) -> bool:
    return not (cell.text or cell.colour)
