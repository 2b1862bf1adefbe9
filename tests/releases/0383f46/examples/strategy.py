"""A strategy for Simple 21. Try it: gamenight bot examples/strategy.py --matches 100"""

from gamenight_client import State
from gamenight_protocol.games.simple21 import PASS, SPEC, TAKE, Action


def choose(state: State) -> Action:
    view = SPEC.read_view(state.view)
    total = sum(view.hand)
    rivals = [shown for seat, shown in enumerate(view.visible_totals) if seat != state.seat]
    # A rival who shows 14 or more is probably over, so there is less need to take a risk.
    threatened = any(shown < 14 for shown in rivals)
    return TAKE if total < (17 if threatened else 13) else PASS
