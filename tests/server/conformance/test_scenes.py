from itertools import count

import pytest
from msgspec.structs import replace

from gamenight_server.conformance import suite
from gamenight_server.games import Cell, Choice, Grid, News
from tests.support.scenes import RULES

calls = count()


@pytest.mark.parametrize(
    ("promise", "change", "complaint"),
    [
        (suite.SCENES, lambda board, facts: 1 / 0, "ZeroDivisionError"),
        (suite.SCENES, lambda board, facts: {"status": [facts.names[facts.seat]]}, "TypeError"),
        (suite.SCENES, lambda board, facts: {"hint": facts.names[0] * 21}, "length <= 500"),
        (suite.SCENES, lambda board, facts: {"hint": str(next(calls))}, "gave another scene"),
        (suite.SCENES, lambda *_: {"choices": [Choice({"square": 9}, "Nine")]}, "not a legal move"),
        (suite.WORDS, lambda *_: {"news": None}, "cannot follow a grid"),
        (suite.WORDS, lambda *_: {"news": [News(1, "A."), News(1, "B.")]}, "one number"),
        (suite.WORDS, lambda *_: {"table": [Grid([[Cell("♞")]])]}, "nothing to say"),
        (suite.WORDS, lambda *_: {"table": [Grid([[Cell(colour="bad")]])]}, "nothing to say"),
    ],
)
def test_a_scene_that_breaks_a_promise_is_caught(promise, change, complaint):
    class Altered(type(RULES["tictactoe"])):
        def scene(self, board, facts):
            return replace(super().scene(board, facts), **change(board, facts))

    finding = suite.check(Altered(), matches=1)[promise]
    assert (finding.status, complaint in finding.detail) == ("failed", True), finding
