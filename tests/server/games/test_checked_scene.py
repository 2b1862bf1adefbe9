import pytest

from gamenight_protocol.scenes.scene import MAX_NEWS, Cell, Choice, Grid, Group, News, Scene, Text
from gamenight_server.games.checked_scene import BadScene, checked

GO, STOP = {"move": "go"}, {"move": "stop"}


def offering(*choices):
    return Scene(choices=choices)


@pytest.mark.parametrize(
    ("scene", "complaint"),
    [
        (Scene([Text("x" * 501)]), r"length <= 500 - at `\$.table\[0\].text`"),
        (Scene([Text("x", "#ff0000")]), "'#ff0000'.* one of: red, black"),
        (Scene([Grid([[Cell(action=each)]]) for each in (GO, STOP)]), "one grid only"),
        (Scene([Text(object())]), "malformed"),
        (Scene([Group("a", [Group("b", [])])]), "Invalid value 'group'"),
        (Scene([Grid([[Cell()], []])]), "same 1 to 26 cells"),
        (Scene([Grid([[Cell()] * 27])]), "same 1 to 26 cells"),
        (Scene([Grid([[Cell(action=GO)], [Cell(action=STOP)]], drop=True)]), "only one cell"),
        (Scene([Grid([[Cell(action={"move": "fly"})]])]), "'fly'}, which is not a legal move"),
        (offering(Choice(GO, "Go")), "Nothing in it makes the legal move {'move': 'stop'}"),
        (offering(Choice(GO, "Go"), Choice(None, "Stop")), "either an action or a refusal"),
        (offering(Choice(GO, "Go"), Choice(STOP, "go")), "the word 'go'"),
        (offering(Choice(GO, "Go"), Choice(STOP, " ")), "blank label"),
        (offering(Choice(GO, "Go", keys="g"), Choice(STOP, "Stop")), "Expected `array`"),
        (offering(Choice(GO, "Go", keys=["q"]), Choice(STOP, "Stop")), "key 'q' cannot be used"),
        (offering(Choice(GO, "A", keys=["a"]), Choice(STOP, "B", keys=["a"])), "the key 'a'"),
        (offering(*(Choice(each, "Do", fields={"n": 1}) for each in (GO, STOP))), "'do 1'"),
        (offering(Choice(GO, "Do", fields={"n": 1}), Choice(STOP, "Do", fields={"m": 2})), "same"),
    ],
)
def test_a_broken_promise_is_named(scene, complaint):
    with pytest.raises(BadScene, match=complaint):
        checked(scene, [GO, STOP])


def test_moves_that_no_piece_makes_get_choices_with_words_and_free_keys():
    legal = [GO, {"move": "call"}, {"move": "gamble"}, {"move": "up"}]
    scene = checked(Scene([Grid([[Cell(action=GO, key="g")]])]), legal)
    assert [(each.label, *each.words, *each.keys) for each in scene.choices] == [
        ("Call", "call", "a"),
        ("Gamble", "gamble", "m"),
        ("Up", "up", "up"),
    ]


def test_only_the_latest_news_is_sent_and_it_keeps_its_numbers():
    news = checked(Scene(news=[f"Move {n}." for n in range(1, 101)]), []).news
    assert (len(news), news[-1]) == (MAX_NEWS, News(100, "Move 100."))
