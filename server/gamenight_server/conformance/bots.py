"""What a plug-in's house bots rely on. Each check looks at one match, and raises `Broken`."""

import pickle
from typing import Any, Final

from gamenight_protocol.terms import LEVELS, Seat
from gamenight_protocol.text import excerpt
from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.search.guess import guess_for, refuse_a_seed
from gamenight_server.bots.strategy import RANDOM, Situation, Strategy
from gamenight_server.conformance.promises import FEW_POSITIONS, MANY_POSITIONS
from gamenight_server.conformance.trials import Broken, Trial
from gamenight_server.games.steps import permitted

OTHER_DEALS: Final = 4
REPEATED_MATCHES: Final = 3
"""Thinking is slow, so only in the first matches is each move asked for twice."""


def nothing_is_hidden(trial: Trial) -> None:
    """Hold a game to `hides_nothing`."""
    rules = trial.rules
    for state in trial.sample(MANY_POSITIONS):
        refuse_a_seed(state, trial.seed)
        if any(rules.redeal(state, who, trial.luck) not in (None, state) for who in trial.viewers):
            raise Broken(
                "The spec says `hides_nothing`, but `redeal` finds something to deal anew."
            )
    trial.at = 0
    dealt = trial.deal()
    for number in range(OTHER_DEALS):
        other = trial.deal(trial.seed.derive("other", number))
        same_turn = trial.to_act(other) == trial.to_act(dealt)  # which everyone is told
        if other == dealt or not same_turn:
            continue
        for seat in trial.some_of(range(trial.seats)):
            if rules.view(other, seat) == rules.view(dealt, seat):
                raise Broken(
                    f"The spec says `hides_nothing`, but two deals look the same to seat {seat}. "
                    "Remove the flag, and write a `redeal`."
                )


def bots_move(trial: Trial) -> None:
    strategies = strategies_for(trial.rules)
    if strategies is RANDOM:
        return
    for number, state in enumerate(trial.sample(FEW_POSITIONS), start=trial.number):
        if seats := trial.to_act(state):
            seat = seats[number % len(seats)]
            # The levels of the search differ only in how long they go on.
            level = "easy" if strategies["easy"].searches else LEVELS[number % len(LEVELS)]
            situation = _situation(trial, state, seat, strategies[level])
            action = _ask(strategies[level], situation)
            if permitted(trial.rules, situation.view, situation.legal, action) is None:
                raise Broken(
                    f"The {level} bot in seat {seat} chose {excerpt(repr(action))}, which is not "
                    "among the legal actions, or an open move."
                )
            if trial.number < REPEATED_MATCHES and action != _ask(strategies[level], situation):
                raise Broken(
                    f"The {level} bot chose two different moves on the same turn. Take all chance "
                    "from the luck or seed that you are given, and remember nothing between calls."
                )


def _situation(
    trial: Trial, state: Any, seat: Seat, strategy: Strategy
) -> Situation[Any, Any, Any]:
    rules = trial.rules
    return Situation(
        rules.spec.read_options(trial.options),
        seat,
        rules.view(state, seat),
        tuple(trial.legal(state, seat)),
        trial.luck.derive("bot", trial.at),
        guess_for(rules, state, seat, trial.seed, trial.at) if strategy.searches else None,
        trial.seats,
    )


def _ask(strategy: Strategy, situation: Situation[Any, Any, Any]) -> Any:
    try:
        choose, situation = pickle.loads(pickle.dumps((strategy.choose, situation)))
    except Exception as error:
        raise Broken(
            f"The game cannot be sent to a bot's process: {error}. Define its classes at the top "
            "of the file."
        ) from None
    return choose(situation)
