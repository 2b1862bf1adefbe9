"""`gamenight report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from gamenight.commands.flags import number

Before = Annotated[
    Path, Argument(metavar="A.json", help="The run to compare with.", show_default=False)
]
After = Annotated[Path, Argument(metavar="B.json", help="The run to judge.", show_default=False)]
MaxSlowdown = Annotated[
    float | None,
    number("MAX_SLOWDOWN", "PERCENT", "Fail if B's p99, throughput or CPU is this much worse.", 0),
]


def report(before: Before, after: After, max_slowdown: MaxSlowdown = None) -> None:
    """Compare two reports of `gamenight load --json`.

    Exit codes: 0 compared, 1 a file cannot be read or a run cannot be judged, 3 B is too slow.
    """
    from gamenight_tools.load.compare import compare_reports

    raise Exit(compare_reports(before, after, max_slowdown))
