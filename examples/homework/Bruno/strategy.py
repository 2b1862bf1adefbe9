"""Never risks going over."""


def choose(state):
    return {"move": "take" if state.view["total"] <= 11 else "pass"}
