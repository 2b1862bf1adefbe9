"""Simple 21 in words and pictures."""

from collections.abc import Sequence

from rich.text import Text

from gamenight_client.games.cards import Face, draw_cards
from gamenight_client.games.presenter import Move, Presenter, player, players_with
from gamenight_protocol.games.simple21 import SPEC, TARGET, Event
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result
from gamenight_protocol.wording import listed

_MOVES = {
    "take": ("Take a card", ("take", "hit", "card", "take a card", "yes"), ("t", "h")),
    "pass": ("Pass", ("pass", "stand", "stay", "stick", "no"), ("p", "s")),
}


class Simple21(Presenter):
    def status(self, state: State) -> list[str]:
        view = SPEC.read_view(state.view)
        lines = []
        if view.hand and view.total is not None:
            hidden, *face_up = view.hand
            over = f", which is over {TARGET}" if view.total > TARGET else ""
            lines.append(
                f"You have {hidden} hidden and {_sum_of(face_up)} face up: "
                f"{view.total} in all{over}."
            )
        others = [
            f"{player(state, seat)} shows {total}{' (passed)' if view.passed[seat] else ''}"
            for seat, total in enumerate(view.visible_totals)
            if seat != state.seat
        ]
        return [*lines, f"{listed(others)}."]

    def moves(self, state: State) -> list[Move]:
        return [Move(action, *_MOVES[action["move"]]) for action in state.legal]

    def picture(self, state: State, *, unicode: bool = True, width: int = 80) -> Text:
        hand = SPEC.read_view(state.view).hand
        if state.result or not hand:
            return Text()
        faces = [Face(str(hand[0]), "hid", "dim"), *(Face(str(card)) for card in hand[1:])]
        return draw_cards(faces, unicode=unicode, width=width)

    def _events(self, before: State | None, after: State) -> list[str]:
        told = len(SPEC.read_view(before.view).events) if before else 0
        return [_sentence(after, event) for event in SPEC.read_view(after.view).events[told:]]

    def _headline(self, state: State, result: Result) -> str:
        if winners := players_with(state, result, "win"):
            best = result.scores[result.outcomes.index("win")]
            return f"{winners[0]} wins with {best}, the closest to {TARGET} without going over."
        if level := players_with(state, result, "draw"):
            best = result.scores[result.outcomes.index("draw")]
            return f"Nobody wins: {listed(level)} tie with {best}."
        return f"Nobody wins: everyone is over {TARGET}."

    def _summary(self, state: State, result: Result) -> list[str]:
        return [
            f"{player(state, seat)} has {total} points ({_sum_of(hand)})"
            f"{f', over {TARGET}' if total > TARGET else ''}."
            for seat, hand in enumerate(SPEC.read_view(state.view).hands or ())
            for total in [result.scores[seat]]
        ]


def _sum_of(cards: Sequence[int]) -> str:
    return " + ".join(map(str, cards))


def _sentence(state: State, event: Event) -> str:
    name = player(state, event.seat)
    if event.move == "take":
        return f"{name} takes a card and shows {event.visible_total}."
    if event.move == "over":
        return f"{name} is over {TARGET} for all to see, and passes."
    return f"{name} passes."
