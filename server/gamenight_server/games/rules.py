"""What a game must provide. All of it is pure: no clock, no I/O, no randomness but the seed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import ActionT, OptionsT, Spec, ViewT
from gamenight_protocol.scenes.scene import Cards, Dice, Grid, Scene
from gamenight_protocol.terms import Level, Seat
from gamenight_server.games.facts import Facts
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.packs import Item, PackFormat
from gamenight_server.games.verdict import Verdict

StateT = TypeVar("StateT")

FIRST_GAMES = ("simple21", "blackjack", "connect4", "2048")
_BUILT_IN = f"{__package__}."


class Deadline(NamedTuple):
    phase: Hashable
    """The clock starts afresh when this changes. It must change in `time_up`."""
    seconds: float
    text: str = ""
    """What happens at the end, as in "Then the answer is shown."."""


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
    pack_format: PackFormat | None = None
    """A game that has one needs an option `pack`, `items_needed` and `add_items`."""
    timeout_words: str = ""
    """What `move_on_timeout`, or else `withdraw`, does, in words that follow "Move in time, or"."""
    earlier_versions: tuple[int, ...] = ()
    """Versions that differ from this one only in having no `result_without`."""

    @abstractmethod
    def start(self, options: OptionsT, seats: int, seed: Seed, round: int) -> StateT:
        """Deal. `round` counts the room's matches so far, for taking turns to go first."""

    @abstractmethod
    def to_act(self, state: StateT) -> tuple[Seat, ...]:
        """Whose turn it is: several seats' in a race. With nobody, and no deadline, it is over."""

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

    def open_move(self, view: ViewT, action: ActionT) -> ActionT:
        """Check a move that is not in `legal_actions`, on the viewer's turn or not.

        Return the action to apply, tidied if need be, or raise `Illegal` with the reason.
        """
        raise Illegal("That move is not possible now.")

    def move_on_timeout(self, view: ViewT) -> ActionT | None:
        """The move that is made for a player whose turn timer runs out, who then stays in.

        With None, they are withdrawn.
        """
        return None

    def deadline(self, state: StateT) -> Deadline | None:
        """Of the present phase. It takes the place of the turn timer, and everyone is shown it."""
        return None

    def time_up(self, state: StateT) -> StateT:
        """What follows when the deadline has passed."""
        return state

    def apply_timed(self, state: StateT, seat: Seat, action: ActionT, seconds: float) -> StateT:
        """In place of `apply` while there is a deadline, with the time that the phase has run."""
        return self.apply(state, seat, action)

    def items_needed(self, options: OptionsT, seats: int) -> int:
        """How many to draw from the pack. A match gets fewer if the pack has fewer."""
        return 0

    def add_items(self, state: StateT, items: Sequence[Item]) -> StateT:
        """The first state, given the items that were drawn. This is called right after `start`."""
        return state

    def check_item(self, item: Item) -> None:
        """Raise `Illegal` if this item of a pack is of no use to the game."""
        return

    def strike(self, state: StateT, seat: Seat) -> StateT:
        """Take out all that the seat has typed and that is, or will be, on show.

        Define this if players type anything. It is how a muted guest's text stays unseen.
        """
        return state

    def author(self, state: StateT, number: int) -> Seat | None:
        """Who typed the answer that is on show with this number, so that it can be struck out."""
        return None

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
        """A legal or an open move. Define this to give house bots a strategy, and not the search.

        It runs in another process, and must take all its chance from `turn.luck`.
        """
        return turn.luck.choice(turn.legal)


AnyRules: TypeAlias = Rules[Any, Any, Any, Any]


def is_built_in(rules: AnyRules) -> bool:
    """The tests hold these games to their promises, so a server need not check them as it plays."""
    return type(rules).__module__.startswith(_BUILT_IN)


def is_shipped(rules: AnyRules) -> bool:
    """Whether it is built in, and a plug-in may have its name. None may have the first four's."""
    return is_built_in(rules) and rules.spec.name not in FIRST_GAMES


def plays_version(rules: AnyRules, version: int) -> bool:
    return version == rules.spec.version or version in rules.earlier_versions


def defines(rules: AnyRules, method: str) -> bool:
    """Whether a game has its own version of one of the optional methods."""
    return getattr(type(rules), method) is not getattr(Rules, method)
