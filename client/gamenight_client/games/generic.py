"""Any game at all, from nothing but its view and its legal actions."""

from collections.abc import Mapping

from gamenight_client.games.presenter import Move, Presenter, player
from gamenight_protocol.messages import State
from gamenight_protocol.text import printable
from gamenight_protocol.wording import folded

NUMBER_KEYS = 9


def in_words(value: object, *, nested: bool = False) -> str:
    """A value off the wire, on one line and without a program's punctuation."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_field(k)} {in_words(v, nested=True)}" for k, v in value.items())
        return f"({pairs})" if nested else pairs
    if isinstance(value, list | tuple):
        items = ", ".join(in_words(item, nested=True) for item in value)
        return f"[{items}]" if nested else items or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else printable(str(value))


class Generic(Presenter):
    def status(self, state: State) -> list[str]:
        # Views speak of seats by their numbers on the wire, so here they count from 0.
        seats = ", ".join(
            f"{seat} is {player(state, seat)}{' (you)' if seat == state.seat else ''}"
            for seat in range(len(state.players))
        )
        return [f"Seats: {seats}.", *_fields(state.view)]

    def moves(self, state: State) -> list[Move]:
        moves = []
        for number, action in enumerate(state.legal, start=1):
            label = _label(action)
            keys = (str(number),) if number <= NUMBER_KEYS else ()
            # A label that is itself a number must not be mistaken for a place in the list.
            words = (str(number),) if label.isdecimal() else (str(number), folded(label))
            moves.append(Move(action, label, words, keys))
        return moves

    def question(self, state: State) -> str:
        offer = "".join(f"  {move.words[0]}. {move.label}\n" for move in self.moves(state))
        return f"{offer}Which move?"

    def how_to_move(self, state: State) -> str:
        return f"Type the number of a move, from 1 to {len(state.legal)}."

    def _events(self, before: State | None, after: State) -> list[str]:
        if before is None or before.view == after.view:
            return []
        earlier = _fields(before.view)
        changed = "; ".join(line for line in _fields(after.view) if line not in earlier)
        moved = len(before.to_act) == 1 and len(before.withdrawn) == len(after.withdrawn)
        mover = f"{player(after, before.to_act[0])} moves. " if moved else ""
        return [mover + changed]

    def summary(self, state: State) -> list[str]:
        summary = super().summary(state)
        return [*_fields(state.view), *summary] if summary else []


def _fields(view: object) -> list[str]:
    if not isinstance(view, Mapping):
        return [in_words(view)]
    return [f"{_field(name).capitalize()}: {in_words(value)}" for name, value in view.items()]


def _field(name: object) -> str:
    return printable(str(name)).replace("_", " ")


def _label(action: object) -> str:
    """A word stands for itself, and anything else needs its field's name: "bid, amount 3"."""
    if not isinstance(action, Mapping):
        return in_words(action)
    parts = [
        printable(value) if isinstance(value, str) else in_words({name: value})
        for name, value in action.items()
    ]
    return ", ".join(parts) or "move"
