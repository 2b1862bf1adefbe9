"""What TLS costs the server: CPU for a move, and memory for a connection.

Run it as `python -m benchmarks.encryption [ROUNDS]`.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import host, load
from benchmarks.rounds import tell_medians
from benchmarks.scale import CONNECT4, metric, wait_for_play

CLIENTS = 400
SECONDS = 4


def costs(*, encrypted: bool) -> tuple[float, float]:
    with host() as server, ThreadPoolExecutor() as background:
        empty_kib = server.rss_kib()
        flags = (*CONNECT4, "--clients", CLIENTS, "--rate", 1000)
        background.submit(load, server, SECONDS + 2, *flags, encrypted=encrypted)
        wait_for_play(server, CLIENTS)
        cpu, moves = server.cpu_seconds(), metric(server, "moves_total")
        time.sleep(SECONDS)
        seconds = (server.cpu_seconds() - cpu) / (metric(server, "moves_total") - moves)
        return seconds * 1e6, (server.rss_kib() - empty_kib) / CLIENTS


def measure() -> dict[str, float]:
    (plain_us, plain_kib), (tls_us, tls_kib) = costs(encrypted=False), costs(encrypted=True)
    return {
        "CPU µs a move, plain": plain_us,
        "CPU a move, TLS against plain": tls_us / plain_us,
        "KiB a player, plain": plain_kib,
        "KiB a player, TLS": tls_kib,
    }


if __name__ == "__main__":
    tell_medians(int(sys.argv[1]) if sys.argv[1:] else 3, measure)
