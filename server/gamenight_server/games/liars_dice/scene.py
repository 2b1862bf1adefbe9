"""Liar's Dice on a screen: one's own dice, the backs of the others', and the lifted cups."""

from typing import Final

from gamenight_server.games import (
    Choice,
    Dice,
    Die,
    Facts,
    Figure,
    Group,
    News,
    Prompt,
    Scene,
    Seat,
    counted,
    listed,
)
from gamenight_server.games.liars_dice.spec import Action, Bid, Showdown, View

COVER: Final = Dice([Die(5), Die(), Die(2), Die(5)])

_FACE_NAMES: Final = ("one", "two", "three", "four", "five", "six")
_NEWS_PER_ROUND: Final = 1000


def scene(view: View, facts: Facts[Action]) -> Scene:
    last, seats = view.last_showdown, range(len(facts.names))
    in_play = Figure("Dice in play", sum(view.dice_left))
    if last and last.round + 1 == view.round and not facts.to_act:
        bid, names = last.bids[-1], facts.names
        call = f"{names[last.caller]} calls {names[bid.seat]}'s {_told(bid.count, bid.face)}"
        cups = [_lifted(last, facts, seat) for seat in seats if last.cups[seat]]
        return Scene(
            table=[Prompt(_finding(last, facts), call), *cups],
            aside=[in_play],
            status=[_finding(last, facts)],
            news=_news(view, facts),
            banner="The cups are lifted",
            summary=[],
        )
    to_beat = [Prompt(_told(bid.count, bid.face), "Bid to beat") for bid in view.bids[-1:]]
    return Scene(
        table=[*to_beat, *(_cup(view, facts, seat) for seat in seats)],
        aside=[in_play],
        status=_status(view, facts),
        news=_news(view, facts),
        choices=[
            Choice(
                move,
                "Bid",
                fields={"count": move.count, "face": move.face},
                note=_told(move.count, move.face),
            )
            if move.count and move.face
            else Choice(move, "Call liar", words=["call", "liar", "call liar"], keys=["x"])
            for move in facts.legal
        ],
        summary=[],
    )


def _status(view: View, facts: Facts[Action]) -> list[str]:
    held = ", ".join(f"{name} {n}" for name, n in zip(facts.names, view.dice_left, strict=True))
    own = [f"Your dice: {listed(map(str, view.your_dice))}."] if view.your_dice else []
    to_beat = [f"The bid to beat is {_told(bid.count, bid.face)}." for bid in view.bids[-1:]]
    return [*own, f"Dice in play: {sum(view.dice_left)} ({held}).", *to_beat]


def _cup(view: View, facts: Facts[Action], seat: Seat) -> Group:
    mine, is_out = seat == facts.seat, not view.dice_left[seat]
    dice = [Die(face) for face in view.your_dice] if mine else [Die()] * view.dice_left[seat]
    bids = [f"bid {_told(bid.count, bid.face)}" for bid in view.bids if bid.seat == seat]
    note = "out" if is_out else bids[-1] if bids else _dice(len(dice))
    return Group(facts.names[seat], [Dice(dice)], seat in facts.to_act, mine, note, muted=is_out)


def _lifted(showdown: Showdown, facts: Facts[Action], seat: Seat) -> Group:
    bid_on, cup = showdown.bids[-1].face, showdown.cups[seat]
    dice = Dice([Die(face, emphasis="win" if face == bid_on else None) for face in cup])
    note = _loss(showdown) if seat == showdown.loser else _dice(len(cup))
    return Group(facts.names[seat], [dice], prominent=seat == facts.seat, note=note)


def _dice(count: int) -> str:
    return counted(count, "die", "dice")


def _loss(showdown: Showdown) -> str:
    return "loses a die" if len(showdown.cups[showdown.loser]) > 1 else "is out"


def _finding(showdown: Showdown, facts: Facts[Action]) -> str:
    found = _told(showdown.found, showdown.bids[-1].face)
    count = f"That makes {found}" if showdown.found else "There are none"
    return f"{count}, so {facts.names[showdown.loser]} {_loss(showdown)}."


def _news(view: View, facts: Facts[Action]) -> list[News]:
    """This round and the last, in sentences that are numbered by their round."""
    names, last = facts.names, view.last_showdown

    def bidding(bids: tuple[Bid, ...]) -> list[str]:
        return [f"{names[bid.seat]} bids {_told(bid.count, bid.face)}." for bid in bids]

    rounds = {view.round: bidding(view.bids)}
    if last:
        held = (f"{names[n]} {' '.join(map(str, cup))}" for n, cup in enumerate(last.cups) if cup)
        rounds[last.round] = [
            *bidding(last.bids),
            f"{names[last.caller]} calls liar! The cups: {', '.join(held)}.",
            _finding(last, facts),
        ]
    return [
        News(_NEWS_PER_ROUND * round + place, sentence)
        for round, sentences in sorted(rounds.items())
        for place, sentence in enumerate(sentences)
    ]


def _told(count: int, face: int) -> str:
    """As in "1 five" and "3 sixes"."""
    name = _FACE_NAMES[face - 1]
    return counted(count, name, f"{name}es" if name == "six" else f"{name}s")
