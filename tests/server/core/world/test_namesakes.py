from hypothesis import given
from hypothesis import strategies as st

from gamenight_protocol.text import clean_name, name_key
from gamenight_server.core.world.namesakes import distinct_names

NAMES = [
    "Ann",
    "ANN",
    "Ａｎｎ",
    "Ann #1",
    "ann ＃2",
    "Ann #1 #3",
    "Bob",
    "W" * 24,
    "W" * 21 + " #1",
]


def test_only_namesakes_get_their_numbers():
    rows = [(7, "Ann"), (2, "Bob"), (9, "ann"), (2, "Bob")]
    assert distinct_names(rows) == {7: "Ann #7", 2: "Bob", 9: "ann #9"}


@given(st.lists(st.sampled_from(NAMES), max_size=8))
def test_no_two_look_the_same_and_each_could_be_a_name(names):
    labels = distinct_names(enumerate(names, start=1)).values()
    assert len({name_key(clean_name(label)) for label in labels}) == len(names)
