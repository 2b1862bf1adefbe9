"""Tosses a coin, and says so."""

import random


def choose(state):
    move = random.choice(state.legal)
    print("I feel like", move)
    return move
