"""A hand played by rules of thumb, fast enough to be tried a thousand times for one move.

A card is one bit, and a higher card of a suit is a higher bit, so a set of cards is a number.
Each rule looks only at the player's own cards and at those that have fallen.
"""

from collections.abc import Iterable, Sequence
from typing import Final

from gamenight_server.games import DECK, RANKS, Seat
from gamenight_server.games.hearts.spec import View, points_in

BIT: Final = {card: 1 << number for number, card in enumerate(DECK)}
CARD: Final = {bit: card for card, bit in BIT.items()}


def bits(cards: Iterable[str]) -> int:
    return sum(map(BIT.__getitem__, cards))


_SUITS: Final = tuple(bits(card for card in DECK if card[1] == suit) for suit in "CDHS")
_CLUBS, _DIAMONDS, _HEARTS, _SPADES = _SUITS
_SUIT_OF: Final = {bit: suit for bit in CARD for suit in _SUITS if bit & suit}
_QUEEN: Final = BIT["QS"]
_ABOVE_QUEEN: Final = bits(["KS", "AS"])
_POINTS: Final = {bit: points_in([card]) for card, bit in BIT.items()}
_ALARMING: Final = frozenset([*range(4, 13), *range(16, 26)])
"""Whoever alone has taken such points has several hearts, and may be shooting the moon."""
_FIRST_ROUND: Final = 8
"""While the others hold this many of a suit, each of them can most likely follow it."""


