"""Blackjack in words and pictures."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from gamenight_client.games.cards import Face, draw_cards
from gamenight_client.games.presenter import IllegalMove, Move, Presenter, player, players_with
from gamenight_protocol.games.blackjack import SPEC, TARGET, Card, Count, Event, View
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Seat
from gamenight_protocol.wording import counted, listed, meanings

SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

_SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_HIT_WORDS = ("hit", "take", "card", "yes")
_MOVES = {
    "hit": ("Hit", _HIT_WORDS, ("h", "t")),
    "stand": ("Stand", ("stand", "stay", "stick", "pass", "no"), ("s", "p")),
}
_REASONS = {
    "over": "loses: {total} is over 21",
    "dealer_over": "wins with {total}: the dealer is over 21",
    "higher": "wins: {total} beats the dealer's {dealer}",
    "equal": "draws: {total} equals the dealer's {dealer}",
    "lower": "loses: the dealer's {dealer} beats {total}",
}


def card_name(card: Card) -> str:
    """As in "ace of spades"."""
    return f"{_RANKS.get(card[0], card[0])} of {_SUITS[card[1]]}"


def card_face(card: Card, *, unicode: bool = True) -> Face:
    rank, suit = card[0], card[1]
    sign = SUIT_SIGNS[suit] if unicode else suit
    return Face("10" if rank == "T" else rank, sign, "red" if suit in "HD" else "")


def total_of(count: Count) -> str:
    """As in "15", "7 or 17" or "24, over 21"."""
    if count.over:
        return f"{count.total}, over {TARGET}"
    undecided = count.stage != "done" and count.best_total != count.total
    return f"{count.total} or {count.best_total}" if undecided else str(count.total)


class Blackjack(Presenter):
    def status(self, state: State) -> list[str]:
        view = SPEC.read_view(state.view)
        lines = [f"The dealer shows {_named(view.dealer)}, and has one card hidden."]
        for seat, (hand, count) in enumerate(zip(view.hands, view.counts, strict=True)):
            subject = "You have" if seat == state.seat else f"{player(state, seat)} has"
            lines.append(f"{subject} {_named(hand)}: {total_of(count)}.")
        return lines

    def moves(self, state: State) -> list[Move]:
        count = _own_count(state)
        if count is None:
            return []
        if count.stage == "choosing_aces":
            return [_promotion(action, count) for action in state.legal]
        return [Move(action, *_MOVES[action["move"]], count.over) for action in state.legal]

    def question(self, state: State) -> str:
        count = _own_count(state)
        if count and count.stage == "choosing_aces":
            return (
                f"How many aces count 11, from 0 to {count.aces}? "
                f"[{count.best_high}, for {count.best_total}]"
            )
        if count and count.over:
            return f"You are over {TARGET}, and can only stand. [stand]"
        return super().question(state)

    def parse(self, state: State, typed: str) -> Any:
        count = _own_count(state)
        if count and count.over and meanings(typed, {"hit": _HIT_WORDS}):
            raise IllegalMove(f"You are over {TARGET}, so you cannot hit. Type stand.")
        return super().parse(state, typed)

    def picture(self, state: State, *, unicode: bool = True, width: int = 80) -> Text:
        view = SPEC.read_view(state.view)
        hidden = [None] if view.reasons is None else []
        rows: list[tuple[str, Sequence[Card | None]]] = [
            (f"Dealer: {view.dealer_total}{' showing' if hidden else ''}", [*view.dealer, *hidden])
        ]
        for seat, hand in enumerate(view.hands):
            rows.append((f"{player(state, seat)}: {total_of(view.counts[seat])}", hand))
        lines = []
        for title, cards in rows:
            faces = [card_face(card, unicode=unicode) if card else None for card in cards]
            lines += [Text(title), draw_cards(faces, unicode=unicode, width=width)]
        return Text("\n").join(lines)

    def _events(self, before: State | None, after: State) -> list[str]:
        told = len(SPEC.read_view(before.view).events) if before else 0
        return [_sentence(after, event) for event in SPEC.read_view(after.view).events[told:]]

    def _headline(self, state: State, result: Result) -> str:
        view = SPEC.read_view(state.view)
        if len(state.players) == 1:
            return _verdict(state, view, 0)
        if winners := players_with(state, result, "win"):
            return f"{listed(winners)} {'beats' if len(winners) == 1 else 'beat'} the dealer."
        return "Nobody beats the dealer."

    def _summary(self, state: State, result: Result) -> list[str]:
        view = SPEC.read_view(state.view)
        seats = range(len(state.players)) if len(state.players) > 1 else ()
        dealer = f"The dealer has {view.dealer_total}."
        return [dealer, *(_verdict(state, view, seat) for seat in seats)]


def _own_count(state: State) -> Count | None:
    return None if state.seat is None else SPEC.read_view(state.view).counts[state.seat]


def _promotion(action: Any, count: Count) -> Move:
    high = action["high"]
    words = [str(high), f"aces {high}"]
    if high in (0, count.aces):
        words.append("all" if high else "none")
    label = f"{counted(high, 'ace')} as 11"
    return Move(action, label, tuple(words), (str(high),), default=high == count.best_high)


def _named(cards: Sequence[Card]) -> str:
    return listed(f"the {card_name(card)}" for card in cards)


def _verdict(state: State, view: View, seat: Seat) -> str:
    reason = _REASONS[view.reasons[seat]] if view.reasons else "has {total}"
    why = reason.format(total=view.counts[seat].total, dealer=view.dealer_total)
    return f"{player(state, seat)} {why}."


def _sentence(state: State, event: Event) -> str:
    name = "The dealer" if event.seat is None else player(state, event.seat)
    total = f"{event.total}, over {TARGET}" if event.total > TARGET else str(event.total)
    if event.card:
        verb = "turns over" if event.move == "reveal" else "draws"
        return f"{name} {verb} the {card_name(event.card)}: {total}."
    if event.move == "aces":
        return f"{name} counts {counted(event.high or 0, 'ace')} as 11: {total}."
    return f"{name} stands on {total}."
