"""Hold'em on the table: the board and the pot at the top, and a group for each seat."""

from collections.abc import Collection, Iterator, Sequence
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
from gamenight_server.games.holdem.hand import FLOP, RIVER, pots
from gamenight_server.games.holdem.ranking import as_bits, best_five, hand_in_words, strength
from gamenight_server.games.holdem.spec import CALL, FOLD, Action, Event, Price, View

COVER: Final = Cards([Card("A", "spades"), Card("A", "hearts"), Card()])

_STREETS: Final = {3: "flop", 4: "turn", 5: "river"}
_SENTENCES: Final = {
    "deal": "A new hand: {name} has the button, and the big blind is {chips:,}",
    "fold": "{name} folds",
    "check": "{name} checks",
    "call": "{name} calls {chips:,}",
    "bet": "{name} bets {chips:,}",
    "raise": "{name} raises to {chips:,}",
    "show": "{name} shows {cards}",
    "win": "{name} wins {chips:,}",
    "side_pot": "{name} wins a side pot of {chips:,}",
    "out": "{name} is out",
}


def scene(view: View, facts: Facts[Action]) -> Scene:
    winners = _best_hands(view)
    winning = {card for s in winners if len(view.live) > 1 for card in best_five(_cards(view, s))}
    board = _pictures(view.board, winning) + [Card()] * (RIVER - len(view.board))
    seats = (_seat(view, facts, seat, winning) for seat in range(len(view.stacks)))
    is_out = facts.seat in view.out and view.phase != "over"
    first = view.events_so_far - len(view.events) + 1
    picture = Scene(
        table=[Cards(board, _pots(view)), *seats],
        aside=[
            Figure("Hand", f"{view.number + 1} of {facts.options.hands}"),
            Figure("Blinds", f"{view.big_blind // 2:,} and {view.big_blind:,}"),
        ],
        status=list(_status(view, facts)),
        news=[News(n, _sentence(event, facts)) for n, event in enumerate(view.events, first)],
        banner=_banner(view, facts, winners),
        hint="You are out. You can watch the rest, or leave." if is_out else "",
        headline=winner_in_words(facts, "chip") if facts.outcomes else "",
        summary=[],
    )
    return _with_moves(picture, view, view.price) if view.price and facts.legal else picture


def _with_moves(picture: Scene, view: View, price: Price) -> Scene:
    """Fold keeps its place when it would be a mistake, so that no button moves under a thumb."""
    all_in = "all in" if view.turn is not None and price.call == view.stacks[view.turn] else ""
    if price.call:
        call = Choice(CALL, f"Call {price.call:,}", ["call"], ["k"], note=all_in)
        choices = [Choice(FOLD, "Fold", keys=["f"]), call]
    else:
        fold = Choice(None, "Fold", keys=["f"], refusal="There is no need to fold: you can check.")
        choices = [fold, Choice(CALL, "Check", ["check", "call"], ["k"])]
    verb, field = ("Raise", "Raise to") if any(view.bets) else ("Bet", "Chips")
    amounts, form = [*price.raises.values()], None
    if len(amounts) > 1:
        amount = NumberInput("to", field, amounts[0], amounts[-1], price.raises)
        form = Form(verb, [amount], {"move": "raise"})
    elif amounts:
        shove = Action("raise", amounts[0])
        choices.append(Choice(shove, "All in", ["all in", verb], ["a"], note=f"{amounts[0]:,}"))
    moves = ["fold", f"call {price.call:,} {all_in}".strip()] if price.call else ["check"]
    moves += [verb.lower()] if amounts else []
    question = f"{listed(moves, 'or').capitalize()}?"
    return replace(picture, choices=choices, form=form, question=question)