class Table:
    """What everyone can see of a hand under way."""

    __slots__ = ("best", "live", "points", "taken", "trick", "turn", "winner")

    def __init__(self, view: View) -> None:
        assert view.trick
        self.live = bits(DECK) - sum(bits(trick.cards) for trick in view.tricks)
        """The cards that have not been played."""
        self.taken = list(view.taken)
        self.turn = self.winner = view.trick.leader
        self.trick = self.best = self.points = 0
        """How many cards the trick has, the one that is winning it, and the points in it."""
        for card in view.trick.cards:
            self.play(BIT[card])

    def copy(self) -> "Table":
        twin = object.__new__(Table)
        twin.best, twin.live, twin.points = self.best, self.live, self.points
        twin.taken, twin.trick = self.taken.copy(), self.trick
        twin.turn, twin.winner = self.turn, self.winner
        return twin

    def play(self, card: int) -> None:
        self.live -= card
        self.points += _POINTS[card]
        if not self.trick or (card > self.best and card & _SUIT_OF[self.best]):
            self.best, self.winner = card, self.turn
        if self.trick < 3:
            self.trick += 1
            self.turn = (self.turn + 1) % 4
        else:
            self.taken[self.winner] += self.points
            self.turn, self.trick, self.points = self.winner, 0, 0

    def play_out(self, hands: Sequence[int], shooter: Seat | None) -> list[int]:
        """The points that each seat ends with. The `shooter` goes for the moon while it can."""
        taken = self.taken
        while self.live & (_HEARTS | _QUEEN) or self.points:
            hand = hands[self.turn] & self.live
            if self.turn == shooter and taken[shooter] == sum(taken):
                self.play(self.grab(hand))
            else:
                self.play(self.duck(hand))
        return taken

    def distinct(self, cards: int, hand: int) -> list[int]:
        """Of cards that are as good as each other, with no rival's card between, only the top."""
        others = self.live - hand | self.best
        kinds = {
            (_SUIT_OF[card], others & -card, _POINTS[card]): card for card in CARD if card & cards
        }
        return list(kinds.values())

    def duck(self, hand: int) -> int:
        """The card of a player who wants no points."""
        if self.trick and (stopper := self._stop_moon(hand)):
            return stopper
        if not self.trick:
            return self._lead(self._leads(hand), hand)
        if following := hand & _SUIT_OF[self.best]:
            return self._follow(following, self.live - hand)
        return self._discard(self._discards(hand), self.live - hand)

    def grab(self, hand: int) -> int:
        """The card of a player who wants them all."""
        others = self.live - hand
        if not self.trick:
            tops = (_highest(own) for suit in _SUITS if (own := self._leads(hand) & suit))
            return min(tops, key=lambda card: (others & _SUIT_OF[card] & -card).bit_count())
        if following := hand & _SUIT_OF[self.best]:
            return _highest(following) if _highest(following) > self.best else _lowest(following)
        spare = hand & ~(_HEARTS | _QUEEN) or hand
        bottoms = (_lowest(own) for suit in _SUITS if (own := spare & suit))
        return max(bottoms, key=lambda card: (others & _SUIT_OF[card] & -card).bit_count())

    def _stop_moon(self, hand: int) -> int:
        """A card that may keep a rival from taking every point, or 0 if nobody seems set to."""
        taken, most = self.taken, max(self.taken)
        if most not in _ALARMING or most != sum(taken) or taken[self.turn]:
            return 0
        if following := hand & _SUIT_OF[self.best]:
            top = _highest(following)
            is_cheap = 0 < self.points < _POINTS[_QUEEN] and top != _QUEEN
            return top if is_cheap and taken[self.winner] and top > self.best else 0
        # A heart goes to anyone else. The high cards are kept, to take a trick with.
        spare = hand & ~_HEARTS if taken[self.winner] else hand & _HEARTS
        lows = [_lowest(spare & suit) for suit in _SUITS if spare & suit]
        return min(lows, key=_rank) if lows and not hand & _QUEEN else 0

    def _leads(self, hand: int) -> int:
        if self.live & BIT["2C"]:
            return BIT["2C"]
        return hand if any(self.taken) else hand & ~_HEARTS or hand

    def _discards(self, hand: int) -> int:
        is_first_trick = self.live.bit_count() > len(DECK) - 4
        return (hand & ~(_HEARTS | _QUEEN) or hand) if is_first_trick else hand

    def _lead(self, allowed: int, hand: int) -> int:
        others, choice, least_risk = self.live - hand, 0, 99.0
        fears_queen = self.live & _QUEEN and hand & (_QUEEN | _ABOVE_QUEEN)
        for suit in _SUITS:
            if not (own := allowed & suit):
                continue
            card, out = own & -own, others & suit
            lower, count = (out & (card - 1)).bit_count(), out.bit_count()
            # The risk of taking the trick, and a little for each card that keeps the suit long.
            risk = (lower / count if count else 2) + own.bit_count() / 25
            if suit == _SPADES and fears_queen:
                risk += 3 if card >= _QUEEN and lower else 0.7
            elif suit == _SPADES and others & _QUEEN:
                card, risk = _highest(own), -1  # This smokes the queen out.
            elif suit != _HEARTS and count >= _FIRST_ROUND:
                risk /= 2
            if risk < least_risk:
                choice, least_risk = card, risk
        return choice

    def _follow(self, own: int, others: int) -> int:
        suit, is_last = _SUIT_OF[self.best], self.trick == 3
        under = own & (self.best - 1)
        if under & _QUEEN:
            return _QUEEN
        own = own & ~_QUEEN or own
        if suit == _SPADES and others & _QUEEN and not is_last:
            return _highest(under or own & ~_ABOVE_QUEEN or own)
        unseen = (others & suit).bit_count() + self.trick
        is_safe = is_last or (suit != _HEARTS and unseen >= _FIRST_ROUND)
        if is_safe and not self.points:
            return _highest(own)
        if under:
            return _highest(under)
        may_be_beaten = not is_last and others & suit > _lowest(own)
        return _lowest(own) if may_be_beaten else _highest(own)

    def _discard(self, allowed: int, others: int) -> int:
        if allowed & _QUEEN:
            return _QUEEN
        if others & _QUEEN and allowed & _ABOVE_QUEEN:
            return _highest(allowed & _ABOVE_QUEEN)
        choice, most_danger = 0, -99
        for suit in _SUITS:
            if not (own := allowed & suit):
                continue
            card, out = _highest(own), others & suit
            danger = (out & (card - 1)).bit_count() + 2 * (out & ((own & -own) - 1)).bit_count()
            danger += 2 if suit == _HEARTS else -20 if suit & self.live & _QUEEN else 0
            if (danger := danger - own.bit_count()) > most_danger:
                choice, most_danger = card, danger
        return choice


def _rank(card: int) -> int:
    return (card.bit_length() - 1) % len(RANKS)


def _highest(cards: int) -> int:
    return 1 << (cards.bit_length() - 1)


def _lowest(cards: int) -> int:
    return cards & -cards
