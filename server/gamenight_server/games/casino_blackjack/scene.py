"""Casino Blackjack on the table: the dealer at the top, and a group for each seat."""

from collections.abc import Iterator, Sequence
from typing import Final

from msgspec.structs import replace

from gamenight_server.games import (
    Card,
    Cards,
    Choice,
    Facts,
    Figure,
    Form,
    Group,
    News,
    NumberInput,
    Scene,
    Seat,
    Text,
    card_picture,
    cards_in_words,
    counted,
    listed,
    winner_in_words,
)
from gamenight_server.games.casino_blackjack.hands import (
    TARGET,
    Hand,
    gain,
    in_play,
    is_natural,
    is_soft,
    total,
)
from gamenight_server.games.casino_blackjack.spec import (
    DOUBLE,
    HIT,
    LEAST_BET,
    SPLIT,
    STAND,
    Action,
    Event,
    View,
    usual_bets,
)

COVER: Final = Cards([Card("A", "diamonds"), Card("J", "spades"), Card()])

_DEALERS_RULE: Final = Figure("Dealer", "stands on 17")
_MOVES: Final = (
    Choice(HIT, "Hit", ["hit", "card"], ["h"]),
    Choice(STAND, "Stand", ["stand", "stay", "stick"], ["s"]),
    Choice(DOUBLE, "Double", keys=["d"]),
    Choice(SPLIT, "Split", keys=["p"]),
)
_SENTENCES: Final = {
    "bet": "{name} bets {chips:,}, and is dealt {total}.",
    "deal": "{name} shows {card}.",
    "reveal": "{name} turns over {card}: {total}.",
    "hit": "{name} draws {card}: {total}.",
    "double": "{name} doubles, and draws {card}: {total}.",
    "split": "{name} gets {card} on a split hand: {total}.",
    "stand": "{name} stands on {total}.",
    "paid": "{name} {outcome}.",
}


def scene(view: View, facts: Facts[Action]) -> Scene:
    first = view.events_so_far - len(view.events) + 1
    is_out = facts.seat in view.out and view.phase not in ("paid", "over")
    picture = Scene(
        table=[_dealer(view), *(_seat(view, facts, seat) for seat in range(len(view.stacks)))],
        aside=[Figure("Hand", f"{view.number + 1} of {facts.options.hands}"), _DEALERS_RULE],
        status=list(_status(view, facts)),
        news=[News(n, _sentence(event, facts)) for n, event in enumerate(view.events, first)],
        banner=_banner(view, facts),
        hint="You are out. You can watch the rest, or leave." if is_out else "",
        headline=_headline(facts) if facts.outcomes else "",
        summary=[],
    )
    if facts.seat is None or not facts.legal:
        return picture
    if view.phase == "bet":
        return _with_bets(picture, view, facts.seat)
    choices = [choice for choice in _MOVES if choice.action in facts.legal]
    question = f"{listed([choice.label for choice in choices], 'or').capitalize()}?"
    if len(hands := view.hands[facts.seat]) > 1:
        place = in_play(hands)
        question = f"Hand {place + 1} of {len(hands)} has {_total(hands[place].cards)}. {question}"
    return replace(picture, choices=choices, question=question)


def _with_bets(picture: Scene, view: View, seat: Seat) -> Scene:
    most = view.stacks[seat]
    again = Choice(Action("bet", view.bet), f"Same again: {view.bet:,}", ["again", "same"], ["a"])
    amount = NumberInput("chips", "Chips", LEAST_BET, most, usual_bets(most))
    return replace(
        picture,
        choices=[again] if LEAST_BET <= view.bet <= most else [],
        form=Form("Bet", [amount], {"move": "bet"}),
        question="How many chips?",
    )


def _dealer(view: View) -> Group:
    cards = [*map(card_picture, view.dealer), *[Card()] * (2 - len(view.dealer))]
    caption = _total(view.dealer, is_natural(view.dealer)) if len(view.dealer) > 1 else ""
    return Group("Dealer", [Cards(cards, caption)], view.phase == "dealer")


