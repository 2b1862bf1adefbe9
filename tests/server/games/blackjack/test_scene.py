import pytest

from gamenight_protocol.games.blackjack import Options
from gamenight_protocol.scenes.scene import Text, leaves
from gamenight_server.games.blackjack.rules import deal
from tests.support.scenes import Table

HIT, STAND = {"move": "hit"}, {"move": "stand"}


def scene_after(deck, *moves, seats=1):
    """The deck holds two cards a seat, the dealer's face-up and hidden ones, and then the rest."""
    state = deal(deck.split(), seats, Options())
    return Table("blackjack", seats, state=state).play(*moves).now.scene


def news(scene):
    return [each.text for each in scene.news]


def texts(scene):
    return [node.text for node in leaves(scene) if isinstance(node, Text)]


@pytest.mark.parametrize(
    ("hand", "total"), [("AS 6H", 17), ("AS AH", 12), ("AS KH", 21), ("TS 6H", 16)]
)
def test_a_player_stands_on_the_best_total_of_the_hand(hand, total):
    assert news(scene_after(f"{hand} 9C 9D", STAND))[0] == f"Ann stands on {total}."


def test_each_draw_is_told_with_the_totals_that_the_hand_had_then():
    assert news(scene_after("2S 3H 9C 9D 4S AH KD", HIT, HIT, HIT, STAND)) == [
        "Ann draws the 4 of spades: 9.",
        "Ann draws the ace of hearts: 10 or 20.",
        "Ann draws the king of diamonds: 20.",
        "Ann stands on 20.",
    ]


def test_an_ace_counts_only_for_the_seat_that_holds_it():
    scene = scene_after("2S 3H AS 4H 9C 9D 2D", STAND, HIT, seats=2)
    assert news(scene) == ["Ann stands on 5.", "Bob draws the 2 of diamonds: 7 or 17."]


def test_a_soft_21_is_called_21():
    scene = scene_after("AS 4H 9C 9D 6S", HIT)
    assert news(scene) == ["Ann draws the 6 of spades: 21."]
    assert "total 21" in texts(scene)
    assert scene.status[-1].endswith(": 21.")


def test_a_player_who_keeps_the_ace_low_ends_on_the_low_total():
    scene = scene_after("AS 6H 9C 9D", STAND, {"move": "aces", "high": 0})
    assert news(scene)[:2] == ["Ann stands on 17.", "Ann counts 0 aces as 11: 7."]
    assert "total 7" in texts(scene)


def test_a_choice_of_aces_that_goes_over_says_so():
    notes = [choice.note for choice in scene_after("AS AH 9C 9D", STAND).choices]
    assert notes == ["for 2", "for 12", "for 22, over 21"]


def test_the_dealer_shows_an_ace_whatever_the_hidden_card():
    scene = scene_after("TS 6H AC KD")
    assert "shows an ace" in texts(scene)
    assert scene == scene_after("TS 6H AC 2D")
