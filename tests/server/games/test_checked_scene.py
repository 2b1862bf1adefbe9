import pytest

from gamenight_protocol.scenes.scene import MAX_NEWS, Cell, Choice, Grid, Group, News, Scene, Text
from gamenight_server.games import Card, Cards, Form, NumberInput, PickInput
from gamenight_server.games.checked_scene import BadScene, checked

GO, STOP = {"move": "go"}, {"move": "stop"}


def offering(*choices):
    return Scene(choices=choices)


def picking(count, *cards, more=()):
    return Scene([Cards(cards)], form=Form("Pass", [PickInput("cards", "Cards", count), *more]))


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
        (Scene([Grid([[Cell(), Cell()]], column_labels=["a"])]), "each of its 2 columns"),
        (Scene([Grid([[Cell(), Cell()]], column_labels=["a", "A"])]), "the same name"),
        (picking(2, Card(value="a"), Card()), "asks for 2 pieces, and 1 have"),
        (picking(1, Card(value="a", action=GO)), "could mean either"),
        (picking(1, Card(value="a"), more=[NumberInput("n", "N")]), "the only input"),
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


@pytest.mark.parametrize(
    "scene",
    [
        Scene(choices=[Choice(GO, "Call 20")], form=Form("Raise", [NumberInput("to", "To")])),
        offering(Choice(GO, "Call 20"), Choice(STOP, "Raise", fields={"to": 250})),
    ],
)
def test_a_button_gets_no_digit_that_a_field_could_take(scene):
    assert checked(scene, [GO, STOP]).choices[0].keys == ["a"]


def test_only_the_latest_news_is_sent_and_it_keeps_its_numbers():
    news = checked(Scene(news=[f"Move {n}." for n in range(1, 101)]), []).news
    assert (len(news), news[-1]) == (MAX_NEWS, News(100, "Move 100."))
