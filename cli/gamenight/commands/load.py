"""`gamenight load`"""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Exit

from gamenight.commands import flags
from gamenight.commands.flags import flag

MAX_CLIENTS = 1_000_000
MAX_SECONDS = 10_000_000
MAX_WORKERS = 60  # Windows cannot wait on many more pipes at once


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise BadParameter("give a finite number.")
    return value


def _number(name: str, metavar: str, help: str, least: float, most: float | None = None) -> Any:
    return flag(name, metavar, help, min=least, max=most, callback=_finite)


Game = Annotated[str, flag("GAME", "G", "One of the server's games, or all.")]
Clients = Annotated[int, _number("CLIENTS", "N", "Clients that play.", 1, MAX_CLIENTS)]
Seconds = Annotated[
    float, _number("SECONDS", "S", "How long to measure, once all are in.", 0.1, MAX_SECONDS)
]
Rate = Annotated[
    float | None, _number("RATE", "N", "Moves a second in all. Without it, flat out.", 0.001)
]
Ramp = Annotated[
    float, _number("RAMP", "S", "Bring the clients in over this many seconds.", 0, MAX_SECONDS)
]
Workers = Annotated[int, _number("WORKERS", "N", "Processes to share the clients.", 1, MAX_WORKERS)]
Spectators = Annotated[
    int, _number("SPECTATORS", "N", "Further clients, in all, that watch.", 0, MAX_CLIENTS)
]
Churn = Annotated[float, _number("CHURN", "N", "Connections dropped and resumed a second.", 0)]
Bot = Annotated[Path | None, flag("BOT", "FILE", "Play this strategy, not random moves.")]
Players = Annotated[int | None, _number("PLAYERS", "N", "Seats in a room, house bots too.", 1)]
Bots = Annotated[int, _number("BOTS", "N", "House bots in each room.", 0)]
Scenes = Annotated[
    bool, flag("SCENES", None, "Ask for scenes, as people's clients do.", "--scenes")
]
Json = Annotated[Path | None, flag("JSON_FILE", "FILE", "Write the report here.", "--json")]
MaxP99 = Annotated[float | None, _number("MAX_P99_MS", "MS", "Fail above this move latency.", 0)]
MaxErrors = Annotated[int | None, _number("MAX_ERRORS", "N", "Fail above this many errors.", 0)]


def load(
    address: flags.Address = None,
    game: Game = "simple21",
    clients: Clients = 100,
    seconds: Seconds = 10,
    rate: Rate = None,
    ramp: Ramp = 0,
    workers: Workers = 1,
    spectators: Spectators = 0,
    churn: Churn = 0,
    bot: Bot = None,
    options: flags.GameOptions = None,
    players: Players = None,
    bots: Bots = 0,
    level: flags.Level = "normal",
    scenes: Scenes = False,
    json_file: Json = None,
    max_p99_ms: MaxP99 = None,
    max_errors: MaxErrors = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    plugins: flags.Plugins = None,
) -> None:
    """Load a server with bots that play real matches, and report how it held up.

    With no address it starts a server of its own. Exit codes: 0 passed, 1 failed, 3 threshold
    breached, 4 server unreachable, 5 generator overloaded, 130 interrupted.
    """
    from gamenight.load.run import run_load_test
    from gamenight_client.load.workload import Workload

    workload = Workload(
        game=game,
        clients=clients,
        seconds=seconds,
        rate=rate,
        ramp=ramp,
        workers=workers,
        spectators=spectators,
        churn=churn,
        bot=bot,
        options=options or [],
        players=players,
        bots=bots,
        level=level,
        scenes=scenes,
        max_p99_ms=max_p99_ms,
        max_errors=max_errors,
    )
    exit_code = run_load_test(
        workload,
        address,
        password=password,
        tls_ca=tls_ca,
        plugins=plugins or [],
        json_file=json_file,
    )
    raise Exit(exit_code)
