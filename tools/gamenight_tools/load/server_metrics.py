"""The server's own figures for a run: its `/metrics` as the window opens, and as it closes.

It is not asked in between, for each answer holds up its players.
"""

import math
import ssl
import threading
import time
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection

from msgspec import Struct
from prometheus_client.parser import text_string_to_metric_families

from gamenight_client.connection.dialling import tls_for
from gamenight_protocol.text import excerpt
from gamenight_tools.load.workload import Target

ANSWER_SECONDS = 3.0
HEAD_START_SECONDS = 0.05
MAX_PAGE_BYTES = 1024 * 1024

_MOVES = "gamenight_moves_total"
_CPU = "process_cpu_seconds_total"
_BOTS_CPU = "gamenight_bots_cpu_seconds_total"
_MEMORY = "process_resident_memory_bytes"
_LAG = "gamenight_event_loop_lag_seconds"
_TOO_SLOW = f"it did not answer within {ANSWER_SECONDS:g} s"


class LoopLag(Struct, frozen=True):
    """Lags are in milliseconds. The server counts in buckets, so `at_most` is an upper edge."""

    samples: int
    mean: float
    p99_at_most: float | None
    max_at_most: float | None
    """It is None beyond the last bucket."""


class ServerFigures(Struct, frozen=True):
    version: str | None = None
    python: str | None = None
    moves: int | None = None
    """The moves of house bots and of other people count too."""
    cpu_us_per_move: float | None = None
    busy: float | None = None
    """The server used this share of one core."""
    memory_bytes: int | None = None
    loop_lag_ms: LoopLag | None = None
    bots_busy: float | None = None
    """The processes in which house bots search used this share of one core, on top of `busy`."""


FiguresAndNote = tuple[ServerFigures | None, str | None]
"""The note says why any figures are missing."""


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Scrape:
    at_seconds: float
    values: dict[str, float]
    lag_buckets: dict[float, float]
    """For each upper edge in seconds, this counts the lags within it."""
    build: dict[str, str]

    @classmethod
    def parse(cls, page: str, at_seconds: float) -> "Scrape":
        scrape = cls(at_seconds, {}, {}, {})
        try:
            samples = [s for each in text_string_to_metric_families(page) for s in each.samples]
            for sample in (sample for sample in samples if 0 <= sample.value < 2**63):
                if sample.name == f"{_LAG}_bucket":
                    scrape.lag_buckets[float(sample.labels["le"])] = sample.value
                elif sample.name == "gamenight_build_info":
                    scrape.build.update({key: excerpt(v) for key, v in sample.labels.items()})
                else:
                    scrape.values[sample.name] = sample.value
        except (ValueError, LookupError):
            scrape.values.clear()
        if _MOVES not in scrape.values:
            raise Unreadable("something other than gamenight answered, such as a proxy")
        return scrape


class MetricsScraper:
    """It reads on a thread, so that a slow answer holds up neither the workers nor Ctrl-C."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        self._result: FiguresAndNote = None, None

    def start(self, lead_seconds: float, seconds: float) -> None:
        """Scrape at both ends of a window that opens after `lead_seconds`."""
        opens_at = time.monotonic() + lead_seconds
        window = opens_at - HEAD_START_SECONDS, opens_at + seconds
        self._result = _no_figures(_TOO_SLOW)
        self._thread = threading.Thread(target=self._scrape, args=window, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """The window closes early."""
        self._stopped.set()

    def result(self) -> FiguresAndNote:
        self.stop()
        if self._thread:
            self._thread.join(ANSWER_SECONDS)
        return self._result

    def _scrape(self, opens_at: float, closes_at: float) -> None:
        try:
            self._result = figures_between(self._read_at(opens_at), self._read_at(closes_at))
        except Unreadable as why:
            self._result = _no_figures(str(why))

    def _read_at(self, moment: float) -> Scrape:
        self._stopped.wait(min(moment - time.monotonic(), threading.TIMEOUT_MAX))
        return Scrape.parse(_fetch(self._target), time.monotonic())


def figures_between(first: Scrape, last: Scrape) -> FiguresAndNote:
    """Work out what happened between two scrapes."""
    version, python = last.build.get("version"), last.build.get("python")
    gain = {
        name: last.values[name] - first.values[name] for name in last.values.keys() & first.values
    }
    if gain.get(f"{_LAG}_created") or min(gain[_MOVES], gain.get(_CPU, 0)) < 0:
        return ServerFigures(version, python), "The server restarted, so its counts began again."
    moves, cpu, memory = int(gain[_MOVES]), gain.get(_CPU), last.values.get(_MEMORY)
    seconds = last.at_seconds - first.at_seconds
    figures = ServerFigures(
        version=version,
        python=python,
        moves=moves,
        cpu_us_per_move=round(cpu / moves * 1e6, 1) if cpu and moves else None,
        busy=round(cpu / seconds, 3) if cpu is not None and seconds else None,
        memory_bytes=None if memory is None else int(memory),
        loop_lag_ms=_loop_lag(first, last, gain.get(f"{_LAG}_sum", 0)),
        bots_busy=round(gain[_BOTS_CPU] / seconds, 3) if _BOTS_CPU in gain and seconds else None,
    )
    return figures, None


def _loop_lag(first: Scrape, last: Scrape, total_seconds: float) -> LoopLag | None:
    within = {edge: n - first.lag_buckets.get(edge, 0) for edge, n in last.lag_buckets.items()}
    samples = within.get(math.inf, 0)
    if samples < 1:
        return None

    def at_most(share: float) -> float | None:
        edge = min(edge for edge, count in within.items() if count >= share * samples)
        return round(edge * 1000, 3) if math.isfinite(edge) else None

    mean = round(total_seconds / samples * 1000, 3)
    return LoopLag(int(samples), mean, at_most(0.99), at_most(1))


def _fetch(target: Target) -> str:
    """Ask the clients' own address. `http.client` follows no redirect and no `http_proxy`."""
    address = target.address
    path, mark, query = address.path.partition("?")
    connection = HTTPConnection(address.host, address.port, ANSWER_SECONDS)
    try:
        if trust := tls_for(address, target.tls_ca):
            connection = HTTPSConnection(
                address.host, address.port, timeout=ANSWER_SECONDS, context=trust
            )
        connection.request("GET", f"{path.rstrip('/')}/metrics{mark}{query}")
        with connection.getresponse() as response:
            status, page = response.status, response.read(MAX_PAGE_BYTES + 1)
    except TimeoutError:
        raise Unreadable(_TOO_SLOW) from None
    except ssl.SSLError as error:
        raise Unreadable(f"TLS failed ({error.reason})") from None
    except ConnectionRefusedError:
        raise Unreadable("the server was gone") from None
    except (OSError, HTTPException, ValueError):
        raise Unreadable("there was no answer in HTTP") from None
    finally:
        connection.close()
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise Unreadable(f"a proxy wants a password for it, or forbids it (HTTP {status})")
    if status != HTTPStatus.OK:
        raise Unreadable(f"the answer was HTTP {status}, as when a proxy does not pass it on")
    if len(page) > MAX_PAGE_BYTES:
        raise Unreadable("the answer was far too long to be gamenight's")
    return page.decode(errors="replace")


def _no_figures(why: str) -> FiguresAndNote:
    return None, f"The server's /metrics could not be read: {why}."
