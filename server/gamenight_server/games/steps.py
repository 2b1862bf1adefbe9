"""How each kind of step changes a state. Play, recovery, replays and checks all go through here."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gamenight_protocol.fairness import Seed
from gamenight_protocol.records import Move
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.packs import Item
from gamenight_server.games.rules import AnyRules


def deal(
    rules: AnyRules, options: Any, seats: int, seed: Seed, round: int, items: Sequence[Item]
) -> Any:
    state = rules.start(options, seats, seed, round)
    return rules.add_items(state, tuple(map(tuple, items))) if rules.pack_format else state


def is_over(rules: AnyRules, state: Any) -> bool:
    return not rules.to_act(state) and rules.deadline(state) is None


def permitted(rules: AnyRules, view: Any, legal: Sequence[Any], action: Any) -> Any:
    """The action as it is to be applied, or None if it is neither legal nor an open move."""
    if action in legal:
        return action
    if isinstance(rules.spec.action, type) and not isinstance(action, rules.spec.action):
        return None
    with suppress(Illegal):
        return rules.open_move(view, action)
    return None


def advance(rules: AnyRules, state: Any, move: Move) -> Any:
    """The move must be legal, and its action must have the game's own type."""
    if move.withdrew:
        return rules.withdraw(state, move.seat)
    if move.event == "deadline":
        return rules.time_up(state)
    if move.event == "struck":
        return rules.strike(state, move.seat)
    if move.milliseconds is not None:
        return rules.apply_timed(state, move.seat, move.action, move.milliseconds / 1000)
    return rules.apply(state, move.seat, move.action)
