"""Hands, bets and a chessboard on the full screen, at 80 by 24."""

import random

import pytest

from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.signs import SUITS
from gamenight_client.tui.drawing.layout import CURSOR, Space
from gamenight_client.tui.drawing.scene import TOO_SMALL, draw_scene
from gamenight_protocol.records import NOBODY, Move
from gamenight_protocol.scenes.scene import Card, Cards, Group, Scene, leaves
from gamenight_server.plugins import load_games
from tests.support.rules import REPOSITORY
from tests.support.scenes import Table
from tests.support.screens import playing

NAMES = [f"Wolfeschlegelsteinhau {seat}" for seat in range(9)]
BOARD = Space(51, 18)  # what an 80x24 terminal leaves beside a slider


@pytest.fixture
async def server(start_server):
    games = load_games([REPOSITORY / "examples" / "chess_game.py"])
    return await start_server(games=games, seed=3, data=None)


def drawn(scene, space=BOARD):
    return "\n".join(line.plain for line in draw_scene(scene, space).lines)


@pytest.mark.parametrize(("game", "seats"), [("holdem", 9), ("casino-blackjack", 7), ("hearts", 4)])
def test_a_full_table_fits_and_shows_every_card_that_is_face_up(game, seats):
    table, luck = Table(game, seats, names=NAMES), random.Random(1)
    for step in range(50):
        scene = table.seen_by(seats - 1).scene
        if step % 6 == 0 or not table.match.to_act:
            text = drawn(scene)
            assert TOO_SMALL not in text
            cards = [c for n in leaves(scene) if isinstance(n, Cards) for c in n.cards if c.rank]
            for suit, sign in SUITS.items():
                assert text.count(sign) >= sum(card.suit == suit for card in cards)
            assert picture(scene, unicode=False).plain.isascii()
        if table.match.to_act:
            table.play(luck.choice(table.now.state.legal[:3]))
        elif table.match.deadline:
            table.match.play(Move(NOBODY, event="deadline"))


def test_a_window_too_small_for_the_table_follows_the_viewers_own_cards():
    lines = draw_scene(Table("holdem", 9, names=NAMES).seen_by(8).scene, Space(51, 6)).lines
    followed = [line.plain for line in lines if any(span.style is CURSOR for span in line.spans)]
    assert sum(followed[0].count(sign) for sign in SUITS.values()) == 2


def test_the_players_of_a_trick_sit_round_the_table_with_the_viewer_at_the_bottom():
    lines = [line.split() for line in drawn(Table("hearts", 4).seen_by(0).scene).splitlines()]
    seated = [[word for word in line if word in ("Ann", "Bob", "Cy", "Dee")] for line in lines]
    assert list(filter(None, seated)) == [["Cy"], ["Bob", "Dee"], ["Ann"]]


def test_each_hand_of_a_split_has_its_own_total():
    hands = [Cards([Card("8", "clubs"), Card(n, "hearts")], f"{8 + int(n)}, bet 50") for n in "39"]
    first, second = drawn(Scene([Group("Ann", hands)]), Space(51, 2)).splitlines()
    assert first.split()[-4:] == ["3♥", "11,", "bet", "50"]
    assert second.split()[-4:] == ["9♥", "17,", "bet", "50"]


async def test_three_cards_are_picked_by_mouse_key_and_name_and_passed_in_one_move(server):
    async with playing(server, game="hearts", solo=True) as ann:
        await ann.sees("0 of 3 picked")
        hand = list(leaves(ann.app.model.position.scene))[-1].cards
        await ann.click(f"▏{SUITS[hand[0].suit]}")
        await ann.press("right", "space", "space", "right", "space")
        await ann.sees("2 of 3 picked")
        await ann.type(hand[-1].rank.lower() + hand[-1].suit[0])
        await ann.sees("Enter pass left")
        assert ann.state.turn == 0
        await ann.move("enter")
        await ann.until(lambda: ann.app.model.position.scene.form is None)
        kept = list(leaves(ann.app.model.position.scene))[-1].cards
        gone = {(c.rank, c.suit) for c in hand} - {(c.rank, c.suit) for c in kept}
        assert gone == {(hand[n].rank, hand[n].suit) for n in (0, 2, -1)}


async def test_a_bet_is_typed_slid_or_preset_and_no_digit_or_stray_word_makes_a_move(server):
    async with playing(server, game="holdem", solo=True, bots=1) as ann:
        await ann.sees("0-9 amount")
        await ann.press("enter", "up", "right")
        await ann.sees("Enter raise 46")
        await ann.click("[All in]")
        await ann.sees("Enter raise 1000")
        await ann.press(*"raise", "enter")  # R asks to resign.
        await ann.press(*"250")
        await ann.sees("Enter raise 250")
        assert ann.state.turn == 0
        await ann.move("enter")
        await ann.sees("Ann raises to 250")


async def test_a_piece_is_picked_up_and_put_down_and_a_promotion_is_asked(server, connect):
    bob = await connect("Bob")
    async with playing(server, game="chess") as ann:
        await ann.sees("Room code")
        await bob.quick_match("chess")
        await bob.ready(entropy=False)

        async def answer(move):
            await ann.until(lambda: bob.my_turn)
            await bob.act({"move": move})
            await ann.until(lambda: ann.app.model.my_turn)

        await ann.click("♟    ♟    ♟    ♟    ♟    ♟    ♟    ♟")  # Black's, which does nothing.
        column, row = ann.find(" 2 ")
        await ann.pilot.click(offset=(column + 5, row))
        await ann.sees("Enter moves a2 to a3")
        await ann.pilot.click(offset=(column + 15, row))
        await ann.sees("Enter moves c2 to c3")
        await ann.pilot.click(offset=(column + 15, row - 4))
        for theirs, ours in [
            ("b7b5", "c4b5"),
            ("h7h6", "b5b6"),
            ("h6h5", "b6a7"),
            ("h5h4", "a7b8"),
        ]:
            await answer(theirs)
            await ann.type(ours)
        await ann.sees("Promote: piece", "queen")
        await ann.press("right")
        await ann.move("enter")
        await ann.sees("Ann plays axb8=R")
        await ann.press("o")
        await ann.sees("Ann offers a draw")
        await bob.act({"move": "draw"})
        await ann.sees("A draw by agreement")
