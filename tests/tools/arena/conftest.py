from functools import partial

import pytest

from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.launcher import quickest_launcher
from gamenight_tools.arena.isolation.supervisor import Supervisor
from tests.support.classroom import play_under


@pytest.fixture(scope="module")
def supervisor():
    with Supervisor(quickest_launcher(), Confinement.strongest()) as supervisor:
        yield supervisor


@pytest.fixture(scope="module")
def play(supervisor):
    return partial(play_under, supervisor)
