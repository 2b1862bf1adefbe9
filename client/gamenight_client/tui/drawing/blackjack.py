"""Blackjack: the dealer at the top, and every hand face up below."""

from textual.content import Content

from gamenight_client.games.blackjack import SUIT_SIGNS
from gamenight_client.tui.drawing.cards import BACK, FADED, GOLD, Face, Hand, draw_hands, total_of
from gamenight_client.tui.drawing.layout import BLANK, Picture, Scene
from gamenight_protocol.games.blackjack import SPEC, TARGET, Card, Count, View
from gamenight_protocol.terms import Seat

_STAGES = {"drawing": "", "choosing_aces": "counts aces", "done": "stands"}
_OUTCOMES = {
    "win": Content.styled("★ wins", GOLD),
    "draw": Content("draws"),
    "loss": Content.styled("loses", FADED),
}


def draw(scene: Scene) -> Picture:
    view = SPEC.read_view(scene.state.view)
    hands = [_dealer(view), *(_hand(scene, view, seat) for seat in range(len(view.hands)))]
    return Picture(draw_hands(hands, scene), felt=True)


def _dealer(view: View) -> Hand:
    faces = [_face(card) for card in view.dealer]
    rule = Content.styled(f"stands on {view.dealer_stands_on}", FADED)
    if view.reasons is None:
        return Hand(
            "Dealer", [*faces, BACK], Content(f"shows {view.dealer_total}"), rule, prominent=True
        )
    return Hand("Dealer", faces, total_of(view.dealer_total, TARGET), rule, prominent=True)


def _hand(scene: Scene, view: View, seat: Seat) -> Hand:
    count, result = view.counts[seat], scene.state.result
    stage = Content.styled(_STAGES[count.stage], FADED) if not count.over else BLANK
    return Hand(
        scene.name(seat),
        [_face(card) for card in view.hands[seat]],
        _count(count),
        _OUTCOMES[result.outcomes[seat]] if result else stage,
        acting=seat == view.turn,
        prominent=seat == scene.state.seat,
    )


def _count(count: Count) -> Content:
    if count.stage != "done" and count.best_total != count.total:
        return Content(f"{count.total} or {count.best_total}")
    return total_of(count.total, TARGET)


def _face(card: Card) -> Face:
    return Face(card[0].replace("T", "10"), SUIT_SIGNS[card[1]])
