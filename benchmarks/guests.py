"""What guests on the page cost in bytes, CPU and latency, with server and generator on a core each.

python -m benchmarks.guests [--runs 15] [SCENARIO ...]
"""

import argparse

from benchmarks.harness import host, load
from benchmarks.rounds import Figures, tell_medians
from benchmarks.scale import CONNECT4, figures_of

SECONDS = 15
PARTY = ("--clients", 500, "--rate", 100)
CROWD = ("--clients", 5000, "--rate", 1000)
# Each ramp outlasts an average match, so that tables end and begin during the window.
OF_EIGHT = ("--game", "simple21", "--ramp", 15)
OF_TWO = (*CONNECT4, "--ramp", 60)
SCENARIOS = {
    "party": (*PARTY, *OF_EIGHT),
    "swiss": (*PARTY, *OF_EIGHT, "--tournament", 256),
    "pairs": (*PARTY, *OF_TWO),
    "crowd": (*CROWD, *OF_TWO),
}


def measure(scenario: str) -> Figures:
    with host() as server:
        report = load(server, SECONDS, "--guests", *SCENARIOS[scenario])
    return {
        **figures_of(report),
        "Mbit/s": report["bytes_per_second"] * 8 / 1e6,
        "bytes a guest and second": report["bytes_per_client_per_second"],
    }


def one_round(scenarios: list[str]) -> Figures:
    return {
        f"{scenario}: {name}": value
        for scenario in scenarios
        for name, value in measure(scenario).items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS, help=", ".join(SCENARIOS))
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    tell_medians(options.runs, lambda: one_round(options.scenarios))
