"""Which three cards to pass."""

from itertools import product

from gamenight_server.games.hearts.spec import PASSED, QUEEN, Hand, height, in_order

SAFE_SPADES = 4
"""With this many below the queen, a player outlasts those who lead spades to smoke her out."""


def usual_passes(hand: Hand) -> list[Hand]:
    """The safest, the highest cards, and the top of the shortest suit but spades."""
    suits = [card[1] for card in hand]
    by_length = sorted(hand, key=lambda c: (c[1] == "S", suits.count(c[1]), c[1], -height(c)))
    passes = [safest(hand), highest(hand), in_order(by_length[:PASSED])]
    return list(dict.fromkeys(passes))


def highest(hand: Hand) -> Hand:
    return in_order(sorted(hand, key=height)[-PASSED:])


def safest(hand: Hand) -> Hand:
    """The pass that leaves the least danger behind."""
    suits = [tuple(card for card in hand if card[1] == suit) for suit in "CDSH"]
    # A hand is in order, and only a suit's highest cards are worth passing.
    dangers = [
        [_danger(cards[: len(cards) - gone]) for gone in range(min(len(cards), PASSED) + 1)]
        for cards in suits
    ]
    ways = (
        counts
        for counts in product(*(range(len(each)) for each in dangers))
        if sum(counts) == PASSED
    )
    best = min(ways, key=lambda counts: sum(map(list.__getitem__, dangers, counts)))
    return in_order(
        card for cards, gone in zip(suits, best, strict=True) for card in cards[len(cards) - gone :]
    )


def _danger(cards: Hand) -> float:
    """Roughly the points that one suit's cards, lowest first, are likely to cost."""
    if not cards:
        return -1  # A void is a chance to throw away something worse.
    if cards[0][1] == "S":
        guards = sum(height(card) < height(QUEEN) for card in cards)
        tops = sum(2 if card == QUEEN else 1 for card in cards[guards:])
        return tops * max(SAFE_SPADES - guards, 0.2) - min(guards, SAFE_SPADES)
    # The n-th card of a suit is safe if it is low enough to duck the n-th round.
    exposed = sum(max(height(card) - 2 * n - 1, 0) for n, card in enumerate(cards))
    return exposed * (0.25 if cards[0][1] == "H" else 0.18)
