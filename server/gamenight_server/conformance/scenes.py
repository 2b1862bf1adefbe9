"""What clients rely on in a game's scenes. Each check looks at one match, and raises `Broken`."""

from collections.abc import Iterator
from typing import Any

from gamenight_protocol.codec import encode
from gamenight_protocol.scenes.scene import SIDES, Cell, Grid, News, Scene, leaves, pieces
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt
from gamenight_server.conformance.promises import FEW_POSITIONS, MANY_POSITIONS
from gamenight_server.conformance.trials import Broken, Trial
from gamenight_server.games.checked_scene import BadScene


def scenes_are_sound(trial: Trial) -> None:
    for position in _positions(trial):
        if encode(_scene(trial, *position)) != encode(_scene(trial, *position)):
            raise Broken("The same view gave another scene. Keep nothing outside the view.")


def scenes_have_words(trial: Trial) -> None:
    told: dict[int, str] = {}
    for state in trial.sample(MANY_POSITIONS):
        try:
            scene = _scene(trial, state, 0) or Scene()
        except Exception:
            return  # which `scenes_are_sound` reports
        grids = [node for node in leaves(scene) if isinstance(node, Grid)]
        for cell in (cell for grid in grids for cell in pieces(grid) if isinstance(cell, Cell)):
            _check_has_words(cell)
        news = [each for each in scene.news or () if isinstance(each, News)]
        if len({each.number for each in news}) < len(news):
            raise Broken("Two sentences of the news have one number, so only one would be told.")
        told |= {each.number: each.text for each in news}
        at_the_end = trial.at == len(trial.steps)
        if grids and at_the_end and len(trial.steps) > 2 and len(told) < 2:
            raise Broken(
                "A screen reader cannot follow a grid without `news`. Give a sentence for each "
                "move, and to each a number of its own."
            )


def _check_has_words(cell: Cell) -> None:
    legible = any(map(str.isalnum, cell.text)) or (not cell.text and cell.colour in (None, *SIDES))
    if not (legible or cell.words):
        raise Broken(f"A screen reader has nothing to say for {excerpt(repr(cell))}. Add `words`.")


def _positions(trial: Trial) -> Iterator[tuple[Any, Seat | None, Seat | None]]:
    """Yield a state, a viewer and any seat that withdrew, which ends a match as no move does."""
    for state in trial.sample(MANY_POSITIONS):
        yield from ((state, viewer, None) for viewer in trial.viewers)
    for state in trial.sample(FEW_POSITIONS):
        for seat in {0, trial.seats - 1}:
            if (after := trial.rules.withdraw(state, seat)) != state:
                yield from ((after, viewer, seat) for viewer in trial.viewers)


def _scene(trial: Trial, state: Any, viewer: Seat | None, gone: Seat | None = None) -> Scene | None:
    whose = "a spectator" if viewer is None else f"seat {viewer}"
    try:
        return trial.scene(state, viewer, gone)
    except BadScene as error:
        raise Broken(f"The scene for {whose} cannot be used. {error}") from None
    except Exception as error:
        error.add_note(f"It was making the scene for {whose}.")
        raise
