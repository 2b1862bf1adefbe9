"""Putting a bot in a seat."""

from dataclasses import replace

from gamenight_protocol.fairness import Seed
from gamenight_server.bots.search.guess import guess_for
from gamenight_server.bots.strategy import Situation


def situation_of(rules, state, luck=0, **given):
    seat = rules.to_act(state)[0]
    view = rules.view(state, seat)
    options = rules.spec.read_options(given)
    return Situation(options, seat, view, rules.legal_actions(view), Seed(b"luck").derive(luck))


def searchable(rules, state, luck=0, seats=2):
    """The situation of a bot that searches."""
    situation = situation_of(rules, state, luck)
    guess = guess_for(rules, state, situation.seat, Seed(b"match"), luck)
    return replace(situation, guess=guess, seats=seats)


def play_out(rules, players, number, **given):
    """The verdict of a seeded match, in which every move must be legal."""
    seed = Seed(b"deal").derive(number)
    state = rules.start(rules.spec.read_options(given), len(players), seed, number)
    moves = 0
    while rules.to_act(state):
        situation = situation_of(rules, state, f"{number}/{moves}", **given)
        action = players[situation.seat](situation)
        assert action in situation.legal
        state = rules.apply(state, situation.seat, action)
        moves += 1
    return rules.result(state)


def wins(rules, players, matches, **given):
    """How many the first seat wins."""
    return sum(play_out(rules, players, n, **given).outcomes[0] == "win" for n in range(matches))
