"""A scene and all that it can hold. Every string in one is plain text, never markup."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import Annotated, Any, Final, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

MAX_MARK_CHARACTERS: Final = 12
MAX_LABEL_CHARACTERS: Final = 80
MAX_SENTENCE_CHARACTERS: Final = 500
MAX_GRID_SIDE: Final = 26
MAX_ITEMS: Final = 64
"""In any one list of nodes, cards, dice or sentences."""
MAX_FIELDS: Final = 6
MAX_NEWS: Final = 40
"""Older sentences are left out."""

Mark: TypeAlias = Annotated[str, Meta(max_length=MAX_MARK_CHARACTERS)]
Label: TypeAlias = Annotated[str, Meta(max_length=MAX_LABEL_CHARACTERS)]
Sentence: TypeAlias = Annotated[str, Meta(max_length=MAX_SENTENCE_CHARACTERS)]
Sentences: TypeAlias = Annotated[Sequence[Sentence], Meta(max_length=MAX_ITEMS)]

Side: TypeAlias = Literal["red", "black", "white", "blue", "green", "yellow"]
"""Whose a piece is. Each client picks its own shade, and a sign that needs no colour."""
Tone: TypeAlias = Literal["good", "bad", "muted", "accent"]
Colour: TypeAlias = Literal[Side, Tone]
Direction: TypeAlias = Literal["up", "down", "left", "right"]
Suit: TypeAlias = Literal["spades", "hearts", "diamonds", "clubs"]

DIRECTIONS: Final[tuple[Direction, ...]] = get_args(Direction)
SIDES: Final[tuple[Side, ...]] = get_args(Side)
RESERVED_KEYS: Final = "clqrz"
"""Chat, leave, quit, resign and pause."""
_RANKS: Final = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


class Piece(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """What cells, cards and dice have in common."""

    words: Label = ""
    """For a screen reader, where what is drawn does not say it all."""
    emphasis: Literal["last", "win"] | None = None
    """The latest move, or part of what decided the match."""
    action: Any = None
    """The move that picking this piece makes."""
    key: Mark = ""
    """A letter or digit that picks it too."""
    value: Mark = ""
    """Lets a `PickInput` select it, and stands for it in the action."""


class Cell(Piece, frozen=True):
    text: Mark = ""
    colour: Colour | None = None
    rank: Annotated[int, Meta(ge=0)] = 0
    """Of a tile: 1 is the palest and 11 the hottest, and all above are dark."""
    note: Label = ""
    """Stands under a word: who points at it, say."""
    secret: bool = False
    """A word's colour is not yet public, so it is drawn as a tint and not filled in."""


class Card(Piece, frozen=True):
    rank: Mark = ""
    """Empty for a card that lies face down."""
    suit: Suit | None = None
    secret: bool = False
    """Seen by this viewer alone."""
    colour: Side | None = None
    """For a deck that has colours in place of suits."""


class Die(Piece, frozen=True):
    face: Annotated[int, Meta(ge=0, le=99)] = 0
    """0 for a die under its cup."""


class Answer(Piece, frozen=True):
    text: Sentence = ""
    note: Label = ""
    """Stands under the text: its author, say."""
    figure: Label = ""
    """Stands beside it, as in "3 votes" or "+850"."""
    share: Annotated[float, Meta(ge=0, le=1)] | None = None
    """Adds a bar that is this full."""
    colour: Colour | None = None
    chosen: bool = False
    """It is the viewer's own, or the one that they picked."""


class Node(Struct, frozen=True, tag_field="node", omit_defaults=True):
    pass