def _seat(view: View, facts: Facts[Action], seat: Seat, winning: Collection[str]) -> Group:
    mine, live = seat == facts.seat, seat in view.live
    nodes: list[Cards | Text] = []
    if known := view.hole if mine else view.shown[seat]:
        cards = _pictures(known, winning, secret=not view.shown[seat])
        nodes.append(Cards(cards, hand_in_words(known + view.board) if live else ""))
    elif live:
        nodes.append(Cards([Card(), Card()]))
    if doing := _doing(view, seat):
        nodes.append(Text(doing, "good" if view.won[seat] else "accent" if live else "muted"))
    return Group(
        facts.names[seat],
        nodes,
        active=seat == view.turn,
        prominent=mine,
        note=_chips(view, seat),
        muted=not live,
    )


def _chips(view: View, seat: Seat) -> str:
    chips = counted(view.stacks[seat], "chip")
    return f"{chips}, button" if seat == view.button else chips


def _doing(view: View, seat: Seat) -> str:
    bet, play = view.bets[seat], view.plays[seat]
    if view.won[seat]:
        return f"wins {view.won[seat]:,}"
    if seat in view.out:
        return "out"
    if seat not in view.live:
        return "folded"
    if not view.stacks[seat]:
        return f"all in for {bet:,}" if bet else "all in"
    if not bet:
        return "checks" if play else ""
    verb = {None: "blind", "check": "checks on", "raise": "raises to"}.get(play, f"{play}s")
    return f"{verb} {bet:,}"


def _pots(view: View) -> str:
    """The bets of a round that is under way count as part of the last pot."""
    all_in = [seat for seat in view.live if not (view.stacks[seat] or view.bets[seat])]
    if view.phase in ("betting", "runout") and all_in:
        deepest = max(view.live, key=view.staked.__getitem__)
        main, *sides = (chips for chips, _ in pots(view.staked, [*all_in, deepest]))
        if sides:
            return f"Pot {main:,}, and {sum(sides):,} on the side"
    return f"Pot {sum(view.staked):,}"


def _status(view: View, facts: Facts[Action]) -> Iterator[str]:
    yield f"Hand {view.number + 1} of {facts.options.hands}. {_pots(view)}."
    if view.board:
        yield f"The board has {cards_in_words(view.board)}."
    for seat, name in enumerate(facts.names):
        if seat not in view.out:
            parts = _chips(view, seat), _doing(view, seat)
            yield f"{name}: {', '.join(filter(None, parts))}."
    if facts.seat in view.live:
        yield f"You hold {cards_in_words(view.hole)}: {hand_in_words(view.hole + view.board)}."


def _banner(view: View, facts: Facts[Action], winners: Sequence[Seat]) -> str:
    if view.phase != "paid":
        return "All in" if view.phase == "runout" else ""
    name = facts.names[winners[0]]
    if len(view.live) == 1:
        return f"{name} takes the pot"
    best = hand_in_words(_cards(view, winners[0]))
    return f"{name} wins with {best}" if len(winners) == 1 else f"The pot is split: {best}"


def _sentence(event: Event, facts: Facts[Action]) -> str:
    if event.seat is None:
        new = event.cards if len(event.cards) == FLOP else event.cards[-1:]
        return f"The {_STREETS[len(event.cards)]} is {cards_in_words(new)}."
    name, cards = facts.names[event.seat], cards_in_words(event.cards)
    text = _SENTENCES[event.what].format(name=name, chips=event.chips, cards=cards)
    return f"{text}, all in." if event.all_in else f"{text}."


def _best_hands(view: View) -> list[Seat]:
    """Those who have won the main pot."""
    strengths = {s: strength(as_bits(_cards(view, s))) for s in view.live if view.won[s]}
    return [seat for seat, each in strengths.items() if each == max(strengths.values())]


def _cards(view: View, seat: Seat) -> tuple[str, ...]:
    return view.board + view.shown[seat]


def _pictures(cards: Sequence[str], winning: Collection[str], secret: bool = False) -> list[Card]:
    return [
        replace(card_picture(card, secret=secret), emphasis="win" if card in winning else None)
        for card in cards
    ]
