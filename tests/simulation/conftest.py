from tests.simulation.seeds import parse_seeds

SEEDS_PER_TEST = 20


def pytest_addoption(parser):
    parser.addoption(
        "--seeds",
        default="0:40",
        metavar="FIRST:END",
        help="the seeds to simulate, END excluded; or one seed",
    )


def pytest_generate_tests(metafunc):
    if "seeds" in metafunc.fixturenames:
        seeds = parse_seeds(metafunc.config.getoption("--seeds"))
        batches = [seeds[at : at + SEEDS_PER_TEST] for at in range(0, len(seeds), SEEDS_PER_TEST)]
        metafunc.parametrize("seeds", batches, ids=lambda batch: f"{batch.start}:{batch.stop}")
