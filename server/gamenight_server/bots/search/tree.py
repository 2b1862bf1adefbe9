"""Information-set Monte Carlo tree search: which move to try next, and which to make in the end.

A node is what can be seen, not the moves that led there: the bot's own view where it is to act,
and the spectators' view where a rival is. So the bot never plans on a card that it will not have
seen, and no rival answers a move that was made in secret.

Only arithmetic that is exact to the last bit is used, so that no machine finds another move. That
rules out `log`, and `sum` of floats.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from math import inf, sqrt
from typing import Any, Final, NamedTuple

import msgspec

from gamenight_protocol.codec import encode
from gamenight_protocol.terms import Seat
from gamenight_server.bots.search.guess import is_exact
from gamenight_server.bots.search.playouts import MAX_PLAYOUT_MOVES, Played, Playouts
from gamenight_server.bots.search.proofs import Proof, prove
from gamenight_server.bots.strategy import Situation
from gamenight_server.games.rules import AnyRules


class _Tuning(NamedTuple):
    """How a node shares out its visits."""

    exploration: float
    prior_visits: int
    """An action's prior counts as this many visits."""
    order_penalty: float
    """The prior loses this much for each action of the same kind that is listed before it."""


_EXACT: Final = _Tuning(0.4, 2, 0.0)
# Luck drowns most of what a few hundred playouts could tell. So the search leans on priors, and
# on games listing modest moves first. A rival who tried everything would make wild bids look good.
_GUESSING_BOT: Final = _Tuning(0.7, 6, 0.12)
_GUESSING_RIVAL: Final = _Tuning(0.1, 10, 0.03)
PENALTY_HALVING_VISITS: Final = 100
"""The penalty fades as a node is visited, so that no move is too far down the list to be found."""


@dataclass(slots=True)
class _Edge:
    visits: int = 0
    total: float = 0.0
    offered: int = 0
    """How often it could have been chosen, since what is legal may change with the deal."""
    proof: Proof | None = None

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else 0.0


@dataclass(slots=True)
class _Node:
    seat: Seat
    state: Any
    """This is kept only where nothing is hidden."""
    provable: bool
    visits: int = 0
    edges: defaultdict[bytes, _Edge] = field(default_factory=lambda: defaultdict(_Edge))
    proof: Proof | None = None


def best_move(rules: AnyRules, situation: Situation[Any, Any, Any], work: int) -> Any:
    if len(situation.legal) == 1:
        return situation.legal[0]
    return _Search(rules, situation, work).run()


