"""The scene that a viewer gets: the game's own if that is sound, and otherwise a derived one."""

from collections.abc import Callable
from operator import call
from typing import Any, TypeVar, TypeVarTuple, cast

from msgspec import Raw
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.scenes.scene import Scene
from gamenight_server.games.checked_scene import BadScene, checked, completed
from gamenight_server.games.derived_scene import derived_scene
from gamenight_server.games.facts import Facts
from gamenight_server.games.guard import Guard
from gamenight_server.games.rules import AnyRules, is_built_in

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_FAULT_HINT = "This game's own drawing failed; `gamenight check` tells its author why."


def pre_encoded(part: T) -> T:
    """A part that a built-in game puts in many scenes. It can only be sent, and no longer read."""
    return cast(T, Raw(encode(part)))


def shared_by_viewers(draw: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """A move's viewers are drawn for in a row, so keep the last result for equal arguments.

    `lru_cache` would hash them, which costs half as much as the drawing that it saves.
    """
    last: tuple[tuple[*Arguments], T] | None = None

    def shared(*arguments: *Arguments) -> T:
        nonlocal last
        if (known := last) is None or known[0] != arguments:
            known = last = arguments, draw(*arguments)
        return known[1]

    return shared


def own_scene(rules: AnyRules, view: Any, facts: Facts[Any]) -> Scene | None:
    """Raises `BadScene`, or whatever the game's code does."""
    scene = rules.scene(view, facts)
    if not isinstance(scene, Scene | None):
        raise BadScene(f"`scene` gave a {type(scene).__name__}, not a Scene.")

    def is_open(action: Any) -> bool:
        try:
            rules.open_move(view, rules.spec.read_action(action))
        except GamenightError:
            return False
        return facts.seat is not None

    return scene and checked(scene, facts.legal, is_open)


def scene_for(
    rules: AnyRules,
    view: Any,
    facts: Facts[Any],
    on_fault: Callable[[Exception], object],
    guard: Guard | None = None,
) -> Scene:
    """The view is None for a match that was called off during its deal."""
    run: Callable[..., Scene | None] = guard.run if guard else call
    scene = None
    try:
        if view is not None and is_built_in(rules):
            # The check would cost more than the scene, and the tests make it for these games.
            scene = (drawn := run(rules.scene, view, facts)) and completed(drawn)
        elif view is not None:
            scene = run(own_scene, rules, view, facts)
    except Exception as fault:
        scene = replace(derived_scene(view, facts), hint=_FAULT_HINT)
        on_fault(fault)
    scene = scene or derived_scene(view, facts)
    score = None
    if rules.spec.keeps_best_scores and facts.seat is not None:
        score = facts.scores[facts.seat] if facts.scores else scene.score
    return scene if score == scene.score else replace(scene, score=score)
