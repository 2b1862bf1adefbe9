"""An arena from end to end: the flags checked, the matches played, and the reports written."""

import math
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from gamenight_client.process import on_stop_signals
from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.options import parse_options
from gamenight_protocol.processes import usable_cores
from gamenight_protocol.text import excerpt, printable
from gamenight_server.core.world.game import Game
from gamenight_server.plugins import load_games
from gamenight_tools.arena.contest import Contest, seats_for
from gamenight_tools.arena.entrants import Entrant, entrants_of
from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.launcher import quickest_launcher
from gamenight_tools.arena.isolation.supervisor import Supervisor
from gamenight_tools.arena.ranking import Ranking, rank
from gamenight_tools.arena.reports import terminal
from gamenight_tools.arena.reports.files import ReportFiles
from gamenight_tools.arena.submissions.discovery import Found, find_submissions
from gamenight_tools.arena.workers import Workers
from gamenight_tools.reporting.standard_output import is_stdout, keeping_stdout_for

MAX_DEFAULT_WORKERS: Final = 8


@dataclass(frozen=True, kw_only=True)
class Arena:
    paths: Sequence[Path]
    game: str = "simple21"
    options: Sequence[str] = ()
    plugins: Sequence[Path] = ()
    matches: int = 100
    seed: int | None = None
    move_seconds: float = 1
    house: bool = False
    workers: int | None = None

    def run(self, files: ReportFiles) -> None:
        with keeping_stdout_for(*files.paths):
            found = find_submissions(self.paths, files.folders)
            contest = self.contest(found)
            files.check()
            terminal.announce(contest, found.left_out, self.matches)
        stops = list[int]()
        # Ctrl-C sets a flag and raises nothing, so that a second one cannot cut the clean-up short.
        with on_stop_signals(lambda number, _: stops.append(number)):
            with (
                keeping_stdout_for(*files.paths),
                Supervisor(quickest_launcher(), contest.confinement) as supervisor,
            ):
                ranking = self.play(contest, supervisor, stop=lambda: bool(stops))
            changed = [printable(str(file)) for file in found.originals.changed()]
            ranking = replace(ranking, changed=changed)
            if not ranking.matches:
                print("Stopped before any match was finished.", file=sys.stderr)
                raise KeyboardInterrupt
            try:
                files.write(ranking)
            finally:
                with keeping_stdout_for(*files.paths):
                    terminal.show(ranking)
        with keeping_stdout_for(*files.paths):
            written = [path for path in files.paths if not is_stdout(path)]
            terminal.list_reports([*written, files.feedback] if files.feedback else written)
        if changed:
            raise GamenightError("Some originals changed during the run. Check them, as listed.")
        if not ranking.complete:
            raise KeyboardInterrupt

    def contest(self, found: Found) -> Contest:
        game = _game_named(self.game, self.plugins)
        spec = game.rules.spec
        options = spec.read_options(parse_options(game.info.options, self.options))
        return Contest(
            game=game,
            options=as_sent(options),
            entrants=_entrants(found, self.house),
            deals=math.ceil(self.matches / seats_for(game.rules)),
            seed=secrets.randbelow(10**12) if self.seed is None else self.seed,
            move_seconds=self.move_seconds,
            confinement=Confinement.strongest(*found.paths),
        )

    def play(
        self, contest: Contest, supervisor: Supervisor, stop: Callable[[], bool] = lambda: False
    ) -> Ranking:
        count = self.workers or min(usable_cores(), MAX_DEFAULT_WORKERS)
        workers = Workers(count, supervisor, stop)
        with terminal.progress("Loading", len(contest.entrants)) as show:
            contest = workers.check_loading(contest, show)
        _check_somebody_loads(contest.entrants)
        with terminal.progress("Playing", contest.deals * contest.plays_per_deal) as show:
            sheets = workers.play(contest, show)
        return rank(contest, sheets)


def _game_named(name: str, plugins: Sequence[Path]) -> Game:
    games = {game.name: game for game in load_games(plugins)}
    if name not in games:
        raise GamenightError(
            f"There is no game {excerpt(name)!r}. Choose from: {', '.join(games)}."
        )
    spec = games[name].rules.spec
    if spec.min_seats > 2:
        raise GamenightError(
            f"{excerpt(spec.title)} needs at least {spec.min_seats} seats. The arena ranks by "
            "pairs, so it takes only games that two can play, or one against the deck."
        )
    return games[name]


def _entrants(found: Found, house: bool) -> list[Entrant]:
    count = len(found.submissions)
    if not count:
        raise GamenightError(
            "There is no strategy there. Give Python files that define `choose(state)`, or "
            "a folder or a zip archive of them."
        )
    if count == 1 and (problem := found.submissions[0].problem):
        raise GamenightError(f"There is no strategy there. {problem}")
    if count == 1 and not house:
        raise GamenightError(
            "There is only one strategy there. Give another, or add --house to rank it among the "
            "house bots."
        )
    return entrants_of(found.submissions, house=house)


def _check_somebody_loads(entrants: Sequence[Entrant]) -> None:
    if all(entrant.load_failure for entrant in entrants):
        reasons = [f"  {entrant.name}: {entrant.load_failure}" for entrant in entrants]
        raise GamenightError("\n".join(["No strategy loads, so none can be ranked.", *reasons]))
