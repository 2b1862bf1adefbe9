"""`gamenight arena`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from gamenight.commands import flags
from gamenight.commands.flags import flag

MAX_MATCHES = 100_000
MAX_WORKERS = 32  # each holds up to six files open, and macOS allows 256


def _report(kind: str, help: str) -> Any:
    return flag(f"{kind.upper()}_FILE", "FILE", f"{help} With -, print it.", f"--{kind}")


Paths = Annotated[
    list[Path],
    Argument(
        metavar="PATH...",
        help="Strategies, folders of them, or the zip from Moodle or Canvas.",
        show_default=False,
    ),
]
Game = Annotated[str, flag("GAME", "G", "The game to play.")]
Matches = Annotated[int, flag("MATCHES", "N", "How many each pair plays.", min=1, max=MAX_MATCHES)]
Seed = Annotated[int | None, flag("SEED", "N", "Repeat the deals, and so the ranking.")]
MoveSeconds = Annotated[float, flags.move_limit("A slower move forfeits its match.")]
House = Annotated[bool, flag("HOUSE", None, "Add the three house bots.", "--house")]
Workers = Annotated[
    int | None,
    flag("WORKERS", "N", "Matches at once.  [default: the cores, up to 8]", min=1, max=MAX_WORKERS),
]
Json = Annotated[Path | None, _report("json", "Write the ranking for a program.")]
Csv = Annotated[Path | None, _report("csv", "Write the ranking for a spreadsheet.")]
Html = Annotated[Path | None, _report("html", "Write the full report, as one page.")]
Feedback = Annotated[
    Path | None, flag("FEEDBACK_DIR", "DIR", "Write a page for each student.", "--feedback")
]


def arena(
    paths: Paths,
    game: Game = "simple21",
    options: flags.GameOptions = None,
    plugins: flags.Plugins = None,
    matches: Matches = 100,
    seed: Seed = None,
    move_seconds: MoveSeconds = 1,
    house: House = False,
    workers: Workers = None,
    json: Json = None,
    csv: Csv = None,
    html: Html = None,
    feedback: Feedback = None,
) -> None:
    """Rank a class's strategies against each other, on the same deals.

    A strategy that fails or hangs forfeits that match and no other. Each runs on a private copy
    of its files. Linux also confines it. On other systems, the first lines say what it can reach.
    """
    from gamenight_tools.arena.reports.files import ReportFiles
    from gamenight_tools.arena.run import Arena

    Arena(
        paths=paths,
        game=game,
        options=options or [],
        plugins=plugins or [],
        matches=matches,
        seed=seed,
        move_seconds=move_seconds,
        house=house,
        workers=workers,
    ).run(ReportFiles(json=json, csv=csv, html=html, feedback=feedback))
