"""A leaderboard in words."""

from gamenight_server.games import (
    Facts,
    Leaderboard,
    Prompt,
    Scene,
    leaders_table,
    standing_in_words,
    winner_in_words,
)
from gamenight_server.games.narration import Narrator


def facts(**known):
    return Facts(seat=0, names=["Ann", "Bob"], to_act=(), legal=(), **known)


def test_one_point_is_singular():
    board = Leaderboard.of(2).after([1, 0])
    assert standing_in_words(board.standings[0], facts()) == "You are 1st with 1 point."
    won = facts(outcomes=["win", "loss"], scores=board.scores)
    assert winner_in_words(won) == "Ann wins with 1 point."


def test_a_question_keeps_its_mark_and_an_empty_leaderboard_is_not_read_out():
    narrator = Narrator()
    for question in ("Who?", "Why?"):
        scene = Scene([Prompt(question), leaders_table((), facts(), "The leaders")])
        told = narrator.narrate(scene, question, facts(), None)
    assert (told.status, [news.text for news in told.news]) == (["Why?"], ["Why?"])
