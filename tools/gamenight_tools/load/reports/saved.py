"""A JSON report, read back: as much of it as a comparison needs, and as its release wrote."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.files.reading import LOAD_REPORT, read_json
from gamenight_protocol.text import excerpt, printable
from gamenight_tools.load.findings import Status
from gamenight_tools.load.report import FORMAT

Figure = Annotated[float, Meta(ge=0, le=1e18)]


class Timing(Struct, frozen=True):
    samples: Figure = 0
    p50: Figure | None = None
    p95: Figure | None = None
    p99: Figure | None = None
    max: Figure | None = None


class Lag(Struct, frozen=True):
    mean: Figure | None = None


class Server(Struct, frozen=True):
    version: str | None = None
    python: str | None = None
    cpu_us_per_move: Figure | None = None
    busy: Figure | None = None
    bots_busy: Figure | None = None
    memory_bytes: Figure | None = None
    loop_lag_ms: Lag | None = None


class Generator(Struct, frozen=True):
    is_limit: bool = False
    machine: dict[str, Any] | None = None


class Limit(Struct, frozen=True):
    moves_per_second: Figure | None
    bound_by: str | None = None


class SavedReport(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1)]
    status: str
    workload: dict[str, Any]
    moves_per_second: Figure
    latency_ms: Timing
    findings: list[str] = []
    address: str | None = None
    started_at: Annotated[float, Meta(ge=0, le=1e11)] | None = None
    matches_per_second: Figure | None = None
    bytes_per_second: Figure | None = None
    bytes_per_client_per_second: Figure | None = None
    errors: Figure | None = None
    delivery_ms: Timing = Timing()
    connect_ms: Timing = Timing()
    generator: Generator = Generator()
    server: Server | None = None
    limit: Limit | None = None


def read_report(path: Path) -> SavedReport:
    name = printable(str(path))
    try:
        return _convert(read_json(expanded(path), LOAD_REPORT), name)
    except OSError as error:
        raise GamenightError(f"Cannot read {name}: {error.strerror}.") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise GamenightError(
            f"{name} is not a report of `gamenight load --json`: {excerpt(str(error))}."
        ) from None


def _convert(document: Any, name: str) -> SavedReport:
    if not isinstance(document, dict) or not {"format", "latency_ms"} <= document.keys():
        raise ValueError("it is JSON of another kind, since a report has `format` and `latency_ms`")
    if isinstance(document["format"], int) and document["format"] > FORMAT:
        raise GamenightError(
            f"{name} has format {excerpt(repr(document['format']))}, and this gamenight reads "
            f"format {FORMAT}. Upgrade gamenight."
        )
    saved = msgspec.convert(document, SavedReport)
    if saved.status not in (status.name.lower() for status in Status):
        raise ValueError(f"no run ends with the status {saved.status!r}")
    return saved
