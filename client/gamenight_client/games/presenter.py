"""What every game's presenter offers, and the part of it that is the same for all games."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from rich.text import Text

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt, printable
from gamenight_protocol.wording import listed, meanings

_WITHDRAWALS = {
    "resigned": "resigned",
    "left": "left the match",
    "timeout": "ran out of time",
    "removed": "was removed",
    "closed": "was withdrawn when the room closed",
}
_OUTCOMES = {"win": "You win!", "loss": "You lose.", "draw": "You draw."}


class NotAMove(GamenightError):
    """What was typed means nothing in this game."""


class IllegalMove(GamenightError):
    """What was typed is a move, but not one that can be made now."""


@dataclass(frozen=True)
class Move:
    action: Any
    """One of `state.legal`."""
    label: str
    words: tuple[str, ...]
    """What may be typed for it, in lower case, the usual word first."""
    keys: tuple[str, ...]
    """What may be pressed for it, by Textual's names, the usual key first."""
    default: bool = False
    """Whether Enter alone makes it."""


class Presenter(ABC):
    """Turns states into words. Every string is plain text: never read one as markup."""

    rapid = False
    """Moves come in bursts: play every key in order, and pass over those that are not legal."""

    def narrate(self, before: State | None, after: State) -> list[str]:
        """What happened between two states, in sentences. The result is not among them."""
        if before is not None and before.match != after.match:
            before = None
        known = len(before.withdrawn) if before else 0
        withdrawals = [_withdrawal(after, each) for each in after.withdrawn[known:]]
        return withdrawals + self._events(before, after)

    @abstractmethod
    def status(self, state: State) -> list[str]:
        """How the running match stands, in sentences."""

    def whose_turn(self, state: State) -> str:
        if state.result:
            return "The match is over."
        if state.legal:
            return "Your turn."
        return f"Waiting for {listed(player(state, seat) for seat in state.to_act)}."

    def headline(self, state: State) -> str:
        """Who won and why, in a sentence. Empty while the match runs."""
        if state.result is None:
            return ""
        if state.result.aborted is not None:
            reason = printable(state.result.aborted).rstrip(".")
            return f"The match was called off, and counts for nobody: {reason}."
        return self._headline(state, state.result)

    def summary(self, state: State) -> list[str]:
        """How each player finished, and who withdrew."""
        if state.result is None or state.result.aborted is not None:
            return []
        withdrawals = [_withdrawal(state, each) for each in state.withdrawn]
        return self._summary(state, state.result) + withdrawals

    def own_outcome(self, state: State) -> str:
        """As in "You win!". Empty for a spectator, and for a match without a result."""
        if state.result is None or state.result.aborted is not None or state.seat is None:
            return ""
        return _OUTCOMES[state.result.outcomes[state.seat]]

    def result(self, state: State) -> list[str]:
        """The summary, and then the headline."""
        return [*self.summary(state), self.headline(state)] if state.result else []

    @abstractmethod
    def moves(self, state: State) -> list[Move]:
        """One for each of `state.legal`."""

    def question(self, state: State) -> str:
        """What to ask the player whose turn it is."""
        return f"{listed((move.words[0] for move in self.moves(state)), 'or').capitalize()}?"

    def how_to_move(self, state: State) -> str:
        return f"Type {listed((move.words[0] for move in self.moves(state)), 'or')}."

    def parse(self, state: State, typed: str) -> Any:
        """The action that was typed. Raises `NotAMove` or `IllegalMove`."""
        moves = self.moves(state)
        found = meanings(typed, {index: move.words for index, move in enumerate(moves)})
        if not typed.strip():
            found = [index for index, move in enumerate(moves) if move.default]
        if len(found) != 1:
            raise self._not_a_move(state, typed)
        return moves[found[0]].action

    def split(self, typed: str) -> list[str]:
        """The moves in a line, each to be parsed in its turn."""
        return [typed]

    def picture(self, state: State, *, unicode: bool = True, width: int = 80) -> Text:
        """The table in lines of text, which need no colour to be read. It may be empty."""
        return Text()

    @abstractmethod
    def _events(self, before: State | None, after: State) -> list[str]: ...

    def _headline(self, state: State, result: Result) -> str:
        winners = players_with(state, result, "win")
        if winners:
            return f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}."
        level = players_with(state, result, "draw")
        return f"It is a draw for {listed(level)}." if level else "Nobody wins."

    def _summary(self, state: State, result: Result) -> list[str]:
        return [
            f"{player(state, seat)}: {outcome}, with a score of {result.scores[seat]}."
            for seat, outcome in enumerate(result.outcomes)
        ]

    def _not_a_move(self, state: State, typed: str) -> NotAMove:
        problem = f"{excerpt(typed)!r} is not a move. " if typed.strip() else ""
        return NotAMove(problem + self.how_to_move(state))


def player(state: State, seat: Seat) -> str:
    return printable(state.players[seat])


def players_with(state: State, result: Result, outcome: str) -> list[str]:
    return [player(state, seat) for seat, each in enumerate(result.outcomes) if each == outcome]


def _withdrawal(state: State, withdrawal: Withdrawal) -> str:
    return f"{player(state, withdrawal.seat)} {_WITHDRAWALS.get(withdrawal.reason, 'withdrew')}."
