"""Broken on purpose: it waits for the total to change, which it never does."""


def choose(state):
    move = "pass"
    while state.view["total"] < 17:
        move = "take"
    return {"move": move}
