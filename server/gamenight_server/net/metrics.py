"""Prometheus metrics. They count things, and never name a player, a room or a card."""

import platform
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Histogram, Info, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from gamenight_protocol.errors import ErrorCode
from gamenight_server.core.world.world import Counters

_BUCKETS_SECONDS = (0.0001, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)
_CPU = "process_cpu_seconds"
_MEMORY = "process_resident_memory_bytes"


@dataclass(frozen=True)
class Status:
    """How a server is doing at one moment."""

    outage: str | None
    """Why nobody can be served just now."""
    connections: int
    max_connections: int
    rooms: int
    counters: Counters
    bots_cpu_seconds: Callable[[], float]

    def collect(self) -> Iterator[Metric]:
        counters = self.counters
        yield GaugeMetricFamily("gamenight_connections", "Open WebSockets.", self.connections)
        yield GaugeMetricFamily("gamenight_rooms", "Open rooms.", self.rooms)
        yield CounterMetricFamily("gamenight_moves", "Moves and withdrawals.", counters.moves)
        yield CounterMetricFamily("gamenight_matches", "Matches that ended.", counters.matches)
        searching = "CPU time of the processes in which house bots search."
        yield CounterMetricFamily("gamenight_bots_cpu_seconds", searching, self.bots_cpu_seconds())
        errors = CounterMetricFamily("gamenight_errors", "Refused commands.", labels=["code"])
        for code in ErrorCode:
            errors.add_metric([code.value], counters.errors[code])
        yield errors


class _Process(ProcessCollector):
    """The library's own knows only Linux, and counts CPU time in steps of 10 ms."""

    def collect(self) -> Iterable[Metric]:
        metrics = {metric.name: metric for metric in super().collect()}
        metrics[_CPU] = CounterMetricFamily(_CPU, "User and system time.", time.process_time())
        if _MEMORY not in metrics:
            import psutil

            resident = psutil.Process().memory_info().rss
            metrics[_MEMORY] = GaugeMetricFamily(_MEMORY, "Resident memory.", resident)
        return metrics.values()


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        _Process(registry=self._registry)
        build = Info("gamenight_build", "What the server runs.", registry=self._registry)
        build.info({"version": version("gamenight"), "python": platform.python_version()})
        self.loop_lag = self._histogram("event_loop_lag", "How late the event loop runs a timer.")
        self.commit_time = self._histogram("commit", "From a commit's start until it is synced.")

    def render(self, status: Status) -> str:
        return (generate_latest(status) + generate_latest(self._registry)).decode()

    def _histogram(self, name: str, help: str) -> Histogram:
        return Histogram(
            f"gamenight_{name}_seconds", help, registry=self._registry, buckets=_BUCKETS_SECONDS
        )
