"""The scoreboard and the tournaments in words. Every string is plain text, never markup."""

from collections.abc import Mapping, Sequence
from typing import Final

from gamenight_protocol.messages import (
    Entrant,
    Pairing,
    ScoreboardRow,
    Tournament,
    TournamentSummary,
)
from gamenight_protocol.terms import Format
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted, listed

FORMATS: Final[dict[Format, str]] = {
    "knockout": "knock-out",
    "round_robin": "round robin",
    "swiss": "Swiss",
}
TIE_BREAKS: Final[dict[Format, tuple[str, ...]]] = {
    "knockout": (),
    "round_robin": ("points among equals", "Sonneborn-Berger"),
    "swiss": ("Buchholz", "Sonneborn-Berger"),
}
NO_POINTS: Final = "No points yet. A win against a person is worth 2, and a draw 1."
MORE_TONIGHT: Final = "There are more. `gamenight standings --tonight` lists everyone."
_LAST_ROUNDS = ("the final", "the semi-finals", "the quarter-finals")


def scores(rows: Sequence[ScoreboardRow]) -> list[str]:
    return [
        f"{row.place}. {printable(row.name)}, {counted(row.points, 'point')}: "
        f"{row.wins} won, {row.draws} drawn, {row.losses} lost."
        for row in rows
    ]


def crowning(podium: Sequence[ScoreboardRow]) -> str:
    return _victory([row.name for row in podium if row.place == 1], "the evening")


def _victory(winners: Sequence[str], prize: str) -> str:
    return printable(f"{listed(winners)} {'share' if len(winners) > 1 else 'wins'} {prize}.")


def title(tournament: Tournament | TournamentSummary, titles: Mapping[str, str]) -> str:
    """As in "Connect 4 knock-out"."""
    return printable(f"{titles.get(tournament.game, tournament.game)} {FORMATS[tournament.format]}")


def terms(tournament: Tournament) -> list[str]:
    seconds = tournament.turn_seconds
    parts = [
        tournament.variant,
        f"best of {tournament.best_of}" * (tournament.best_of > 1),
        counted(tournament.planned_rounds, "round") * (len(tournament.standings) > 1),
        f"{seconds:g} seconds a turn" if seconds else "no turn timer",
        f"organised by {tournament.organiser}",
    ]
    return [printable(part) for part in parts if part]


def round_name(tournament: Tournament | TournamentSummary, number: int) -> str:
    """From 1."""
    to_go = tournament.planned_rounds - number
    if tournament.format == "knockout" and 0 <= to_go < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[to_go]
    return f"round {number} of {tournament.planned_rounds}"


def stage(summary: TournamentSummary) -> str:
    """A few words, for the end of a line."""
    if summary.phase == "entering":
        return f"open, {summary.entrants} in"
    if summary.phase == "playing":
        return round_name(summary, summary.round)
    return printable(f"won by {listed(summary.winners)}") if summary.winners else "over"


def listing(summary: TournamentSummary, titles: Mapping[str, str]) -> str:
    organiser = printable(summary.organiser)
    return f"{summary.tournament}: {title(summary, titles)}, by {organiser}, {stage(summary)}."


def headline(tournament: Tournament) -> str:
    if tournament.cancelled:
        return "The tournament was cancelled."
    if tournament.phase == "finished":
        return _victory(tournament.winners, "the tournament").replace("nobody w", "Nobody w")
    if tournament.phase == "entering" or not tournament.rounds:
        return f"{counted(len(tournament.standings), 'entrant')} so far."
    name = round_name(tournament, len(tournament.rounds))
    if tournament.paused:
        return f"Paused, in {name}."
    left = sum(not pairing.decided for pairing in tournament.rounds[-1])
    state = f"{counted(left, 'pairing')} to go" if left else "all decided"
    return f"{name.capitalize()}: {state}."


