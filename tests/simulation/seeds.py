"""What a seed's number stands for, the same in the tests and in the benchmark."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.simulation.simulation import STEPS, Simulation

ON_DISK_EVERY = 20
"""Only these seeds meet damage and failed syncs. The others keep SQLite in memory, for speed."""


def parse_seeds(text):
    """`FIRST:END`, END excluded; or one seed."""
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def run_seed(seed, steps=STEPS, **settings):
    """Returns a count of what happened."""
    sorting_often = patch.multiple(
        "gamenight_server.storage.backlog",
        SORT_AFTER_BYTES=3000,
        SORT_AFTER_RECORDS=2,
        COMMITS_DELETED_A_STEP=3,
    )
    with sorting_often, TemporaryDirectory() as scratch:
        folder = Path(scratch) if seed % ON_DISK_EVERY == 0 else None
        return Simulation(seed, folder, **settings).run(steps)
