"""Each game, played by keys and mouse through a real server."""

import re

import pytest
from msgspec.structs import replace
from textual.events import Key

from gamenight_server.plugins import load_games
from tests.support.scenes import EXAMPLES
from tests.support.screens import playing


@pytest.fixture
async def server(start_server):
    return await start_server(seed=3, data=None)


async def rival(connect, game, **wishes):
    bob = await connect("Bob")
    await bob.quick_match(game, **wishes)
    await bob.ready(entropy=False)
    return bob


async def test_a_newcomer_plays_simple_21_with_a_name_and_two_presses_of_enter(server):
    async with playing(server, name=None, solo=True) as ann:
        await ann.sees("What is your name?")
        await ann.type("Ann")
        await ann.sees("▶ Simple 21")
        await ann.press("enter")
        await ann.sees("Your turn", "T take a card", "P pass", "hidden", "Manny", "Moe", "Jack")
        assert ann.text.count("face up") == 3
        await ann.move("p")
        await ann.sees("Enter play again", "Wins after 1 match")
        for total in ann.state.result.scores:
            assert f"total {total}" in ann.text or f"{total}, over" in ann.text
        assert ann.app.model.banner.detail[:40] in ann.text
        first = ann.state.match
        await ann.press("enter")
        await ann.until(lambda: ann.state.match != first)


async def test_a_doubled_key_takes_one_card_even_after_the_server_has_answered(server):
    async with playing(server, game="simple21", solo=True) as ann:
        await ann.sees("Your turn")
        ann.hammer("t", "t")
        await ann.until(lambda: ann.state.turn == 1 and ann.app.model.my_turn)
        ann.app.clock.now += 0.1
        ann.hammer("t")
        await ann.pilot.pause(0)
        await ann.move("p")
        await ann.until(lambda: ann.state.result)
        assert len(ann.state.view["hand"]) == 3


async def test_a_keyboard_without_latin_letters_plays_or_is_told_how(server):
    async with playing(server, game="simple21", solo=True) as ann:
        await ann.sees("Your turn")
        ann.app.post_message(Key("τ", "τ"))
        await ann.sees("That key means nothing")
        await ann.move("е")  # where T lies
        await ann.until(lambda: ann.app.model.my_turn)
        await ann.press("enter", "left")
        await ann.sees("Enter pass")
        await ann.move("enter")
        own = [event["move"] for event in ann.state.view["events"] if event["seat"] == 0]
        assert own == ["take", "pass"]


@pytest.mark.parametrize(("size", "fits"), [(4, True), (8, False)])
async def test_in_a_tiny_window_a_board_fits_or_says_that_it_does_not(server, size, fits):
    async with playing(server, (40, 12), game="2048", solo=True, options=[f"size={size}"]) as ann:
        await ann.sees("Your turn", "Q quit")
        if fits:
            await ann.until(lambda: len(re.findall(r"\b[24]\b", ann.text)) == 2)
        await ann.until(lambda: ("Enlarge the window" in ann.text) != fits)


async def test_typing_in_the_chat_never_makes_a_move(server, connect):
    async with playing(server, game="simple21") as ann:
        bob = await rival(connect, "simple21")
        await ann.sees("Your turn")
        await ann.type("ctop that")
        await ann.sees("Ann: top that")
        await ann.type("pass")
        await ann.sees("Ann: pass", "Esc stop typing")
        assert bob.state.view["events"] == []
        await ann.press("escape")
        await ann.move("p")
        await ann.sees("Waiting for Bob")


async def test_the_bell_rings_for_your_turn_and_the_time_counts_down(server, connect):
    bob = await rival(connect, "connect4")
    async with playing(server, game="connect4") as ann:
        rings = []
        ann.app.bell = lambda: rings.append(ann.state.turn)
        await ann.sees("Waiting for Bob", "60 s")
        assert rings == []
        await bob.act({"column": 0})
        await ann.sees("Your turn", "[●]")
        assert rings == [0]
        ann.app.clock.now += 53
        await ann.sees(" 7 s")
        await server.advance(60)
        await ann.sees("You lose.", "ran out of")


async def test_blackjack_deals_only_after_its_rules_are_accepted(server):
    async with playing(server, game="blackjack", solo=True) as ann:
        await ann.sees("Do you accept these rules?", "a two-card 21")
        assert ann.state is None
        await ann.press("n")
        await ann.sees("Pick a game")
        await ann.press("down", "enter")
        await ann.click("accept and play")
        await ann.sees("Dealer", "░░░", "H hit")
        while not ann.state.view["counts"][0]["over"]:
            await ann.move("h")
        await ann.sees("You are over 21, and can only stand.")
        assert "H hit" not in ann.text
        await ann.move("s")
        await ann.sees("You lose.", "is over 21")
        assert "░" not in ann.text


async def test_enter_makes_the_best_choice_of_aces(server):
    async with playing(server, game="blackjack", solo=True) as ann:
        await ann.press("y")
        while True:
            await ann.move("s")
            count = ann.state.view["counts"][0]
            if count["stage"] == "choosing_aces":
                break
            await ann.app.actions.get_ready()
        await ann.sees("How many aces count 11", "Enter 1 ace as 11", "0 0 aces as 11")
        await ann.move("enter")
        assert ann.state.result.scores == [count["total"] + 10]


