"""What a seed's number stands for, the same in the tests and in the benchmark."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from gamenight_server.catalog import BUILT_IN
from gamenight_server.games.rules import FIRST_GAMES
from tests.simulation.history import HERD
from tests.simulation.simulation import STEPS, Simulation

ON_DISK_EVERY = 20
"""Only these seeds meet damage and failed syncs. The others keep SQLite in memory, for speed."""
AS_PLUG_INS_EVERY = 7
AS_PLUG_INS = [
    replace(game, rules=type("PlugIn", (type(game.rules),), {"__module__": __name__})())
    for game in BUILT_IN
    if game.name in FIRST_GAMES
]
"""The server trusts a plug-in less, and checks its matches against their digests."""


def parse_seeds(text):
    """`FIRST:END`, END excluded; or one seed."""
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def run_seed(seed, steps=STEPS, **settings):
    """Returns a count of what happened."""
    sorting_often = patch.multiple(
        "gamenight_server.storage.backlog",
        COMPACT_AFTER_BYTES=3000,
        COMPACT_AFTER_RECORDS=2,
        COMMITS_DELETED_PER_STEP=3,
    )
    with sorting_often, TemporaryDirectory() as scratch:
        folder = Path(scratch) if seed % ON_DISK_EVERY == 0 else None
        games = [*(AS_PLUG_INS if seed % AS_PLUG_INS_EVERY == 0 else BUILT_IN), HERD]
        return Simulation(seed, folder, **{"games": games} | settings).run(steps)
