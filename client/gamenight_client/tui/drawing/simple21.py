"""Simple 21: your cards, and of everyone else a card back and a total."""

from textual.content import Content

from gamenight_client.tui.drawing.cards import BACK, FADED, GOLD, Face, Hand, draw_hands, total_of
from gamenight_client.tui.drawing.layout import BLANK, Picture, Scene
from gamenight_protocol.games.simple21 import SPEC, TARGET, View
from gamenight_protocol.terms import Seat

_OUTCOMES = {"win": Content.styled("★ wins", GOLD), "draw": Content("tied"), "loss": BLANK}


def draw(scene: Scene) -> Picture:
    view = SPEC.read_view(scene.state.view)
    # As at a real table, your own cards lie nearest to you.
    seats = sorted(range(len(view.passed)), key=lambda seat: seat == scene.state.seat)
    return Picture(draw_hands([_hand(scene, view, seat) for seat in seats], scene), felt=True)


def _hand(scene: Scene, view: View, seat: Seat) -> Hand:
    name, mine, acting = scene.name(seat), seat == scene.state.seat, seat in scene.state.to_act
    if view.hands and scene.state.result:
        cards = view.hands[seat]
        outcome = _OUTCOMES[scene.state.result.outcomes[seat]]
        faces = [Face(str(card)) for card in cards]
        return Hand(name, faces, total_of(sum(cards), TARGET), outcome, prominent=mine)
    passed = Content.styled("passed", FADED) if view.passed[seat] else BLANK
    showing = view.visible_totals[seat]
    if not mine:
        return Hand(name, [BACK], BLANK, passed, f"+ {showing} face up", acting)
    faces = [Face(str(card), secret=index == 0) for index, card in enumerate(view.hand)]
    note = passed or Content.styled(f"others see {showing}", FADED)
    return Hand(name, faces, total_of(sum(view.hand), TARGET), note, acting=acting, prominent=True)