class Grid(Node, frozen=True, tag="grid"):
    rows: Annotated[Sequence[Sequence[Cell]], Meta(min_length=1, max_length=MAX_GRID_SIDE)]
    """From the top. A cell is named by its column's label and its row's, as in `b3`."""
    look: Literal["marks", "discs", "tiles", "words"] = "marks"
    drop: bool = False
    """Pieces fall, so a player picks a column, by its number. Only where one lands has a move."""
    slid: Direction | None = None
    """Which way the latest move pushed the pieces, for a client that shows motion."""
    column_labels: Annotated[Sequence[Mark], Meta(max_length=MAX_GRID_SIDE)] = ()
    """From the left. Without any, columns are lettered."""
    row_labels: Annotated[Sequence[Mark], Meta(max_length=MAX_GRID_SIDE)] = ()
    """From the top. Without any, rows are numbered."""
    chequered: bool = False
    """Light and dark squares alternate, and the top left one is light."""


class Cards(Node, frozen=True, tag="cards"):
    cards: Annotated[Sequence[Card], Meta(max_length=MAX_ITEMS)]
    caption: Label = ""
    fan: bool = False
    """The cards overlap as in a hand, so that all of them fit in one row."""


class Dice(Node, frozen=True, tag="dice"):
    dice: Annotated[Sequence[Die], Meta(max_length=MAX_ITEMS)]
    caption: Label = ""


class Figure(Node, frozen=True, tag="figure"):
    """A name with its value, such as a score."""

    label: Label
    value: int | Sentence
    note: Label = ""
    colour: Colour | None = None
    active: bool = False
    share: Annotated[float, Meta(ge=0, le=1)] | None = None
    """Adds a bar that is this full."""


class Text(Node, frozen=True, tag="text"):
    text: Sentence
    colour: Colour | None = None


class Prompt(Node, frozen=True, tag="prompt"):
    """What everyone should read, drawn large: a question, a clue, or who was voted out."""

    text: Sentence
    caption: Label = ""
    colour: Colour | None = None


class Answers(Node, frozen=True, tag="answers"):
    """A list that is numbered from 1. One with an action is picked by a tap, or its number."""

    answers: Annotated[Sequence[Answer], Meta(max_length=MAX_ITEMS)]
    look: Literal["choices", "list", "leaders"] = "list"
    """Choices are large buttons in colours of their own. Leaders slide to their new places."""
    caption: Label = ""


Leaf: TypeAlias = Grid | Cards | Dice | Figure | Text | Prompt | Answers


class Group(Node, frozen=True, tag="group"):
    """What belongs together, such as one player's cards and their total."""

    title: Label
    nodes: Annotated[Sequence[Leaf], Meta(max_length=MAX_ITEMS)]
    active: bool = False
    """Whose turn it is."""
    prominent: bool = False
    """The viewer's own: it stays in view, and is the last to shrink when room is short."""
    note: Label = ""
    """Stands with the title, as in "980 chips, bet 40"."""
    muted: bool = False
    """Out of play, as after a fold."""


class Choice(Struct, frozen=True, omit_defaults=True):
    """A move that is made by a button, a key or a word."""

    action: Any
    """One of `legal`, or an open move; or None, with a `refusal`."""
    label: Label
    words: Annotated[Sequence[Label], Meta(max_length=MAX_ITEMS)] = ()
    """What may be typed for it, the usual word first. Without any: the label."""
    keys: Annotated[Sequence[Mark], Meta(max_length=MAX_ITEMS)] = ()
    """Letters, digits or directions, which are arrow keys and swipes. Without any: one is found."""
    fields: Annotated[dict[Label, int | Label], Meta(max_length=MAX_FIELDS)] = {}
    """Choices that share a label are told apart by these, and are picked field by field."""
    note: Label = ""
    default: bool = False
    """Whether Enter alone makes it."""
    refusal: Sentence = ""
    """Why it cannot be made now, for whoever tries."""


class Input(Struct, frozen=True, tag_field="input", omit_defaults=True):
    field: Label
    """The field of the action that the value goes in."""
    label: Label


class TextInput(Input, frozen=True, tag="text"):
    most_characters: Annotated[int, Meta(ge=1, le=MAX_SENTENCE_CHARACTERS)] = MAX_LABEL_CHARACTERS


