import pytest

from gamenight_protocol.errors import Refused
from gamenight_protocol.games.game2048 import SPEC
from gamenight_protocol.options import parse_options, variant_of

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
