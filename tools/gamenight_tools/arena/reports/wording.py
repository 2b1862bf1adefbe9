"""The sentences that the terminal and the page share."""

from collections.abc import Iterator, Sequence
from typing import Final

from gamenight_protocol.options import variant_of
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, listed
from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.isolation.messages import Cause
from gamenight_tools.arena.ranking import Ranking, Standing
from gamenight_tools.arena.referee import MAX_MOVES

_CAUSES: Final[dict[Cause, str]] = {
    "exception": "by an exception",
    "illegal": "by an illegal move",
    "exit": "by exiting",
    "memory": "on memory",
    "disk": "by writing too much",
    "timeout": "on time",
    "load": "by not loading",
    "retired": "after it was retired",
}


def title(contest: Contest) -> str:
    variant = variant_of(contest.spec.info.options, contest.options)
    return printable(f"{contest.spec.title} ({variant})" if variant else contest.spec.title)


def percent(share: float) -> str:
    return f"{share:.1%}"


def matches(count: int) -> str:
    return counted(count, "match", "matches")


def names(standings: Sequence[Standing]) -> str:
    return listed(standing.name for standing in standings)


def forfeits(standing: Standing) -> str:
    """As in "forfeited 40 matches: 5 on time and 35 after it was retired"."""
    counts = standing.forfeits
    causes = [f"{counts[cause]:,} {words}" for cause, words in _CAUSES.items() if counts[cause]]
    how = f": {listed(causes)}" if len(causes) > 1 else f" {_CAUSES[next(iter(counts))]}"
    return f"forfeited {matches(counts.total())}{how}"


def not_held(contest: Contest) -> Iterator[str]:
    if gaps := contest.confinement.not_held():
        yield (
            f"This system cannot fully confine a strategy. One could {listed(gaps)}. "
            "Linux 5.13 or later, with Landlock and seccomp, on x86-64 or arm64, prevents that."
        )


def caveats(ranking: Ranking) -> Iterator[str]:
    contest = ranking.contest
    if ranking.changed:
        yield (
            f"These originals were changed or deleted during the run: {listed(ranking.changed)}. "
            "The ranking is of the files as they were before it."
        )
    failures = (each.failure for each in ranking.standings if each.failure)
    if any(failure.message.startswith("ModuleNotFoundError") for failure in failures):
        yield (
            "A strategy can import its author's files, and the packages that are installed with "
            "gamenight. docs/arena.md says how to add one, such as numpy."
        )
    if not ranking.complete_deals:
        yield (
            f"Stopped after {matches(ranking.matches)}, before everyone had met everyone. "
            "This order is not yet a fair one."
        )
    elif not ranking.complete:
        yield (
            f"Stopped early. This ranking rests on the {matches(ranking.matches)} of the deals "
            f"that every pair had finished: {ranking.complete_deals:,} of {contest.deals:,}."
        )
    if contest.game.random_bots and any(each.is_house for each in contest.entrants):
        yield "In this game, all three house bots move at random."
    if ranking.cut_short:
        counts = "as it stood" if contest.solo else "as a draw"
        yield (
            f"{matches(ranking.cut_short)} had not ended after {MAX_MOVES:,} moves. "
            f"Each counts {counts}."
        )
    if pairs := ranking.repeating_pairs:
        yield (
            f"{counted(pairs, 'pair')} played the same two matches over and over, "
            "since neither the game nor the strategies left anything to chance."
        )