def entrant(tournament: Tournament, name: str) -> Entrant | None:
    return next((each for each in tournament.standings if each.name == name), None)


def pairing_of(tournament: Tournament, name: str) -> Pairing | None:
    """In the current round."""
    pairings = tournament.rounds[-1] if tournament.rounds else ()
    return next((pairing for pairing in pairings if name in pairing.players), None)


def describe_pairing(pairing: Pairing) -> str:
    return printable(_describe_pairing(pairing))


def _describe_pairing(pairing: Pairing) -> str:
    players, winner = pairing.players, pairing.winner
    if pairing.forfeited:
        loss = f"{listed(pairing.forfeited)} forfeit{'s' * (len(pairing.forfeited) == 1)}"
        return f"{loss} to {winner}." if winner else f"{loss}."
    if len(players) == 1:
        return f"{players[0]} {'has a bye' if winner else 'sits this round out'}."
    played, (most, fewest) = sum(pairing.wins) + pairing.draws, sorted(pairing.wins, reverse=True)
    if not pairing.decided:
        score = f", {pairing.wins[0]}-{pairing.wins[1]} so far" * bool(played)
        where = f"in room {pairing.room}" if pairing.room else "once both are free"
        return f"{players[0]} plays {players[1]} {where}{score}."
    if winner is None:
        return (
            f"{listed(players)} draw." if played else f"The pairing of {listed(players)} is void."
        )
    how = ", as the higher seed" if most == fewest else f" {most}-{fewest}" * (played > 1)
    return f"{winner} beats {players[players[0] == winner]}{how}."


def prospects(tournament: Tournament, name: str) -> str:
    """What the tournament now holds for this player."""
    me, pairing = entrant(tournament, name), pairing_of(tournament, name)
    if me is None or tournament.cancelled:
        return ""
    if tournament.phase == "finished":
        return f"You are in place {me.place}, with {counted(me.points, 'point')}."
    if tournament.phase == "entering":
        return "You are in."
    if me.out:
        return "You are out."
    if pairing and not pairing.decided:
        return describe_pairing(pairing)
    last = len(tournament.rounds) == tournament.planned_rounds
    return "You have played your last round." if last else "You will be seated for the next round."


def verdict(tournament: Tournament, name: str) -> str:
    """For someone who has nothing more to play."""
    end = headline(tournament) if tournament.phase == "finished" else ""
    return f"{end} {prospects(tournament, name)}".strip()


def table(tournament: Tournament) -> list[str]:
    """A line for each entrant."""
    if not tournament.rounds:
        return [f"{each.seed}. {printable(each.name)}" for each in tournament.standings]
    lines = []
    for each in tournament.standings:
        breaks = zip(TIE_BREAKS[tournament.format], each.tie_breaks, strict=False)
        notes = ", ".join([*(f"{name} {value}" for name, value in breaks), *["out"] * each.out])
        line = f"{each.place}. {printable(each.name)}, {counted(each.points, 'point')}"
        lines.append(f"{line} ({notes})." if notes else f"{line}.")
    return lines


def changes(before: Tournament | None, after: Tournament) -> list[str]:
    """Who entered, the pairings that are new or decided, and the end, in sentences."""
    if before is None:
        return []
    lines = []
    if before.phase == "entering":
        earlier, now = ([printable(e.name) for e in each.standings] for each in (before, after))
        lines += [f"{name} withdraws." for name in earlier if name not in now]
        lines += [f"{name} enters." for name in now if name not in earlier]
    for number, round in enumerate(after.rounds):
        if number >= len(before.rounds):
            lines.append(f"{round_name(after, number + 1).capitalize()}:")
            lines += map(describe_pairing, round)
        elif round != before.rounds[number]:
            pairs = zip(before.rounds[number], round, strict=False)
            lines += [describe_pairing(new) for old, new in pairs if old.decided != new.decided]
    if after.phase == "finished" != before.phase:
        lines.append(headline(after))
    return lines
