import json
import warnings
from pathlib import Path

import pytest

from tests.simulation.seeds import parse_seeds

SEEDS_PER_TEST = 10
SEEDS_SEARCHED = range(1, 200)
KNOWN_SEEDS = Path(__file__).with_name("known_seeds.json")


def pytest_addoption(parser):
    parser.addoption(
        "--seeds",
        default="0:20",
        metavar="FIRST:END",
        help="the seeds to simulate, END excluded; or one seed",
    )
    parser.addoption(
        "--remember-seeds",
        action="store_true",
        help=f"write the seeds that tests had to search for to {KNOWN_SEEDS.name}; not with -n",
    )


def pytest_generate_tests(metafunc):
    if "seeds" in metafunc.fixturenames:
        seeds = parse_seeds(metafunc.config.getoption("--seeds"))
        batches = [seeds[at : at + SEEDS_PER_TEST] for at in range(0, len(seeds), SEEDS_PER_TEST)]
        metafunc.parametrize("seeds", batches, ids=lambda batch: f"{batch.start}:{batch.stop}")


class Search:
    """Seeds for a test that needs something rare to happen, with those that served before first.

    A change to the actors or the server may give a seed another evening. That only costs time.
    """

    def __init__(self, name, remembers):
        self._name, self._remembers = name, remembers
        self._known = json.loads(KNOWN_SEEDS.read_bytes()).get(name, [])

    def __iter__(self):
        return iter(dict.fromkeys([*self._known, *SEEDS_SEARCHED]))

    def found(self, *seeds):
        if self._remembers:
            known = json.loads(KNOWN_SEEDS.read_bytes()) | {self._name: sorted(seeds)}
            lines = (f"  {json.dumps(name)}: {known[name]}" for name in sorted(known))
            KNOWN_SEEDS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        elif not set(seeds) <= set(self._known):
            advice = "`pytest tests/simulation --remember-seeds` makes this test quick again."
            warnings.warn(advice, stacklevel=1)


@pytest.fixture
def search(request):
    return Search(request.node.name, request.config.getoption("--remember-seeds"))
