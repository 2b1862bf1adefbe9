"""`gamenight check`: the conformance suite for a game of your own, or a trial of a pack."""

from pathlib import Path
from textwrap import indent
from typing import Annotated

from typer import Argument, Exit

from gamenight.commands import flags
from gamenight.commands.flags import flag


def check(
    file: Annotated[
        Path, Argument(metavar="FILE", help="The .py file that defines a game, or else a pack.")
    ],
    matches: Annotated[
        int, flag("CHECK_MATCHES", "N", "How many matches to play with the default options.", min=1)
    ] = 40,
    plugins: flags.Plugins = None,
) -> None:
    """Test a game of your own, or a pack."""
    if file.suffix.lower() in (".py", ""):
        _check_games(file, matches)
    else:
        _check_pack(file, plugins or [])


def _check_games(file: Path, matches: int) -> None:
    from gamenight_protocol.text import printable
    from gamenight_server.conformance import suite
    from gamenight_server.plugins import load_file

    failed, untested = False, []
    for rules in load_file(file):
        print(f"Checking {printable(rules.spec.title)} ({rules.spec.name})")
        findings = suite.check(rules, matches, file)
        for promise, finding in findings.items():
            failed |= finding.status == "failed"
            print(f"  {finding.status:8} {promise}", flush=True)
            if finding.detail:
                print(indent(finding.detail, " " * 13))
        skipped = {promise for promise, found in findings.items() if found.status == "skipped"}
        if skipped & {suite.SECRET, suite.ITEMS}:
            untested.append(printable(rules.spec.title))
    if failed:
        raise Exit(1)
    for title in untested:
        print(f"NOT TESTED: whether {title} keeps its secrets. If it has any, they may leak.")
    verdict = "Passed the other checks" if untested else "Passed"
    print(f"{verdict}. To serve it: gamenight host --plugin {file}")


def _check_pack(file: Path, plugins: list[Path]) -> None:
    from gamenight_protocol.text import printable
    from gamenight_server.packs import add_packs
    from gamenight_server.plugins import load_games

    games = add_packs(load_games(plugins), [file], print)
    items = next(game.packs[name] for game in games for name in list(game.packs)[1:])
    first, last = (" | ".join(filter(None, item)) for item in (items[0], items[-1]))
    print(f"First: {first}\nLast:  {last}")
    print(f"Passed. To serve it: gamenight host --pack {printable(str(file))}")
