"""The house bots of a plug-in: its own strategy, or else the search, or else random play."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, Final

from gamenight_protocol.terms import LEVELS, Level
from gamenight_server.bots.plugin_file import PluginFile
from gamenight_server.bots.search.guess import can_be_searched
from gamenight_server.bots.search.tree import best_move
from gamenight_server.bots.strategy import RANDOM, Situation, Strategies, Strategy
from gamenight_server.games.rules import AnyRules, BotTurn, defines

WORK: Final[dict[Level, int]] = {"easy": 15_000, "normal": 80_000, "hard": 500_000}
"""A search may do this much work for one move, in the units of `search.playouts`."""
CARELESS_MOVES_PER_100: Final[dict[Level, int]] = {"easy": 30, "normal": 5, "hard": 0}
"""A small game is solved with very little work, so work alone would not tell the levels apart."""

SEARCH_PATIENCE_SECONDS: Final = 10.0
"""This limits one playout, which takes milliseconds. A search as a whole has no time limit."""
OWN_STRATEGY_PATIENCE_SECONDS: Final = 20.0


def strategies_for(rules: AnyRules) -> Strategies:
    if defines(rules, "choose_for_bot"):
        return _at_each_level(_ask_the_game, rules, False, OWN_STRATEGY_PATIENCE_SECONDS)
    if can_be_searched(rules):
        return _at_each_level(_search, rules, True, SEARCH_PATIENCE_SECONDS)
    return RANDOM


def _at_each_level(
    choose: Callable[..., Any], rules: AnyRules, searches: bool, patience_seconds: float
) -> Strategies:
    # Only the class travels: an instance might hold anything, even something of a real match.
    kind = type(rules)
    return {
        level: Strategy(
            partial(choose, kind, level),
            slow=True,
            searches=searches,
            plugin=PluginFile.defining(kind),
            patience_seconds=patience_seconds,
        )
        for level in LEVELS
    }


@cache
def _instance(kind: type[AnyRules]) -> AnyRules:
    return kind()


def _ask_the_game(kind: type[AnyRules], level: Level, situation: Situation[Any, Any, Any]) -> Any:
    turn = BotTurn(
        level=level,
        options=situation.options,
        seat=situation.seat,
        view=situation.view,
        legal=situation.legal,
        luck=situation.luck,
    )
    return _instance(kind).choose_for_bot(turn)


def _search(kind: type[AnyRules], level: Level, situation: Situation[Any, Any, Any]) -> Any:
    if situation.luck.below(100, "careless") < CARELESS_MOVES_PER_100[level]:
        return situation.luck.choice(situation.legal)
    return best_move(_instance(kind), situation, WORK[level])
