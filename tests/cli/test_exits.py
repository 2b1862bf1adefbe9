import sys

import pytest

from tests.support.computers import this_computer
from tests.support.rules import REPOSITORY

COMMANDS = [["--version"], ["bot", REPOSITORY / "examples" / "strategy.py", "--matches=1"]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", COMMANDS, ids=["at the end", "on the way"])
def test_a_command_whose_output_is_lost_to_a_full_disk_fails(tmp_path, arguments):
    with this_computer(tmp_path) as computer, open("/dev/full", "wb") as full:  # noqa: PTH123
        ran = computer.run(*arguments, stdout=full)
    assert ran.returncode == 1
    assert ran.stderr == "Cannot write the output: No space left on device.\n"
