"""Simple 21 on the table: your cards, and of everyone else a card back and a total."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from gamenight_protocol.games.simple21 import PASS, TAKE, TARGET, Action, Event, View
from gamenight_protocol.wording import listed
from gamenight_server.games import Card, Cards, Choice, Facts, Group, News, Scene, Seat, Text
from gamenight_server.games.scenes import pre_encoded, shared_by_viewers

COVER = Cards([Card(), Card("4"), Card("10")])

_CHOICES = (
    Choice(TAKE, "Take a card", ("take", "hit", "card", "take a card", "yes"), ("t", "h")),
    Choice(PASS, "Pass", ("pass", "stand", "stay", "stick", "no"), ("p", "s")),
)
_OUTCOMES = {"win": [Text("★ wins", "good")], "draw": [Text("tied")], "loss": []}
_PASSED = Text("passed", "muted")


def scene(view: View, facts: Facts[Action]) -> Scene:
    return Scene(
        _table(view, facts),
        status=_status(view, facts),
        news=_news(view.events, facts.names, facts.withdrawn),
        choices=_CHOICES if facts.legal else (),
        headline=_headline(facts) if facts.outcomes else "",
        summary=[_points(facts.names[seat], hand) for seat, hand in enumerate(view.hands or ())],
    )


def _table(view: View, facts: Facts[Action]) -> list[Group]:
    if view.hands and facts.outcomes:
        hands = [_final_hand(hand, facts, seat) for seat, hand in enumerate(view.hands)]
    else:
        hands = list(_face_up(view.visible_totals, view.passed, facts.names, facts.to_act))
        if facts.seat is not None:
            hands[facts.seat] = _own_hand(view, facts, facts.seat)
    if facts.seat is not None:  # As at a real table, your own cards lie nearest to you.
        hands.append(hands.pop(facts.seat))
    return hands


@shared_by_viewers
def _face_up(
    totals: Sequence[int], passed: Sequence[bool], names: Sequence[str], to_act: Sequence[Seat]
) -> Sequence[Group]:
    """Each hand as the others see it."""
    hands = []
    for seat, total in enumerate(totals):
        cards, notes = Cards([Card()], f"+ {total} face up"), [_PASSED] if passed[seat] else []
        hands.append(pre_encoded(Group(names[seat], [cards, *notes], seat in to_act)))
    return hands


def _own_hand(view: View, facts: Facts[Action], seat: Seat) -> Group:
    showing = view.visible_totals[seat]
    note = _PASSED if view.passed[seat] else Text(f"others see {showing}", "muted")
    cards, total = _cards_and_total(view.hand, hiding=True)
    return Group(facts.names[seat], [cards, total, note], seat in facts.to_act, prominent=True)


def _final_hand(hand: tuple[int, ...], facts: Facts[Action], seat: Seat) -> Group:
    outcome, is_own = _OUTCOMES[facts.outcomes[seat]], seat == facts.seat
    return Group(facts.names[seat], [*_cards_and_total(hand), *outcome], prominent=is_own)


@lru_cache(1024)
def _cards_and_total(hand: tuple[int, ...], *, hiding: bool = False) -> tuple[Cards, Text]:
    cards = Cards([Card(str(card), secret=hiding and not place) for place, card in enumerate(hand)])
    total = sum(hand)
    return cards, Text(f"{total}, over", "bad") if total > TARGET else Text(f"total {total}")


def _status(view: View, facts: Facts[Action]) -> list[str]:
    shown = list(_shown(view.visible_totals, view.passed, facts.names))
    if facts.seat is not None:
        del shown[facts.seat]
    others = listed(shown)
    if not view.hand:
        return [f"{others}."]
    (hidden, *face_up), total = view.hand, sum(view.hand)
    over = f", which is over {TARGET}" if total > TARGET else ""
    own = f"You have {hidden} hidden and {_sum_of(face_up)} face up: {total} in all{over}."
    return [own, f"{others}."]


@shared_by_viewers
def _shown(totals: Sequence[int], passed: Sequence[bool], names: Sequence[str]) -> Sequence[str]:
    seats = zip(names, totals, passed, strict=True)
    return [f"{name} shows {total}{' (passed)' if out else ''}" for name, total, out in seats]


@shared_by_viewers
def _news(
    events: Sequence[Event], names: Sequence[str], withdrawn: Mapping[Seat, str]
) -> Sequence[News]:
    return [
        News(number, _sentence(event, names[event.seat], withdrawn.get(event.seat)))
        for number, event in enumerate(events, 1)
    ]


def _sentence(event: Event, name: str, why_withdrawn: str | None) -> str:
    if event.move == "take":
        return f"{name} takes a card and shows {event.visible_total}."
    if event.move == "over":
        return f"{name} is over {TARGET} for all to see, and passes."
    if why_withdrawn:
        return f"{name} {why_withdrawn}, and takes no more cards."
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
