"""House rules for a shipped game: Liar's Dice with no pause after a call, and no places.

gamenight check examples/liars_dice.py
gamenight play liars-dice --plugin examples/liars_dice.py

It keeps the shipped game's name, and so takes its place. The rules that it builds on are in
server/gamenight_server/games/liars_dice/rules.py.
"""

from collections.abc import Collection

from gamenight_server.games import Seat, Verdict
from gamenight_server.games.liars_dice import Action, LiarsDice, State


class QuickLiarsDice(LiarsDice):
    def apply(self, state: State, seat: Seat, action: Action) -> State:
        return self.time_up(super().apply(state, seat, action))

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        return Verdict(["win" if cup else "loss" for cup in state.cups], scores=state.dice_left)