async def test_two_people_play_connect_4_at_one_keyboard_by_keys_cursor_and_mouse(server):
    async with playing(server, game="connect4", solo=True, people=2) as both:
        await both.sees("Player 2, what is your name?")
        await both.type("Bob")
        await both.sees("Your turn, Ann", "▼ 4 ▼", "42 of 42")
        await both.move("1")
        await both.sees("Your turn, Bob")
        await both.press("right")
        await both.move("enter")
        await both.sees("Your turn, Ann", "40 of 42")
        await both.pilot.click(offset=(both.find("[○]")[0] - 7, 5))
        await both.until(lambda: both.state.view["turns_left"] == 39)
        for column in "2121":
            await both.move(column)
        await both.sees("Ann (red) wins with 4 chips in column 1.", "Ann 1, Bob 0")
        assert both.text.count("★●★") == 4


async def test_fast_2048_keys_are_all_played_in_order(server):
    async with playing(server, game="2048", solo=True, options=["size=8"]) as ann:
        await ann.sees("Your turn", "Best score")
        states = [ann.state]
        ann.app.model.client.observers.append(states.append)
        keys = {"a": "left", "down": "down", "d": "right", "up": "up"}
        pressed = ["a", "a", "a", "down", "d", "d", "up", "down"] * 8
        ann.hammer(*pressed)

        def unplayed():
            """How many keys are still to come. Those that change nothing are skipped."""
            played = 0
            for index, key in enumerate(pressed):
                if {"move": keys[key]} in states[played].legal:
                    played += 1
                    if played == len(states):
                        return len(pressed) - index
                    assert states[played].view["last"]["move"] == keys[key]
            return 0

        await ann.until(lambda: unplayed() == 0)
        assert ann.state.turn == len(states) - 1 > 50


async def test_enter_asks_before_starting_2048_anew_and_a_drag_slides(server):
    async with playing(server, game="2048", solo=True) as ann:
        await ann.sees("Your turn")
        first = ann.state.match
        await ann.pilot.mouse_down(offset=(30, 10))
        await ann.pilot.mouse_up(offset=(15, 10))
        await ann.until(lambda: ann.state.view["last"])
        assert ann.state.view["last"]["move"] == "left"
        await ann.press("enter")
        await ann.sees("Start again?")
        await ann.press("n")
        assert (ann.state.match, ann.state.result) == (first, None)
        await ann.press("enter", "y")
        await ann.until(lambda: ann.state.match != first)


async def test_a_scenes_hint_is_shown_as_the_text_that_it_is(server):
    async with playing(server, game="2048", solo=True) as ann:
        await ann.sees("Slide with")
        state = replace(ann.state, scene=ann.state.scene | {"hint": "[red]Hot\x1b[/]"})
        for observe in ann.app.model.client.observers:
            observe(state)
        await ann.sees("[red]Hot[/]")


async def test_a_row_and_a_column_can_be_typed_and_a_floating_chip_is_explained(server):
    async with playing(server, game="connect4", solo=True) as ann:
        await ann.sees("Your turn", "/ type")
        await ann.press("slash")
        await ann.type("2 3")
        await ann.sees("A chip in column 3", "not")
        await ann.press("slash")
        await ann.type("6 3")
        await ann.until(lambda: ann.state.view["columns"][2][:1] == [0])


@pytest.fixture
async def with_examples(start_server):
    return await start_server(games=load_games(EXAMPLES), data=None, seed=3)


async def test_a_cell_is_marked_by_its_key_the_cursor_or_a_click(with_examples):
    async with playing(with_examples, game="tictactoe", solo=True, people=2) as both:
        await both.sees("Player 2, what is your name?")
        await both.type("Bob")
        await both.sees("▸5◂", "Which square? Enter plays b2.")
        await both.press("up", "right")
        await both.move("enter")
        await both.move("7")
        await both.click(" 9 ")
        await both.sees("Ann (X) marks square 9.")
        assert both.state.view["squares"] == [None, None, 0, None, None, None, 1, None, 0]


async def test_typing_a_cell_plays_that_cell_or_none(with_examples):
    async with playing(with_examples, game="tictactoe", solo=True, people=2) as both:
        await both.sees("Player 2, what is your name?")
        await both.type("Bob")
        await both.sees("Enter plays b2.")
        await both.type("a3")
        await both.sees("Your turn, Bob")
        await both.type("a3")
        await both.sees("You cannot play at a3")
        assert both.state.view["squares"] == [None] * 6 + [0, None, None]


async def test_one_of_ninety_bids_is_picked_field_by_field(with_examples):
    async with playing(with_examples, game="liars-dice", solo=True, bots=2, level="easy") as ann:
        await ann.sees("Enter plays: Bid 1 1.")
        assert len(ann.state.legal) == 90
        await ann.press("1", "4", "3", "right")
        await ann.sees("Enter plays: Bid 14 4.")
        await ann.move("enter")
        await ann.sees("Ann bids 14 fours.")


async def test_a_server_that_is_too_old_is_named_once_and_nothing_is_played(server, monkeypatch):
    monkeypatch.setattr("gamenight_server.core.commands.hello.REVISION", 2)
    async with playing(server, game="simple21") as ann:
        await ann.until(lambda: ann.app.failure)
    assert "too old for this client. Ask the host to upgrade" in str(ann.app.failure)
