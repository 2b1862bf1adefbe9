"""`gamenight check`: the conformance suite, for a game of your own."""

from pathlib import Path
from textwrap import indent
from typing import Annotated

from typer import Argument, Exit

from gamenight.commands.flags import flag


def check(
    file: Annotated[Path, Argument(metavar="FILE", help="The Python file that defines the game.")],
    matches: Annotated[
        int, flag("CHECK_MATCHES", "N", "How many matches to play with the default options.", min=1)
    ] = 40,
) -> None:
    """Test a game of your own, as the built-in games are tested."""
    from gamenight_protocol.text import printable
    from gamenight_server.conformance import suite
    from gamenight_server.plugins import load_file

    failed = False
    for rules in load_file(file):
        print(f"Checking {printable(rules.spec.title)} ({rules.spec.name})")
        for promise, finding in suite.check(rules, matches, file).items():
            failed |= finding.status == "failed"
            print(f"  {finding.status:8} {promise}", flush=True)
            if finding.detail:
                print(indent(finding.detail, " " * 13))
    if failed:
        raise Exit(1)
    print(f"Passed. To serve it: gamenight host --plugin {file}")
