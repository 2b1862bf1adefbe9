"""Values that nobody means get a sentence, whichever command they are given to."""

import pytest

from tests.support.records import run_command
from tests.support.rules import REPOSITORY

STRATEGY = REPOSITORY / "examples" / "strategy.py"
VAST = "9" * 30


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        *((["bot", STRATEGY], flag) for flag in ("--players", "--bots")),
        *((["play"], flag) for flag in ("--players", "--bots")),
        *((["join", "127.0.0.1:1"], flag) for flag in ("--players", "--bots")),
        *(
            (["load", "127.0.0.1:1"], flag)
            for flag in ("--clients", "--spectators", "--workers", "--seconds", "--ramp")
        ),
    ],
)
def test_a_vast_number_is_refused_before_anything_is_started(command, flag):
    code, output = run_command(*command, flag, VAST)
    assert code == 2
    assert f"'{flag}'" in output


@pytest.mark.parametrize("command", ["bot", "check", "replay", "verify"])
@pytest.mark.parametrize(
    "file", ["~nobody-has-this-name/x.py", f"./{'x' * 300}"], ids=["unknown ~user", "too long"]
)
def test_a_path_that_cannot_be_is_named(command, file):
    code, output = run_command(command, file)
    assert code == 1
    assert file[2:22] in output
