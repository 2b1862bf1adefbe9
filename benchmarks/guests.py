"""What guests on the page cost in bytes, CPU and latency, with server and generator on a core each.

python -m benchmarks.guests party|swiss|crowd [FLAGS OF gamenight load]
"""

import argparse

from benchmarks.harness import host, load
from benchmarks.scale import tell

RAMP_SECONDS = SECONDS = 25
"""All scenarios have the same ramp, so that their matches are equally far along."""
SCENARIOS = {
    "party": ("--clients", 500, "--rate", 100),
    "swiss": ("--clients", 500, "--rate", 100, "--tournament", 256),
    "crowd": ("--clients", 5000, "--rate", 1000, "--game", "connect4"),
}
"""At Simple 21, whose tables seat eight, one core cannot carry the crowd."""


def measure(scenario: str, flags: list[str]) -> None:
    with host() as server:
        report = load(
            server, SECONDS, "--guests", "--ramp", RAMP_SECONDS, *SCENARIOS[scenario], *flags
        )
    tell(f"{report['clients']:,} guests", report)
    megabits, each = report["bytes_per_second"] * 8 / 1e6, report["bytes_per_client_per_second"]
    print(f"They received {megabits:.2f} Mbit/s, or {each:,.0f} bytes a second each.")
    if figures := report["server"]:
        print(
            f"The server used {figures['busy']:.0%} of a core, {figures['cpu_us_per_move']} µs a "
            f"move, and {figures['memory_bytes'] / 2**20:.0f} MiB."
        )
    print(*report["findings"], *report["error_examples"].values(), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=SCENARIOS)
    arguments, flags = parser.parse_known_args()
    measure(arguments.scenario, flags)
