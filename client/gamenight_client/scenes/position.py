"""One state of a match with its scene, in words. Every string is plain text, never markup."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from gamenight_protocol.messages import State
from gamenight_protocol.scenes.checked import BadScene, checked
from gamenight_protocol.scenes.scene import (
    Card,
    Cards,
    Dice,
    Die,
    Figure,
    Grid,
    Group,
    Leaf,
    News,
    Scene,
    Text,
    leaves,
)
from gamenight_protocol.scenes.withdrawals import why_withdrawn
from gamenight_protocol.terms import Outcome
from gamenight_protocol.text import printable
from gamenight_protocol.wording import listed

_OUTCOMES = {"win": "You win!", "loss": "You lose.", "draw": "You draw."}
_TOO_NEW = "The server is too new for this client to draw its game. Upgrade gamenight here."
MOST_CELLS_TOLD = 4
_RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


class Position:
    def __init__(self, state: State) -> None:
        self.state = state
        self.names = [printable(name) for name in state.players]
        self._unreadable = False
        try:
            self.scene = checked(_as_text(state.scene), state.legal)
        except (BadScene, RecursionError):
            # An empty scene is given a choice for each legal move, so the match can go on.
            self.scene, self._unreadable = checked(Scene([]), state.legal), True

    @property
    def is_puzzle(self) -> bool:
        """Played alone and fast, for a score: nobody loses one, and Enter starts another."""
        return self.scene.rapid and len(self.names) == 1

    def news_since(self, before: "Position | None", *, minor: bool = True) -> list[str]:
        """What has happened, in sentences. The result is not among them."""
        if self._unreadable and not (before and before._unreadable):
            return [_TOO_NEW]
        withdrawals = self._withdrawals(since=len(before.state.withdrawn) if before else 0)
        if self.scene.news is None and self.scene.rapid and not minor:
            return withdrawals
        if self.scene.news is None:
            return withdrawals + (self._changes(before) if before else [])
        told = {each.number for each in before._news()} if before else set()
        # At a shared keyboard the scene also changes by becoming the next player's.
        minor = minor and before is not None and before.state.seat == self.state.seat
        fresh = (each for each in self._news() if each.number not in told)
        return withdrawals + [each.text for each in fresh if minor or not each.minor]

    def status(self) -> list[str]:
        """How the match stands, for whoever cannot see the picture."""
        scene = self.scene
        return list(scene.status or filter(None, map(_in_words, [*scene.table, *scene.aside])))

    def whose_turn(self) -> str:
        if self.state.result:
            return "The match is over."
        if self.state.legal:
            return "Your turn."
        return f"Waiting for {listed(self.names[seat] for seat in self.state.to_act)}."

    def headline(self) -> str:
        """Who won and why, in a sentence. Empty while the match runs."""
        result = self.state.result
        if result is None:
            return ""
        if result.aborted is not None:
            reason = printable(result.aborted).rstrip(".")
            return f"The match was called off, and counts for nobody: {reason}."
        if self.scene.headline:
            return self.scene.headline
        if winners := self._finishers("win"):
            return f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}."
        level = self._finishers("draw")
        return f"It is a draw for {listed(level)}." if level else "Nobody wins."

    def summary(self) -> list[str]:
        """How each player finished, and who withdrew."""
        result = self.state.result
        if result is None or result.aborted is not None:
            return []
        finishes = zip(self.names, result.outcomes, result.scores, strict=False)
        usual = [
            f"{name}: {outcome}, with a score of {score}." for name, outcome, score in finishes
        ]
        lines = usual if self.scene.summary is None else self.scene.summary
        return [*lines, *self._withdrawals(since=0)]

    def own_outcome(self) -> str:
        """As in "You win!". Empty for a spectator, and where there is nothing to say."""
        result, seat = self.state.result, self.state.seat
        if result is None or result.aborted is not None or seat is None or self.is_puzzle:
            return ""
        return _OUTCOMES[result.outcomes[seat]]

    def _news(self) -> Iterator[News]:
        return (each for each in self.scene.news or () if isinstance(each, News))

    def _changes(self, before: "Position") -> list[str]:
        """For a scene without news: who has moved, and what now reads differently."""
        earlier, now = before.state, self.state
        if now.result and now.result.aborted is not None:
            return []
        # In a race, the rivals' every move would bury all else.
        if earlier.view == now.view or (len(earlier.to_act) > 1 and earlier.turn == now.turn):
            return []
        moved = len(earlier.to_act) == 1 and len(earlier.withdrawn) == len(now.withdrawn)
        mover = [f"{self.names[earlier.to_act[0]]} moves."] if moved else []
        known = before.status() if earlier.seat == now.seat else self.status()
        changed = [f"{line.rstrip('.')}." for line in self.status() if line not in known]
        changed[:0] = _changed_cells(before.scene, self.scene) if earlier.seat == now.seat else []
        return [" ".join(mover + changed)] if mover or changed else []

    def _finishers(self, outcome: Outcome) -> list[str]:
        outcomes = self.state.result.outcomes if self.state.result else ()
        return [self.names[seat] for seat, each in enumerate(outcomes) if each == outcome]

    def _withdrawals(self, since: int) -> list[str]:
        """But for one that the headline tells."""
        reasons = why_withdrawn(self.state.withdrawn[since:]).items()
        told = (f"{self.names[seat]} {why}" for seat, why in reasons)
        return [f"{each}." for each in told if each not in self.headline()]


def piece_in_words(piece: Card | Die) -> str:
    if piece.words:
        return piece.words
    if isinstance(piece, Die):
        return str(piece.face or "hidden")
    if piece.suit and piece.rank:
        return f"the {_RANKS.get(piece.rank, piece.rank)} of {piece.suit}"
    return f"{piece.colour or ''} {piece.rank}".strip() if piece.rank else "hidden"


def cell_name(row: int, column: int) -> str:
    return f"{ascii_lowercase[column]}{row + 1}"


def _changed_cells(before: Scene, after: Scene) -> list[str]:
    def marks(scene: Scene) -> dict[str, str]:
        return {
            f"Column {c + 1}, row {r + 1}" if grid.drop else f"Cell {cell_name(r, c)}": (
                cell.words or cell.text or cell.colour or "empty"
            )
            for grid in leaves(scene)
            if isinstance(grid, Grid)
            for r, row in enumerate(grid.rows)
            for c, cell in enumerate(row)
        }

    earlier = marks(before)
    changed = [f"{at} is {mark}." for at, mark in marks(after).items() if earlier.get(at) != mark]
    return changed if len(changed) <= MOST_CELLS_TOLD else []


def _in_words(node: Leaf | Group) -> str:
    """A grid has no words but the news of its moves."""
    match node:
        case Group():
            inside = ", ".join(filter(None, map(_in_words, node.nodes)))
            return inside and f"{node.title}: {inside}"
        case Cards(pieces, caption) | Dice(pieces, caption):
            names = [piece_in_words(piece) for piece in pieces]
            shown = f"{len(names)} hidden" if set(names) == {"hidden"} else listed(names)
            return (shown if names else "none") + (f" ({caption})" if caption else "")
        case Figure():
            return f"{node.label}: {node.value} {node.note}".strip(": ")
    return node.text if isinstance(node, Text) else ""


def _as_text(value: Any) -> Any:
    """With every string made harmless to a terminal, but the actions left as they came."""
    if isinstance(value, dict):
        return {_as_text(k): v if k == "action" else _as_text(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_as_text(each) for each in value]
    return printable(value) if isinstance(value, str) else value