class NumberInput(Input, frozen=True, tag="number"):
    least: int = 0
    most: int = 9
    presets: Annotated[dict[Label, int], Meta(max_length=MAX_FIELDS)] = {}
    """By label, as in `{"Pot": 120}`."""


class PickInput(Input, frozen=True, tag="pick"):
    """Selects pieces, and gives its field the list of their values. It is a form's only input."""

    count: Annotated[int, Meta(ge=1, le=MAX_ITEMS)] = 1


class Form(Struct, frozen=True, omit_defaults=True):
    """An open move. The client sends `action`, with the inputs' values put into it."""

    label: Label
    inputs: Annotated[
        Sequence[TextInput | NumberInput | PickInput], Meta(min_length=1, max_length=MAX_FIELDS)
    ]
    action: Any = None
    """The fields that are not typed, if there are any."""


class News(Struct, frozen=True, omit_defaults=True):
    number: int
    """Names the sentence for the whole match. A client tells each number once."""
    text: Sentence
    minor: bool = False
    """Plain from the picture, so told only where there may be none."""


class Scene(Struct, frozen=True, omit_defaults=True):
    table: Annotated[Sequence[Leaf | Group], Meta(max_length=MAX_ITEMS)] = ()
    aside: Annotated[Sequence[Figure | Text], Meta(max_length=MAX_ITEMS)] = ()
    """Scores and legends, beside the table."""
    status: Sentences = ()
    """How the match stands, for whoever cannot see the picture."""
    news: Sequence[News | Sentence] | None = None
    """What has happened, oldest first. A bare sentence is numbered by its place in the list."""
    choices: Sequence[Choice] = ()
    form: Form | None = None
    banner: Label = ""
    """In place of "Your turn" or "Waiting for Ann", as in "Night falls"."""
    question: Sentence = ""
    hint: Sentence = ""
    """Shown under the table, in place of the question."""
    rapid: bool = False
    """Moves come in bursts: keys wait their turn, and those that make no move are passed over."""
    score: int | None = None
    """The viewer's so far, in a game that keeps best scores."""
    headline: Sentence = ""
    """At the end: who won, and why."""
    summary: Sentences | None = None
    """At the end: how each player finished."""


def piece_in_words(piece: Card | Die) -> str:
    if piece.words:
        return piece.words
    if isinstance(piece, Die):
        return str(piece.face or "hidden")
    if piece.suit and piece.rank:
        return f"the {_RANKS.get(piece.rank, piece.rank)} of {piece.suit}"
    return f"{piece.colour or ''} {piece.rank}".strip() if piece.rank else "hidden"


def column_labels(grid: Grid) -> Sequence[str]:
    return grid.column_labels or list(ascii_lowercase[: len(grid.rows[0])])


def row_labels(grid: Grid) -> Sequence[str]:
    return grid.row_labels or [str(row + 1) for row in range(len(grid.rows))]


def cell_names(grid: Grid) -> dict[str, tuple[int, int]]:
    """The row and the column of each cell, by its name."""
    columns = column_labels(grid)
    return {
        column_label + row_label: (row, column)
        for row, row_label in enumerate(row_labels(grid))
        for column, column_label in enumerate(columns)
    }


def cell_name(grid: Grid, row: int, column: int) -> str:
    return column_labels(grid)[column] + row_labels(grid)[row]


def selectable(scene: Scene) -> list[Piece]:
    """The pieces that a `PickInput` selects from."""
    return [piece for node in leaves(scene) for piece in pieces(node) if piece.value]


def leaves(scene: Scene) -> Iterator[Leaf]:
    for node in scene.table:
        yield from node.nodes if isinstance(node, Group) else (node,)


def pieces(node: Leaf) -> Sequence[Piece]:
    if isinstance(node, Grid):
        return [cell for row in node.rows for cell in row]
    if isinstance(node, Answers):
        return node.answers
    return node.cards if isinstance(node, Cards) else node.dice if isinstance(node, Dice) else ()
