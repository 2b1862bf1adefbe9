"""Simple 21 on the table: your cards, and of everyone else a card back and a total."""

from collections.abc import Sequence
from functools import lru_cache

from gamenight_protocol.games.simple21 import PASS, TAKE, TARGET, Action, Event, View
from gamenight_protocol.wording import listed
from gamenight_server.games import Card, Cards, Choice, Facts, Group, Scene, Seat, Text

COVER = Cards([Card(), Card("4"), Card("10")])

_CHOICES = (
    Choice(TAKE, "Take a card", ("take", "hit", "card", "take a card", "yes"), ("t", "h")),
    Choice(PASS, "Pass", ("pass", "stand", "stay", "stick", "no"), ("p", "s")),
)
_OUTCOMES = {"win": [Text("★ wins", "good")], "draw": [Text("tied")], "loss": []}


def scene(view: View, facts: Facts[Action]) -> Scene:
    # As at a real table, your own cards lie nearest to you.
    seats = sorted(range(len(facts.names)), key=lambda seat: seat == facts.seat)
    return Scene(
        [_hand(view, facts, seat) for seat in seats],
        status=_status(view, facts),
        news=[_sentence(facts, event) for event in view.events],
        choices=_CHOICES if facts.legal else (),
        headline=_headline(facts) if facts.outcomes else "",
        summary=[_points(facts.names[seat], hand) for seat, hand in enumerate(view.hands or ())],
    )


def _hand(view: View, facts: Facts[Action], seat: Seat) -> Group:
    name, mine, acting = facts.names[seat], seat == facts.seat, seat in facts.to_act
    if view.hands and facts.outcomes:
        outcome = _OUTCOMES[facts.outcomes[seat]]
        return Group(name, [*_cards_and_total(view.hands[seat]), *outcome], prominent=mine)
    passed = [Text("passed", "muted")] if view.passed[seat] else []
    showing = view.visible_totals[seat]
    if not mine:
        return Group(name, [Cards([Card()], f"+ {showing} face up"), *passed], acting)
    notes = passed or [Text(f"others see {showing}", "muted")]
    return Group(name, [*_cards_and_total(view.hand, hiding=True), *notes], acting, prominent=True)


@lru_cache(1024)
def _cards_and_total(hand: tuple[int, ...], *, hiding: bool = False) -> tuple[Cards, Text]:
    cards = Cards([Card(str(card), secret=hiding and not place) for place, card in enumerate(hand)])
    total = sum(hand)
    return cards, Text(f"{total}, over", "bad") if total > TARGET else Text(f"total {total}")


def _status(view: View, facts: Facts[Action]) -> list[str]:
    others = listed(
        f"{facts.names[seat]} shows {total}{' (passed)' if view.passed[seat] else ''}"
        for seat, total in enumerate(view.visible_totals)
        if seat != facts.seat
    )
    if not view.hand:
        return [f"{others}."]
    (hidden, *face_up), total = view.hand, sum(view.hand)
    over = f", which is over {TARGET}" if total > TARGET else ""
    own = f"You have {hidden} hidden and {_sum_of(face_up)} face up: {total} in all{over}."
    return [own, f"{others}."]


def _sentence(facts: Facts[Action], event: Event) -> str:
    name = facts.names[event.seat]
    if event.move == "take":
        return f"{name} takes a card and shows {event.visible_total}."
    if event.move == "over":
        return f"{name} is over {TARGET} for all to see, and passes."
    if why := facts.withdrawn.get(event.seat):
        return f"{name} {why}, and takes no more cards."
    return f"{name} passes."


def _headline(facts: Facts[Action]) -> str:
    finishes = zip(facts.outcomes, facts.scores, strict=True)
    best = next((total for outcome, total in finishes if outcome != "loss"), None)
    gave_up = any(facts.outcomes[seat] == "loss" for seat in facts.resigners)
    if (winners := facts.named("win")) and gave_up:
        return f"{winners[0]} wins with {best}, the best of those who played on."
    if winners:
        return f"{winners[0]} wins with {best}, the closest to {TARGET} without going over."
    if level := facts.named("draw"):
        return f"Nobody wins: {listed(level)} tie with {best}."
    return f"Nobody wins: everyone {'has given up or ' if gave_up else ''}is over {TARGET}."


def _points(name: str, hand: Sequence[int]) -> str:
    over = f", over {TARGET}" if sum(hand) > TARGET else ""
    return f"{name} has {sum(hand)} points ({_sum_of(hand)}){over}."


def _sum_of(cards: Sequence[int]) -> str:
    return " + ".join(map(str, cards))
