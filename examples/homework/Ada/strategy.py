"""Plays the dealer's rule: take a card below 17."""


def choose(state):
    return {"move": "take" if state.view["total"] < 17 else "pass"}
