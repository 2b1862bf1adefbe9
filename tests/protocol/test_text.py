import pytest
from hypothesis import given, strategies

from gamenight_protocol.errors import Refused
from gamenight_protocol.text import clean_chat, clean_name, name_key, printable


@pytest.mark.parametrize(
    "name",
    ["Ann", "[bold]", "李小龍", "Zoë", "👩\u200d👩\u200d👧", "❤\ufe0f", "می\u200cخواهم", "x" * 24],
)
def test_names_in_any_script_are_kept(name):
    assert clean_name(f" {name} ") == name


@pytest.mark.parametrize(
    "name",
    [
        "",
        " ",
        "x" * 25,
        "\x1b[2J",
        "\x9b2J",
        "A\u202enn",
        "A\u200bnn",
        "A\u200dnn",
        "\u3164",
        "\u0301",
    ],
)
def test_names_that_could_control_or_disguise_are_refused(name):
    with pytest.raises(Refused) as refusal:
        clean_name(name)
    assert refusal.value.code == "bad_name"


@pytest.mark.parametrize("twin", ["ANN", "Ａｎｎ", "Ann\ufe0f", " ann"])
def test_names_that_read_alike_are_the_same(twin):
    assert name_key(twin) == name_key("Ann")


def test_chat_is_stripped_to_one_line_of_text():
    assert clean_chat("hi\x1b[2J\r\nBob:\u202e [/") == "hi[2J Bob: [/"
    assert clean_chat("e" + "\u0301" * 50) == "e" + "\u0301" * 4


@given(strategies.text())
def test_printable_text_has_no_control_characters(text):
    assert not any(ord(c) < 32 or 127 <= ord(c) < 160 for c in printable(text))
