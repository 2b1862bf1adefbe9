"""Blackjack on the table: the dealer at the top, and every hand face up below."""

from collections.abc import Sequence

from msgspec.structs import replace

from gamenight_protocol.games.blackjack import (
    HIT,
    STAND,
    TARGET,
    Action,
    Count,
    Event,
    View,
)
from gamenight_protocol.wording import counted, listed
from gamenight_server.games import (
    Card,
    Cards,
    Choice,
    Facts,
    Group,
    Outcome,
    Scene,
    Seat,
    Text,
    card_picture,
    cards_in_words,
)
from gamenight_server.games.blackjack.hands import ACE, POINTS, PROMOTION, best_total
from gamenight_server.games.scenes import shared_by_viewers

COVER = Cards([Card("K", "hearts"), Card("A", "spades")])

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
    hands = list(_hands(view, facts.names, facts.outcomes))
    if facts.seat is not None:
        hands[facts.seat] = replace(hands[facts.seat], prominent=True)
    return Scene(
        [_dealer(view), *hands],
        status=_status(view, facts),
        news=_news(view, facts.names),
        choices=choices,
        question=question,
        headline=headline,
        summary=summary,
    )


@shared_by_viewers
def _dealer(view: View) -> Group:
    cards, total = [card_picture(card) for card in view.dealer], _total(view.dealer_total)
    if view.reasons is None:
        shown = "an ace" if POINTS[view.dealer[0]] == ACE else view.dealer_total
        cards, total = [*cards, Card()], Text(f"shows {shown}")
    rule = Text(f"stands on {view.dealer_stands_on}", "muted")
    return Group("Dealer", [Cards(cards), total, rule], prominent=True)


@shared_by_viewers
def _hands(view: View, names: Sequence[str], outcomes: Sequence[Outcome]) -> Sequence[Group]:
    return [_hand(view, seat, name, outcomes) for seat, name in enumerate(names)]


def _hand(view: View, seat: Seat, name: str, outcomes: Sequence[Outcome]) -> Group:
    count, cards = view.counts[seat], Cards([card_picture(card) for card in view.hands[seat]])
    low, high = _possible_totals(count)
    total = Text(_either(low, high)) if low < high < TARGET else _total(high)
    if outcomes:
        notes = [_OUTCOMES[outcomes[seat]]]
    else:
        notes = [] if count.over else _STAGES.get(count.stage, [])
    return Group(name, [cards, total, *notes], seat == view.turn)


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
    whole = {0: ["none"], count.aces: ["all"]}.get(high, [])
    return Choice(
        Action("aces", high),
        f"{counted(high, 'ace')} as 11",
        words=[str(high), f"aces {high}", *whole],
        keys=[str(high)],
        note=f"for {_in_words(count.total + PROMOTION * high)}",
        default=high == count.best_high,
    )


def _status(view: View, facts: Facts[Action]) -> list[str]:
    if view.reasons is None:
        lines = [f"The dealer shows {cards_in_words(view.dealer)}, and has one card hidden."]
    else:
        lines = [f"The dealer has {cards_in_words(view.dealer)}: {_in_words(view.dealer_total)}."]
    for seat, holding in enumerate(_holdings(view)):
        subject = "You have" if seat == facts.seat else f"{facts.names[seat]} has"
        lines.append(f"{subject} {holding}.")
    return lines


@shared_by_viewers
def _holdings(view: View) -> Sequence[str]:
    return [
        f"{cards_in_words(hand)}: {_either(*_possible_totals(count))}"
        for hand, count in zip(view.hands, view.counts, strict=True)
    ]


@shared_by_viewers
def _news(view: View, names: Sequence[str]) -> Sequence[str]:
    """A player's event counts every ace as 1, so this follows who held one at the time."""
    has_ace = [ACE in (POINTS[hand[0]], POINTS[hand[1]]) for hand in view.hands]
    news = []
    for event in view.events:
        if event.seat is None:
            news.append(_sentence("The dealer", event, event.total))
            continue
        if event.card and POINTS[event.card] == ACE:
            has_ace[event.seat] = True
        best = best_total(event.total, has_ace[event.seat])
        news.append(_sentence(names[event.seat], event, best))
    return news


def _sentence(name: str, event: Event, best: int) -> str:
    if event.card:
        verb = "turns over" if event.move == "reveal" else "draws"
        return f"{name} {verb} {cards_in_words([event.card])}: {_either(event.total, best)}."
    if event.move == "aces":
        return f"{name} counts {counted(event.high or 0, 'ace')} as 11: {_in_words(event.total)}."
    return f"{name} stands on {_in_words(best)}."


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
    for seat in facts.resigners:
        if facts.outcomes and facts.outcomes[seat] == "loss":
            verdicts[seat] = f"{facts.names[seat]} {facts.withdrawn[seat]}, and so loses."
    who, verb = listed(winners or ["Nobody"]), "beat" if len(winners) > 1 else "beats"
    return f"{who} {verb} the dealer.", [dealer, *verdicts]


def _possible_totals(count: Count) -> tuple[int, int]:
    """The lowest and the best total, which differ only while an ace may still count 11."""
    return count.total, count.total if count.stage == "done" else count.best_total


def _either(low: int, high: int) -> str:
    """People say "7 or 17", but they call 21 by its name."""
    return f"{low} or {high}" if low < high < TARGET else _in_words(high)


def _total(points: int) -> Text:
    return Text(f"{points}, over", "bad") if points > TARGET else Text(f"total {points}")


def _in_words(points: int) -> str:
    return f"{points}, over {TARGET}" if points > TARGET else str(points)
