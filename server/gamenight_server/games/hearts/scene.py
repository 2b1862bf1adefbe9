"""Hearts on a screen: the four seats with the cards that they have played, and one's own hand."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from gamenight_server.games import (
    Answer,
    Answers,
    Card,
    Cards,
    Facts,
    Figure,
    Form,
    Group,
    News,
    PickInput,
    Scene,
    Seat,
    Text,
    Verdict,
    card_in_words,
    card_picture,
    cards_in_words,
    counted,
    listed,
    winner_in_words,
)
from gamenight_server.games.hearts.spec import (
    ALL_POINTS,
    PASSED,
    SEATS,
    TRICKS,
    Action,
    Hand,
    Trick,
    View,
    playable,
    points_in,
)

COVER: Final = Cards([card_picture(card) for card in ("2H", "QS", "AH")])

_WAYS: Final = {1: "left", 2: "across", 3: "right"}
_NEWS_PER_HAND: Final = 1000
_NEWS_PER_TRICK: Final = 10


def scene(view: View, facts: Facts[Action]) -> Scene:
    common = Scene(aside=_aside(view), news=list(_news(view, facts)))
    if view.phase in ("tally", "over"):
        return _scores(common, view, facts)
    seats = [_place(view, facts, seat) for seat in _round_the_table(facts.seat)]
    own = [_own_hand(view, facts)] if view.hand else []
    common = replace(common, table=[*seats, *own], status=_status(view, facts))
    if view.phase == "trick":
        return replace(common, banner=_taking(view.tricks[-1], facts))
    if not facts.legal:
        return common
    if view.phase == "play":
        return replace(common, question=_question(view))
    way, name = _WAYS[view.pass_to], _neighbour(view, facts, view.pass_to)
    return replace(
        common,
        form=Form(f"Pass {way}", [PickInput("cards", "Cards", PASSED)]),
        banner=f"Pass three cards {way}",
        question=f"Which three cards go to {name}?",
    )


def _round_the_table(viewer: Seat | None) -> list[Seat]:
    """In the order of play, with the viewer last and so next to their hand."""
    first = 0 if viewer is None else viewer + 1
    return [(first + n) % len(SEATS) for n in SEATS]


def _neighbour(view: View, facts: Facts[Action], seats_to_the_left: int) -> str:
    return facts.names[((view.seat or 0) + seats_to_the_left) % len(SEATS)]


def _name(view: View, facts: Facts[Action], seat: Seat) -> str:
    return f"{facts.names[seat]} (bot)" if seat in view.gone else facts.names[seat]


def _place(view: View, facts: Facts[Action], seat: Seat) -> Group:
    cards: list[Card] = []
    if view.phase == "pass":
        cards = [] if view.held[seat] == TRICKS else [Card(words="three cards, face down")]
    elif card := (trick := view.trick or view.tricks[-1]).plays.get(seat):
        picture = card_picture(card)
        if seat == trick.winner:  # So far, while the trick is not full.
            picture = replace(picture, emphasis="win" if view.phase == "trick" else "last")
        cards = [picture]
    taken = f" +{view.taken[seat]}" if view.taken[seat] else ""
    note = counted(view.scores[seat], "point") + taken
    is_own = seat == facts.seat
    return Group(_name(view, facts, seat), [Cards(cards)], seat in facts.to_act, is_own, note)


def _own_hand(view: View, facts: Facts[Action]) -> Group:
    fresh = view.received if len(view.hand) == TRICKS else ()
    picking = view.phase == "pass" and bool(facts.legal)
    cards = [
        replace(
            card_picture(card),
            value=card if picking else "",
            action=facts.if_legal(Action((card,))),
            emphasis="last" if card in fresh else None,
        )
        for card in view.hand
    ]
    note = f"3 new from {_neighbour(view, facts, -view.pass_to)}" if fresh else ""
    return Group("Your hand", [Cards(cards, fan=True)], prominent=True, note=note)


def _question(view: View) -> str:
    assert view.trick
    allowed, rule = playable(view)
    asked = "Which card?" if view.trick.cards else "Which card do you lead?"
    return f"{rule} {asked}" if len(allowed) < len(view.hand) else asked


def _aside(view: View) -> list[Figure | Text]:
    aside: list[Figure | Text] = [Figure("Hand", view.number + 1), Figure("Ends at", view.limit)]
    if view.phase in ("play", "trick"):
        aside.append(Figure("Hearts", "broken" if any(view.taken) else "not broken"))
    return aside


def _status(view: View, facts: Facts[Action]) -> list[str]:
    status = [f"Points: {_by_name(view.scores, facts)}."]
    if any(view.taken) and view.phase != "over":
        status.append(f"This hand: {_by_name(view.taken, facts)}.")
    if view.trick and view.trick.cards:
        plays = (f"{facts.names[s]} {card_in_words(c)}" for s, c in view.trick.plays.items())
        status.append(f"On the table: {', '.join(plays)}.")
    if view.hand:
        status.append(f"Your hand: {_by_suit(view.hand)}.")
    return status


def _by_name(points: tuple[int, ...], facts: Facts[Action]) -> str:
    return ", ".join(f"{name} {each}" for name, each in zip(facts.names, points, strict=True))


def _by_suit(hand: Hand) -> str:
    suits: dict[str | None, list[str]] = {}
    for picture in map(card_picture, hand):
        suits.setdefault(picture.suit, []).append(picture.rank)
    return "; ".join(f"{suit} {' '.join(ranks)}" for suit, ranks in suits.items())


def _taking(trick: Trick, facts: Facts[Action]) -> str:
    points = points_in(trick.cards)
    who = "You take" if trick.winner == facts.seat else f"{facts.names[trick.winner]} takes"
    return f"{who} {counted(points, 'point') if points else 'the trick'}"


def _scores(common: Scene, view: View, facts: Facts[Action]) -> Scene:
    places = Verdict.by_score(view.scores, lowest_wins=True, without=view.gone).places
    order = sorted(SEATS, key=places.__getitem__)
    rows = [
        Answer(
            facts.names[seat],
            note=facts.withdrawn.get(seat) or (f"+{view.gains[seat]}" if view.gains else ""),
            figure=str(view.scores[seat]),
            share=min(view.scores[seat] / view.limit, 1),
            chosen=seat == facts.seat,
            emphasis="win" if facts.outcomes and facts.outcomes[seat] == "win" else None,
        )
        for seat in order
    ]
    caption = "The fewest points wins" if facts.outcomes else f"After hand {view.number + 1}"
    table: list[Answers | Group] = [Answers(rows, "leaders", caption)]
    if facts.outcomes and view.gains:
        last = view.tricks[-1]
        cards = Cards([card_picture(card) for card in last.cards])
        table.append(Group("The last trick", [cards], note=f"to {facts.names[last.winner]}"))
    return replace(
        common,
        table=table,
        status=[f"Points: {_by_name(view.scores, facts)}."],
        banner=_moon(view, facts) or f"Hand {view.number + 1} is over",
        headline=_headline(view, facts) if facts.outcomes else "",
        summary=[f"{facts.names[s]}: {counted(view.scores[s], 'point')}." for s in order],
    )


def _headline(view: View, facts: Facts[Action]) -> str:
    if len(view.gone) == len(SEATS) - 1:
        return f"{listed(facts.named('win'))} wins, as the last one left."
    return winner_in_words(facts)


def _moon(view: View, facts: Facts[Action]) -> str:
    if ALL_POINTS not in view.taken:
        return ""
    return f"{facts.names[view.taken.index(ALL_POINTS)]} shoots the moon!"


def _news(view: View, facts: Facts[Action]) -> Iterator[News]:
    """The pass, the last two tricks and the tally. Each sentence has a place in its hand."""
    names, base = facts.names, _NEWS_PER_HAND * (view.number + 1)
    for number, seat in enumerate(view.gone):
        yield News(number, f"A house bot stands in for {names[seat]}.")
    if len(view.tricks) < 2:
        yield from (News(base + n, text) for n, text in enumerate(_opening(view, facts)))
    tricks = [*view.tricks, view.trick] if view.trick else view.tricks
    for number, trick in list(enumerate(tricks, start=1))[-2:]:
        first = base + _NEWS_PER_TRICK * number
        for n, (seat, card) in enumerate(trick.plays.items()):
            deed = "plays" if n else "leads"
            yield News(first + n, f"{names[seat]} {deed} {card_in_words(card)}.", minor=True)
        if len(trick.cards) == len(SEATS):
            yield News(first + len(SEATS), f"{_taking(trick, facts)}.")
    if view.gains:
        tally = f"{_moon(view, facts)} Hand {view.number + 1} adds: {_by_name(view.gains, facts)}."
        yield News(base + _NEWS_PER_HAND - 1, tally.strip())


def _opening(view: View, facts: Facts[Action]) -> Iterator[str]:
    passing = f"Cards are passed {_WAYS[view.pass_to]}" if view.pass_to else "No cards are passed"
    yield f"Hand {view.number + 1} is dealt. {passing}."
    if view.passed:
        name = _neighbour(view, facts, view.pass_to)
        yield f"You pass {cards_in_words(view.passed)} to {name}."
    if view.received:
        name = _neighbour(view, facts, -view.pass_to)
        yield f"{name} passes you {cards_in_words(view.received)}."
