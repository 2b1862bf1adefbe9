"""Takes a card when that is more likely to win than passing. The sums are in a helper."""

from odds import chance_by_passing, chance_by_taking


def choose(state):
    total = state.view["total"]
    rival_shows = state.view["visible_totals"][1 - state.seat]
    rival_passed = state.view["passed"][1 - state.seat]
    taking = chance_by_taking(total, rival_shows, rival_passed)
    passing = chance_by_passing(total, rival_shows, rival_passed)
    return {"move": "take" if taking > passing else "pass"}
