"""Where the cards that a viewer cannot see may lie."""

from itertools import count

from gamenight_server.games import DECK, Seat, Seed
from gamenight_server.games.hearts.spec import OPENING_LEAD, SEATS, View


class Unseen:
    """It remembers what has fallen, what the viewer passed, and who has failed to follow suit."""

    def __init__(self, view: View) -> None:
        tricks = [*view.tricks, view.trick] if view.trick else view.tricks
        played = {card for trick in tricks for card in trick.cards}
        holders: dict[str, Seat] = {}
        if view.seat is not None:
            holders |= dict.fromkeys(view.hand, view.seat)
            if view.received:
                holders |= dict.fromkeys(view.passed, (view.seat + view.pass_to) % len(SEATS))
        if view.trick:
            holders[OPENING_LEAD] = view.trick.leader
        self._known = [
            [card for card, holder in holders.items() if holder == seat and card not in played]
            for seat in SEATS
        ]
        placed = played.union(holders, view.passed)
        self._cards = [card for card in DECK if card not in placed]
        self._places = [
            seat for seat in SEATS for _ in range(view.held[seat] - len(self._known[seat]))
        ]
        self._voids = {
            (seat, trick.cards[0][1])
            for trick in tricks
            for seat, card in trick.plays.items()
            if card[1] != trick.cards[0][1]
        }

    def deal(self, luck: Seed) -> tuple[list[list[str]], list[str]]:
        """Four hands that fit the view, and the cards that others have put down to be passed."""
        cards, places, voids = luck.shuffled(self._cards), self._places, self._voids
        tries = count()
        for here, seat in enumerate(places if voids else ()):
            # The true deal fits, so a run of swaps that ends here always exists.
            while (seat, cards[here][1]) in voids:
                there = luck.below(len(places), "swap", next(tries))
                if (places[there], cards[here][1]) not in voids:
                    cards[here], cards[there] = cards[there], cards[here]
        hands = [known.copy() for known in self._known]
        for seat, card in zip(places, cards, strict=False):
            hands[seat].append(card)
        return hands, cards[len(places) :]
