import pytest

from gamenight_protocol.errors import Refused
from gamenight_protocol.games.game2048 import SPEC
from gamenight_protocol.options import allowed_values, parse_options, variant_of

SCHEMA = SPEC.info.options


def test_typed_options_get_their_types():
    typed = parse_options(SCHEMA, ["Size = 5", "spawn=HARD", "move-limit=none"])
    assert typed == {"size": 5, "spawn": "hard", "move_limit": None}
    assert variant_of(SCHEMA, typed) == "size=5 spawn=hard"


@pytest.mark.parametrize(
    ("pair", "advice"),
    [
        ("size=9", "from 3 to 8"),
        ("size=4.0", "from 3 to 8"),
        ("size=" + "9" * 30, "from 3 to 8"),
        ("size", "size=VALUE"),
        ("spawn=easy", "hard or random"),
        ("colour=red", "The options are: size"),
    ],
)
def test_a_bad_option_is_answered_with_the_allowed_values(pair, advice):
    with pytest.raises(Refused, match=advice):
        SPEC.read_options(parse_options(SCHEMA, [pair]))


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ({"move_limit": 0}, "Move limit must be a whole number from 1 to 1000000, or none, not 0."),
        ({"size": None}, "Size must be a whole number from 3 to 8, not none."),
        ({"spawn": "easy"}, "Spawn must be hard or random, not 'easy'."),
    ],
)
def test_a_refusal_calls_the_option_by_its_label(given, refusal):
    with pytest.raises(Refused) as raised:
        SPEC.read_options(given)
    assert str(raised.value) == refusal


def test_several_allowed_values_are_listed_with_commas():
    assert allowed_values({"enum": ["red", "black", "random"]}) == "red, black or random"
