"""Blackjack on the table: the dealer at the top, and every hand face up below."""

from collections.abc import Mapping, Sequence

from gamenight_protocol.games.blackjack import HIT, STAND, TARGET, Action, Count, Event, View
from gamenight_protocol.scenes.scene import Suit
from gamenight_protocol.wording import counted, listed
from gamenight_server.games import Card, Cards, Choice, Facts, Group, Scene, Seat, Text

COVER = Cards([Card("K", "hearts"), Card("A", "spades")])

_SUITS: Mapping[str, Suit] = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_HIT = ("Hit", ("hit", "take", "card", "yes"), ("h", "t"))
_STAND = ("Stand", ("stand", "stay", "stick", "pass", "no"), ("s", "p"))
_STAGES = {"choosing_aces": [Text("counts aces", "muted")], "done": [Text("stands", "muted")]}
_OUTCOMES = {"win": Text("★ wins", "good"), "draw": Text("draws"), "loss": Text("loses", "muted")}
_REASONS = {
    "over": "loses: {total} is over 21",
    "dealer_over": "wins with {total}: the dealer is over 21",
    "higher": "wins: {total} beats the dealer's {dealer}",
    "equal": "draws: {total} equals the dealer's {dealer}",
    "lower": "loses: the dealer's {dealer} beats {total}",
}


def scene(view: View, facts: Facts[Action]) -> Scene:
    question, choices = _moves(view, facts)
    headline, summary = _ending(view, facts)
    return Scene(
        [_dealer(view), *(_hand(view, facts, seat) for seat in range(len(view.hands)))],
        status=_status(view, facts),
        news=[_sentence(facts, event) for event in view.events],
        choices=choices,
        question=question,
        headline=headline,
        summary=summary,
    )


def _dealer(view: View) -> Group:
    cards, total = [_card(card) for card in view.dealer], _total(view.dealer_total)
    if view.reasons is None:
        cards, total = [*cards, Card()], Text(f"shows {view.dealer_total}")
    rule = Text(f"stands on {view.dealer_stands_on}", "muted")
    return Group("Dealer", [Cards(cards), total, rule], prominent=True)


def _hand(view: View, facts: Facts[Action], seat: Seat) -> Group:
    count, cards = view.counts[seat], Cards([_card(card) for card in view.hands[seat]])
    total = Text(_either(count)) if _is_undecided(count) else _total(count.total)
    if facts.outcomes:
        notes = [_OUTCOMES[facts.outcomes[seat]]]
    else:
        notes = [] if count.over else _STAGES.get(count.stage, [])
    return Group(facts.names[seat], [cards, total, *notes], seat == view.turn, seat == facts.seat)


def _moves(view: View, facts: Facts[Action]) -> tuple[str, list[Choice]]:
    if facts.seat is None or not facts.legal:
        return "", []
    count = view.counts[facts.seat]
    if count.stage == "choosing_aces":
        question = f"How many aces count 11, from 0 to {count.aces}?"
        return question, [_promotion(high, count) for high in range(count.aces + 1)]
    if count.over:
        refusal = f"You are over {TARGET}, so you cannot hit, only stand."
        choices = [Choice(None, *_HIT, refusal=refusal), Choice(STAND, *_STAND, default=True)]
        return f"You are over {TARGET}, and can only stand.", choices
    return "Hit or stand?", [Choice(HIT, *_HIT), Choice(STAND, *_STAND)]


def _promotion(high: int, count: Count) -> Choice:
    whole = ["none"] if high == 0 else ["all"] if high == count.aces else []
    return Choice(
        Action("aces", high),
        f"{counted(high, 'ace')} as 11",
        words=[str(high), f"aces {high}", *whole],
        keys=[str(high)],
        note=f"for {count.total + 10 * high}",
        default=high == count.best_high,
    )


def _status(view: View, facts: Facts[Action]) -> list[str]:
    if view.reasons is None:
        lines = [f"The dealer shows {_named(view.dealer)}, and has one card hidden."]
    else:
        lines = [f"The dealer has {_named(view.dealer)}: {_in_words(view.dealer_total)}."]
    for seat, (hand, count) in enumerate(zip(view.hands, view.counts, strict=True)):
        subject = "You have" if seat == facts.seat else f"{facts.names[seat]} has"
        total = _either(count) if _is_undecided(count) else _in_words(count.total)
        lines.append(f"{subject} {_named(hand)}: {total}.")
    return lines


def _sentence(facts: Facts[Action], event: Event) -> str:
    name = "The dealer" if event.seat is None else facts.names[event.seat]
    total = _in_words(event.total)
    if event.card:
        verb = "turns over" if event.move == "reveal" else "draws"
        return f"{name} {verb} {_named([event.card])}: {total}."
    if event.move == "aces":
        return f"{name} counts {counted(event.high or 0, 'ace')} as 11: {total}."
    return f"{name} stands on {total}."


def _ending(view: View, facts: Facts[Action]) -> tuple[str, list[str]]:
    if view.reasons is None:
        return "", []
    dealer, winners = f"The dealer has {view.dealer_total}.", facts.named("win")
    verdicts = [
        f"{name} {_REASONS[reason].format(total=count.total, dealer=view.dealer_total)}."
        for name, reason, count in zip(facts.names, view.reasons, view.counts, strict=True)
    ]
    if len(verdicts) == 1:
        return verdicts[0], [dealer]
    who = f"{listed(winners)} beat" if len(winners) > 1 else f"{(winners or ['Nobody'])[0]} beats"
    return f"{who} the dealer.", [dealer, *verdicts]


def _card(card: str) -> Card:
    return Card(card[0].replace("T", "10"), _SUITS[card[1]])


def _named(cards: Sequence[str]) -> str:
    return listed(f"the {_RANKS.get(card[0], card[0])} of {_SUITS[card[1]]}" for card in cards)


def _is_undecided(count: Count) -> bool:
    return count.stage != "done" and count.best_total != count.total


def _either(count: Count) -> str:
    return f"{count.total} or {count.best_total}"


def _total(points: int) -> Text:
    return Text(f"{points}, over", "bad") if points > TARGET else Text(f"total {points}")


def _in_words(points: int) -> str:
    return f"{points}, over {TARGET}" if points > TARGET else str(points)
