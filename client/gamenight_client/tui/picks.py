"""A move that takes several picks: some cards of a hand, or a cell and where it goes."""

from dataclasses import replace
from typing import Any

from gamenight_client.scenes import typed_picks
from gamenight_client.scenes.moves import Moves, Spot
from gamenight_client.scenes.position import Position
from gamenight_client.tui.drawing.layout import Pointer
from gamenight_protocol.wording import listed


def start_key(spot: Spot) -> str:
    """What a click on a piece presses while another is in hand."""
    return f"from:{spot.row}:{spot.column}"


class Picks:
    """They last for one turn, so a rival's move does not undo them."""

    def __init__(self) -> None:
        self.route: list[str] = []
        self._selected: list[str] = []
        """The names of the spots."""
        self._turn: object = None

    def __bool__(self) -> bool:
        return bool(self.route or self._selected)

    def clear(self) -> None:
        self.route, self._selected = [], []

    def moves_in(self, position: Position) -> Moves:
        """Those that are left, given the picks so far."""
        state, moves = position.state, Moves(position.scene)
        turn, self._turn = self._turn, (state.match, state.seat, state.turn)
        if turn != self._turn or (self.route and not moves.along(self.route)):
            self.clear()
        self._selected = [spot.name for spot in self.selected(moves)]
        return Moves(position.scene, self.route) if self.route else moves

    def selected(self, moves: Moves) -> list[Spot]:
        by_name = {spot.name: spot for spot in moves.spots if spot.piece.value}
        return [by_name[name] for name in self._selected if name in by_name]

    def action(self, moves: Moves) -> Any:
        """That of the selection, once it is complete."""
        if moves.entry and moves.selection and len(self._selected) == moves.selection.count:
            return typed_picks.selected(moves.entry, self.selected(moves))
        return None

    def pick(self, moves: Moves, spot: Spot) -> Any:
        """The action, if this pick makes a move."""
        if spot.piece.action is not None and not self.route:
            return spot.piece.action
        if moves.selection and spot.piece.value:
            others = [name for name in self._selected if name != spot.name]
            # One too many takes the place of the oldest.
            added = [*others, spot.name][-moves.selection.count :]
            self._selected = others if spot.name in self._selected else added
            return None
        route = [*self.route, spot.label]
        if len(route) > 1 and len(choices := moves.along(route)) == 1:
            self.clear()
            return choices[0].action
        self.route = route
        return None

    def start_from(self, name: str) -> None:
        """A second pick of the same cell puts its piece down again."""
        self.route = [] if self.route[:1] == [name] else [name]

    def take(self, moves: Moves, text: str) -> bool:
        """Pick what was typed of an unfinished move. False if it names nothing."""
        if spots := typed_picks.spots_named(moves, text):
            for spot in spots:
                self.pick(moves, spot)
            return True
        self.route = typed_picks.route_named(moves, text)[0]
        return bool(self.route)

    def shown_on(self, pointer: Pointer, moves: Moves) -> Pointer:
        """With what is picked. While a piece is in hand, a click takes up another."""
        if not self.route:
            return replace(pointer, picked={id(spot.piece) for spot in self.selected(moves)})
        others = {id(spot.piece): start_key(spot) for spot in moves.next_cells([])}
        picked = {id(moves.cells[name].piece) for name in self.route}
        return replace(
            pointer, keys=others | dict(pointer.keys), picked=picked, targets=pointer.keys
        )

    def hint(self, moves: Moves, spot: Spot) -> str:
        """What Enter does, with the cursor on this spot."""
        if moves.entry and moves.selection and spot.piece.value:
            if self.action(moves):
                names = listed(each.label.removeprefix("the ") for each in self.selected(moves))
                return f"Enter sends: {names}."
            return f"{len(self._selected)} of {moves.selection.count} picked."
        if self.route:
            return f"Enter moves {self.route[0]} to {spot.label}."
        if spot.piece.action is None:
            return f"Enter picks up {spot.label}."
        return f"Enter picks {spot.name}." if moves.numbered else f"Enter plays {spot.label}."
