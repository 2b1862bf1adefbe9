"""Broken on purpose: the table is too short for a hand of five cards."""

STOP_AT = {2: 15, 3: 16, 4: 16}


def choose(state):
    hand = state.view["hand"]
    return {"move": "take" if sum(hand) < STOP_AT[len(hand)] else "pass"}
