"""Asking for a move in words, and reading the answer."""

import re
from typing import Any

from gamenight_client.scenes import typed_picks
from gamenight_client.scenes.moves import ENDS, MOST_LISTED, Form, Moves, short_name, span
from gamenight_client.scenes.refusals import GuessedMove, IllegalMove, NotAMove, UnfinishedMove
from gamenight_client.scenes.signs import SUITS
from gamenight_client.scenes.typed_forms import label_of, read_amount
from gamenight_protocol.scenes.scene import (
    Answer,
    Card,
    Cell,
    Choice,
    Die,
    Grid,
    Scene,
    cell_name,
    cell_names,
    leaves,
    piece_in_words,
    pieces,
)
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
    if asked := moves.amount:
        offers = [f"a number from {asked.least} to {asked.most}"]
        words = [*map(folded, asked.presets), *words]
    elif moves.entry and not moves.selection:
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


def tidied(typed: str) -> str:
    """Without case or punctuation, and with each suit's sign as its letter."""
    return folded(re.sub(r"[,;()]|\.(?!\d)", " ", typed)).rstrip("!").translate(_SUIT_LETTERS)


def read_move(scene: Scene, typed: str) -> Any:
    """The action that was typed. Raises `NotAMove`, `IllegalMove` or `UnfinishedMove`."""
    moves, text = Moves(scene), tidied(typed)
    if not text and moves.default:
        return moves.default.action
    exact = [choice for choice in moves.buttons if {text, folded(typed)} & {*choice.words}]
    if exact:
        return _action_of(exact[0])
    if moves.entry and moves.amount and (action := read_amount(moves.entry, moves.amount, typed)):
        return action
    if route := typed_picks.route_by_word(moves, typed.strip().rstrip("+#")):
        return route.action
    if (action := typed_picks.read_selection(moves, text)) is not None:
        return action
    lettered = {text, text.replace(" ", "")} - {""}
    spots = [spot for spot in moves.spots if spot.piece.action is not None]
    # Names come before labels: the answer numbered 2 may well be "4".
    for spot in spots:
        if lettered & {spot.piece.key, spot.name}:
            return spot.piece.action
    if moves.numbered and text.isdecimal():
        numbers = [int(spot.name) if spot.name.isdecimal() else spot.name for spot in moves.spots]
        raise IllegalMove(f"You cannot pick {excerpt(text)}. Choose {span(numbers)}.")
    for spot in spots:
        if {*lettered, folded(typed)} & spot.spellings:
            return spot.piece.action
    if (action := typed_picks.read_route(moves, text)) is not None:
        return action
    if spots and (card := _card_in_vain(scene, lettered)):
        raise IllegalMove(f"You cannot play {card} now. Choose {span([s.name for s in spots])}.")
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


def _card_in_vain(scene: Scene, names: set[str]) -> str:
    """The card on the table that has one of these names, in words."""
    cards = (piece for node in leaves(scene) for piece in pieces(node) if isinstance(piece, Card))
    return next((piece_in_words(card) for card in cards if short_name(card) in names), "")


def _read_place(grid: Grid, text: str) -> tuple[int, int | None] | None:
    """The column, and the row if there is one."""
    if grid.column_labels or grid.row_labels:
        places = {folded(name): place for name, place in cell_names(grid).items()}
        place = places.get(text.replace(" ", ""))
        return place and (place[1] + 1, place[0] + 1)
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
    guessed = False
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
            picked, guessed = picked + values, True
        else:
            raise UnfinishedMove(f"Which {field}, {span(values)}?")
    action = form.matching(picked)[0].action
    if guessed:
        raise GuessedMove(" ".join(map(str, [label, *picked])), action)
    return None if rest else action


def _ways_to_pick(moves: Moves) -> list[str]:
    if moves.grid and moves.grid.drop:
        example = f"as in {len(moves.grid.rows)} {(moves.drop_columns + 1) // 2}"
        return [f"a column from 1 to {moves.drop_columns}, or a row and a column, {example}"]
    ways = []
    if moves.selection:
        count = moves.selection.count
        names = [spot.name for spot in moves.spots if spot.piece.value][-count:]
        ways.append(f"{count} of them on one line, as in {' '.join(names)}")
    if moves.routes:
        ends = (moves.routes[-1].fields[end] for end in ENDS)
        ways.append("from where to where, as in {} {}".format(*ends))
    spots = [spot for spot in moves.spots if spot.piece.action is not None]
    cell = "a word or its cell" if moves.grid and moves.grid.look == "words" else "a cell"
    kinds = [(Cell, cell), (Card, "a card"), (Die, "a die's place"), (Answer, "a number")]
    for kind, what in kinds:
        names = [s.piece.key or s.name for s in spots if isinstance(s.piece, kind)]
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