def _seat(view: View, facts: Facts[Action], seat: Seat) -> Group:
    hands, is_active = view.hands[seat], seat in view.to_act
    nodes: list[Cards | Text] = []
    for place, hand in enumerate(hands):
        cards = [card_picture(card) for card in hand.cards]
        if is_active and len(hands) > 1 and place == in_play(hands):
            cards = [replace(card, emphasis="last") for card in cards]
        is_told_below = len(hands) == 1 and _is_paid(view)
        caption = _total(hand.cards, hand.is_natural) if is_told_below else _caption(view, hand)
        nodes.append(Cards(cards, caption, fan=len(cards) > 3))
    if hands and _is_paid(view):
        chips = sum(gain(hand, view.dealer) for hand in hands)
        nodes.append(Text(_outcome(chips), "good" if chips > 0 else "bad" if chips else "muted"))
    elif not hands and (doing := _without_cards(view, facts, seat)):
        nodes.append(Text(doing, "muted"))
    return Group(
        facts.names[seat],
        nodes,
        active=is_active,
        prominent=seat == facts.seat,
        note=counted(view.stacks[seat], "chip"),
        muted=seat in view.out and not hands,
    )


def _is_paid(view: View) -> bool:
    return view.phase in ("paid", "over")


def _without_cards(view: View, facts: Facts[Action], seat: Seat) -> str:
    if seat in view.out:
        return "out"
    if view.phase == "over":
        return ""
    if seat in view.to_act:
        return "to bet"
    return f"bets {view.bet:,}" if seat == facts.seat else "has bet"


def _caption(view: View, hand: Hand) -> str:
    if total(hand.cards) > TARGET:
        return _total(hand.cards)
    chips = _outcome(gain(hand, view.dealer)) if _is_paid(view) else f"bet {hand.bet:,}"
    return f"{_total(hand.cards, hand.is_natural)}, {chips}"


def _status(view: View, facts: Facts[Action]) -> Iterator[str]:
    yield f"Hand {view.number + 1} of {facts.options.hands}."
    if len(view.dealer) > 1:
        yield f"The dealer has {cards_in_words(view.dealer)}: {_total(view.dealer)}."
    elif view.dealer:
        yield f"The dealer shows {cards_in_words(view.dealer)}."
    for seat, hands in enumerate(view.hands):
        held = [_caption(view, hand) for hand in hands]
        if seat == facts.seat:
            held = [f"{cards_in_words(hand.cards)}: {_caption(view, hand)}" for hand in hands]
        yield f"{facts.names[seat]}: {'; '.join([counted(view.stacks[seat], 'chip'), *held])}."


def _banner(view: View, facts: Facts[Action]) -> str:
    if view.phase == "paid":
        if total(view.dealer) > TARGET:
            return "The dealer busts"
        return f"The dealer has {_total(view.dealer, is_natural(view.dealer))}"
    if view.phase == "dealer":
        return "The dealer draws"
    return "Place your bet" if view.phase == "bet" and facts.legal else ""


def _headline(facts: Facts[Action]) -> str:
    if len(facts.names) > 1:
        if len(facts.withdrawn) == len(facts.names) - 1:
            return f"{listed(facts.named('win'))} wins, as the last one left."
        return winner_in_words(facts, "chip")
    chips = facts.scores[0]
    outcome = _outcome(chips - facts.options.chips)
    return f"{facts.names[0]} {outcome}, with {counted(chips, 'chip')} left."


def _sentence(event: Event, facts: Facts[Action]) -> str:
    return _SENTENCES[event.what].format(
        name="The dealer" if event.seat is None else facts.names[event.seat],
        chips=event.chips,
        card=cards_in_words(event.cards[-1:]),
        total=_total(event.cards, event.what != "split" and is_natural(event.cards)),
        outcome=_outcome(event.chips),
    )


def _total(cards: Sequence[str], is_blackjack: bool = False) -> str:
    points = total(cards)
    if points >= TARGET:
        return "blackjack" if is_blackjack else f"{points}, bust" if points > TARGET else "21"
    return f"soft {points}" if is_soft(cards) else str(points)


def _outcome(chips: int) -> str:
    return f"wins {chips:,}" if chips > 0 else f"loses {-chips:,}" if chips else "breaks even"
