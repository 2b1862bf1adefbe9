"""`gamenight load`"""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Exit

from gamenight.commands import flags
from gamenight.commands.flags import flag, number
from gamenight_protocol.limits import MAX_ENTRANTS

MAX_CLIENTS = 1_000_000
MAX_SECONDS = 10_000_000
MAX_WORKERS = 60


Game = Annotated[str, flag("GAME", "G", "One of the server's games, or all.")]
Clients = Annotated[int, number("CLIENTS", "N", "Clients that play.", 1, MAX_CLIENTS)]
Seconds = Annotated[
    float, number("SECONDS", "S", "How long to measure, once all are in.", 0.1, MAX_SECONDS)
]
Rate = Annotated[
    float | None,
    number("RATE", "N", "Moves a second in all, or a search's first rate. Else flat out.", 0.001),
]
Ramp = Annotated[
    float, number("RAMP", "S", "Bring the clients in over this many seconds.", 0, MAX_SECONDS)
]
Workers = Annotated[int, number("WORKERS", "N", "Processes to share the clients.", 1, MAX_WORKERS)]
Spectators = Annotated[
    int, number("SPECTATORS", "N", "Further clients, in all, that watch.", 0, MAX_CLIENTS)
]
Churn = Annotated[float, number("CHURN", "N", "Connections dropped and resumed a second.", 0)]
Bot = Annotated[Path | None, flag("BOT", "FILE", "Play this strategy, not random moves.")]
Players = Annotated[int | None, number("PLAYERS", "N", "Seats in a room, house bots too.", 1)]
Bots = Annotated[int, number("BOTS", "N", "House bots in each room.", 0)]
Scenes = Annotated[
    bool, flag("SCENES", None, "Ask for scenes, as people's clients do.", "--scenes")
]
Guests = Annotated[
    bool, flag("GUESTS", None, "Behave as people do on the page, and not as programs.", "--guests")
]
Tournament = Annotated[
    int, number("TOURNAMENT", "N", "With --guests: N of them play a Swiss.", 0, MAX_ENTRANTS)
]
Everyone = Annotated[
    bool, flag("EVERYONE", None, "With --guests: the host sends them all to --game.", "--everyone")
]
Json = Annotated[
    Path | None, flag("JSON_FILE", "FILE", "Write the report here, or with - print it.", "--json")
]
Html = Annotated[
    Path | None,
    flag("HTML_FILE", "FILE", "Write a page with charts, or with - print it.", "--html"),
]
FindLimit = Annotated[
    bool,
    flag(
        "FIND_LIMIT",
        None,
        "Search for the highest rate that holds --max-p99-ms, in steps of --seconds.",
        "--find-limit",
    ),
]
MaxP99 = Annotated[float | None, number("MAX_P99_MS", "MS", "Fail above this move latency.", 0)]
MaxErrors = Annotated[int | None, number("MAX_ERRORS", "N", "Fail above this many errors.", 0)]
MaxBytes = Annotated[
    float | None,
    number("MAX_BYTES_PER_SECOND", "N", "Fail if the clients receive more, all together.", 0),
]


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
    guests: Guests = False,
    tournament: Tournament = 0,
    everyone: Everyone = False,
    json_file: Json = None,
    html_file: Html = None,
    find_limit: FindLimit = False,
    max_p99_ms: MaxP99 = None,
    max_errors: MaxErrors = None,
    max_bytes_per_second: MaxBytes = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
    plugins: flags.Plugins = None,
) -> None:
    """Load a server with real matches, and report how it held up.

    With no address it starts a server of its own. Exit codes: 0 passed, 1 failed, 3 threshold
    breached, 4 server unreachable, 5 generator overloaded, 130 interrupted.
    """
    if find_limit and max_p99_ms is None:
        raise BadParameter("--find-limit needs a latency to hold, such as --max-p99-ms 50.")

    from gamenight.trusting import saved_certificates
    from gamenight_tools.load.guests.flags import unfit_for_guests
    from gamenight_tools.load.reports.files import ReportFiles
    from gamenight_tools.load.run import run_load_test
    from gamenight_tools.load.workload import Workload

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
        guests=guests,
        tournament=tournament,
        everyone=everyone,
        max_p99_ms=max_p99_ms,
        max_errors=max_errors,
        max_bytes_per_second=max_bytes_per_second,
    )
    if problem := unfit_for_guests(workload, address, tls_ca):
        raise BadParameter(problem)
    exit_code = run_load_test(
        workload,
        address,
        find_limit=find_limit,
        password=password,
        tls_ca=tls_ca,
        certificates=saved_certificates(),
        plugins=plugins or [],
        files=ReportFiles(json=json_file, html=html_file),
    )
    raise Exit(exit_code)
