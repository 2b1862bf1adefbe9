"""A game that this client has never heard of: its view in words, and its moves in a list."""

from textual.content import Content

from gamenight_client.games.generic import Generic
from gamenight_client.tui.drawing.layout import (
    ASIDE_COLUMNS,
    MUTED,
    Picture,
    Scene,
    fit,
    pressing,
    window,
)

LISTED_MOVES = 9


def draw(scene: Scene) -> Picture:
    presenter, cursor = Generic(), scene.cursor or 0
    fields = [line.partition(": ") for line in presenter.status(scene.state)]
    lines = [Content.assemble((name + colon, MUTED), rest) for name, colon, rest in fields]
    moves = [
        pressing(
            str(index + 1),
            fit(
                f"{index + 1:>2} {move.label}", ASIDE_COLUMNS, "reverse" if index == cursor else ""
            ),
        )
        for index, move in enumerate(presenter.moves(scene.state))
    ]
    return Picture(lines, window(moves, cursor, LISTED_MOVES), prose=True)