class _Search:
    def __init__(self, rules: AnyRules, situation: Situation[Any, Any, Any], work: int) -> None:
        self._rules = rules
        self._situation = situation
        self._bot = situation.seat
        self._exact = is_exact(rules)
        self._playouts = Playouts(rules, situation, work)
        self._nodes: defaultdict[tuple[int, Seat, bytes], list[_Node]] = defaultdict(list)
        self._places = cache(partial(_places, kind_of=cache(_kind)))
        # Shuffled, so that a search too short to try every move has no favourite corner.
        legal = situation.luck.shuffled(situation.legal) if self._exact else situation.legal
        self._actions = {encode(action): action for action in legal}
        self._root = self._new_node(situation.guess, self._bot, legal, depth=0)

    def run(self) -> Any:
        while self._playouts.work_left > 0 and not self._root.proof:
            self._visit()
            if self._situation.report_progress:
                self._situation.report_progress()
        return self._actions[self._final_choice()]

    def _visit(self) -> None:
        """Go down the tree, add one node, play the match out, and tell each edge on the way."""
        rules, playouts, node = self._rules, self._playouts, self._root
        unproven = [key for key in self._actions if not node.edges[key].proof]
        key = unproven[self._select(node, unproven)]
        action, state = self._actions[key], self._deal(node.edges[key].visits)
        path: list[tuple[_Node, _Edge]] = []
        played: list[Played] = []
        is_new = False
        while True:
            path.append((node, node.edges[key]))
            played.append((node.seat, key))
            if proof := node.edges[key].proof:
                break
            state = playouts.apply(state, node.seat, action)
            if is_new or len(played) >= MAX_PLAYOUT_MOVES or not (to_act := rules.to_act(state)):
                break
            seat = playouts.mover(to_act)
            view = rules.view(state, seat)
            legal = playouts.legal(view)
            node, is_new = self._node_for(state, seat, view, legal, depth=len(played))
            if proof := node.proof:
                break
            keys = list(map(encode, legal))
            chosen = self._select(node, keys)
            key, action = keys[chosen], legal[chosen]
        worth = proof.worth if proof else playouts.finish(state, played)
        playouts.learn(played, worth)
        for node, edge in reversed(path):
            edge.visits += 1
            edge.total += worth[node.seat]
            edge.proof = edge.proof or (proof if node.provable else None)
            proof = self._settle(node) if edge.proof else None

    def _deal(self, number: int) -> Any:
        """Each move's nth visit has the same deal and luck, so that moves are compared fairly."""
        luck, guess = self._situation.luck, self._situation.guess
        self._playouts.restart_luck(luck.below(2**32, "playout", number))
        if self._exact:
            return guess
        return self._rules.redeal(guess, self._bot, luck.derive("deal", number))

    def _node_for(
        self, state: Any, seat: Seat, view: Any, legal: Sequence[Any], depth: int
    ) -> tuple[_Node, bool]:
        seen = view if self._exact or seat == self._bot else self._rules.view(state, None)
        # With the depth in its key, a position that comes round again makes no loop in the tree.
        alike = self._nodes[depth, seat, encode(seen)]
        for node in alike:
            # A view may leave out something that a proof depends on, such as a count of moves.
            if not self._exact or node.state == state:
                return node, False
        alike.append(self._new_node(state, seat, legal, depth))
        return alike[-1], True

    def _new_node(self, state: Any, seat: Seat, legal: Sequence[Any], depth: int) -> _Node:
        rules, playouts = self._rules, self._playouts
        provable = self._exact and len(rules.to_act(state)) == 1
        node = _Node(seat, state if self._exact else None, provable)
        if provable:
            for action in legal:
                after = playouts.apply(state, seat, action)
                proof = None if rules.to_act(after) else Proof(playouts.worth(after), depth + 1)
                node.edges[encode(action)].proof = proof
            self._settle(node)
        return node

    def _settle(self, node: _Node) -> Proof | None:
        node.proof = prove([edge.proof for edge in node.edges.values()], node.seat, self._bot)
        return node.proof

    def _select(self, node: _Node, keys: Sequence[bytes]) -> int:
        """The upper confidence bound, with `bit_length` for the logarithm."""
        guessing = _GUESSING_BOT if node.seat == self._bot else _GUESSING_RIVAL
        exploration, prior_visits, penalty = _EXACT if self._exact else guessing
        node.visits += 1
        penalty /= 1 + node.visits / PENALTY_HALVING_VISITS
        self._playouts.work_left -= 2 * len(keys)
        places = self._places(tuple(keys))
        best, chosen = -inf, 0
        for at, prior in enumerate(self._playouts.priors(node.seat, keys)):
            edge = node.edges[keys[at]]
            edge.offered += 1
            if edge.proof:
                bound = edge.proof.worth[node.seat]
            else:
                visits = edge.visits + prior_visits
                bound = (edge.total + prior_visits * (prior - penalty * places[at])) / visits
                bound += exploration * sqrt(edge.offered.bit_length() / visits)
            if bound > best:
                best, chosen = bound, at
        return chosen

    def _final_choice(self) -> bytes:
        """The best of the proven moves, unless the most tried of the others promises more."""
        bot, edges = self._bot, self._root.edges
        proofs = {key: proof for key in self._actions if (proof := edges[key].proof)}
        unproven = [key for key in self._actions if key not in proofs]
        most_visited = max(
            unproven, key=lambda key: (edges[key].visits, edges[key].total), default=None
        )
        if most_visited is not None and not proofs:
            return most_visited
        best_proven = max(
            proofs,
            key=lambda key: (
                proofs[key].worth[bot],
                proofs[key].length_preference(bot),
                edges[key].mean,
            ),
        )
        if most_visited is None or proofs[best_proven].wins(bot):
            return best_proven
        is_better = (
            proofs[best_proven].loses(bot)
            or edges[most_visited].mean > proofs[best_proven].worth[bot]
        )
        return most_visited if is_better else best_proven


def _places(keys: Sequence[bytes], kind_of: Callable[[bytes], str]) -> list[int]:
    """For each action, how many of its kind are listed before it."""
    listed: Counter[str] = Counter()
    places = []
    for kind in map(kind_of, keys):
        places.append(listed[kind])
        listed[kind] += 1
    return places


def _kind(key: bytes) -> str:
    """Actions are of a kind if they differ only in their numbers, as bids do."""
    return re.sub(r"-?\d+", "", repr(msgspec.msgpack.decode(key)))
