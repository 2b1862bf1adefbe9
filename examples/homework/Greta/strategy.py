"""Broken on purpose: its helper was not handed in."""

from my_tables import best_move


def choose(state):
    return best_move(state.view)
