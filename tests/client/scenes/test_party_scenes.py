"""Typing at lists, words and forms, and telling their marks apart without colour."""

import pytest

from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.typed_forms import BadInput, filled_in, split_line
from gamenight_client.scenes.typed_moves import read_move
from gamenight_client.tui.drawing.layout import Space
from gamenight_client.tui.drawing.scene import draw_scene
from gamenight_protocol.scenes.scene import (
    Answer,
    Answers,
    Cell,
    Form,
    Grid,
    NumberInput,
    Scene,
    TextInput,
)

BET = Form("Bet", [TextInput("on", "On", 9), NumberInput("chips", "Chips", 1, 50, {"Pot": 12})])


def test_a_number_means_an_answers_place_before_it_means_its_text():
    scene = Scene([Answers([Answer("2", action="two"), Answer("1", action="one")])])
    assert read_move(scene, "2") == "one"


def test_a_number_or_a_preset_may_follow_the_text():
    assert filled_in(BET, split_line(BET, "red fox 3")) == {"on": "red fox", "chips": 3}
    assert filled_in(BET, split_line(BET, "fox, POT")) == {"on": "fox", "chips": 12}
    assert split_line(BET, "red fox") == ["red fox"]


@pytest.mark.parametrize("typed", [(" ", "1"), ("x" * 10, "1"), ("x", "51"), ("x", "9" * 5000)])
def test_a_value_that_does_not_suit_its_input_is_refused(typed):
    with pytest.raises(BadInput):
        filled_in(BET, typed)


def test_a_secret_colour_is_told_from_a_found_word_without_colour():
    row = [Cell("MOON", "red", secret=True), Cell("BANK", "red"), Cell("KEY", note="Ann")]
    scene = Scene([Grid([row], "words")])
    assert "R: MOON  [R:BANK]  KEY" in picture(scene, unicode=False).plain
    words, notes = (line.plain for line in draw_scene(scene, Space(60, 9, colour=False)).lines)
    assert words.split() == ["●", "MOON", "[●BANK]", "KEY"]
    assert "↑ Ann" in notes


def test_the_votes_of_24_fit_and_every_name_stays_whole():
    players = [Answer(f"Player {n}", "from Manny, Moe and 2 more", "4 votes") for n in range(24)]
    drawn = draw_scene(Scene([Answers(players)]), Space(80, 15))
    text = "\n".join(line.plain for line in drawn.lines)
    assert not drawn.cramped
    assert all(each.text in text for each in players)
