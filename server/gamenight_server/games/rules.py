"""What a game must provide. All of it is pure: no clock, no I/O, no randomness but the seed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import ActionT, OptionsT, Spec, ViewT
from gamenight_protocol.scenes.scene import Cards, Dice, Grid, Scene
from gamenight_protocol.terms import Level, Outcome, Seat
from gamenight_server.games.facts import Facts

StateT = TypeVar("StateT")

_BUILT_IN = f"{__package__}."


class Verdict(NamedTuple):
    outcomes: Sequence[Outcome]
    scores: Sequence[int]


@dataclass(frozen=True, slots=True)
class BaseTurn(Generic[OptionsT, ActionT, ViewT]):
    """What every house bot is told when it has to move."""

    options: OptionsT
    seat: Seat
    view: ViewT
    legal: Sequence[ActionT]
    luck: Seed
    """This seed is new for each move, and is of no use in working out the deal."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BotTurn(BaseTurn[OptionsT, ActionT, ViewT]):
    """All that a game's own strategy is told. Later releases may add fields."""

    level: Level


class Rules(ABC, Generic[OptionsT, StateT, ActionT, ViewT]):
    """A game. States are immutable and compare by value; only views leave the server."""

    spec: Spec[OptionsT, ActionT, ViewT]
    cover: Cards | Dice | Grid | None = None
    """A few pieces that stand for the game, in a lobby that has room for pictures."""
    earlier_versions: tuple[int, ...] = ()
    """Versions that differ from this one only in having no `result_without`."""

    @abstractmethod
    def start(self, options: OptionsT, seats: int, seed: Seed, round: int) -> StateT:
        """Deal. `round` counts the room's matches so far, for taking turns to go first."""

    @abstractmethod
    def to_act(self, state: StateT) -> tuple[Seat, ...]:
        """Whose turn it is: nobody's when the match is over, several seats' in a race."""

    @abstractmethod
    def apply(self, state: StateT, seat: Seat, action: ActionT) -> StateT:
        """Make a move. The server has checked that it is this seat's turn, and a legal action."""

    @abstractmethod
    def withdraw(self, state: StateT, seat: Seat) -> StateT:
        """Take a seat out for good, on its turn or not. If it has finished, change nothing."""

    @abstractmethod
    def result(self, state: StateT) -> Verdict:
        """Each seat's outcome and score, once the match is over."""

    @abstractmethod
    def view(self, state: StateT, viewer: Seat | None) -> ViewT:
        """All that a seat, or a spectator (None), may know."""

    @abstractmethod
    def legal_actions(self, view: ViewT) -> Sequence[ActionT]:
        """The moves of a seat whose turn it is. They come from its view, so they cannot leak."""

    def result_without(self, state: StateT, resigners: Collection[Seat]) -> Verdict:
        """In place of `result`, if these seats resigned or left before their own play was over.

        Define this to make them lose, and to rank the others without them.
        """
        return self.result(state)

    def scene(self, view: ViewT, facts: Facts[ActionT]) -> Scene | None:
        """What a viewer is shown. It never gets the state, so it cannot leak.

        With None, a scene is derived from the view.
        """
        return None

    def rematch_options(self, options: OptionsT, seed: Seed) -> OptionsT:
        """The room's options from now on, given those and the seed of the match that has ended."""
        return options

    def redeal(self, state: StateT, viewer: Seat | None, seed: Seed) -> StateT | None:
        """The same match with all that the viewer may not know dealt anew from `seed`.

        House bots search such states, and `gamenight check` looks for leaks with them. A seed
        that the state keeps must be replaced too. None means that it is not offered.
        """
        return None

    def estimate_for_bot(self, state: StateT) -> Sequence[float]:
        """How well each seat stands in an unfinished match, on any scale where more is better.

        Define this if matches are long: the search then need not play each one to its end.
        """
        return ()

    def choose_for_bot(self, turn: BotTurn[OptionsT, ActionT, ViewT]) -> ActionT:
        """One of `turn.legal`. Define this to give house bots a strategy in place of the search.

        It runs in another process, and must take all its chance from `turn.luck`.
        """
        return turn.luck.choice(turn.legal)


AnyRules: TypeAlias = Rules[Any, Any, Any, Any]


def is_built_in(rules: AnyRules) -> bool:
    """The tests hold these games to their promises, so a server need not check them as it plays."""
    return type(rules).__module__.startswith(_BUILT_IN)


def plays_version(rules: AnyRules, version: int) -> bool:
    return version == rules.spec.version or version in rules.earlier_versions


def defines(rules: AnyRules, method: str) -> bool:
    """Whether a game has its own version of one of the optional methods."""
    return getattr(type(rules), method) is not getattr(Rules, method)
