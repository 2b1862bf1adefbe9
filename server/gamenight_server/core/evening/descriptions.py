"""A tournament as the protocol's messages describe it."""

from collections.abc import Sequence

from gamenight_protocol import messages
from gamenight_server.core.evening.tournament import Tournament


def description_of(tournament: Tournament, variant: str, *, paused: bool) -> messages.Tournament:
    """The whole tournament, which may be too large to send until it is `abridged`."""
    stored = tournament.stored
    standings = tournament.standings()
    return messages.Tournament(
        tournament=stored.id,
        game=stored.settings.game,
        format=stored.format,
        phase=stored.phase,
        standings=standings,
        rounds=tournament.encoded_rounds(),  # type: ignore[arg-type]
        organiser=stored.organiser_name,
        options=stored.settings.options,
        variant=variant,
        best_of=stored.best_of,
        planned_rounds=tournament.planned_rounds,
        turn_seconds=stored.settings.turn_seconds,
        winners=_winners(tournament, standings),
        cancelled=stored.cancelled,
        paused=paused,
        held=stored.held,
    )


def summary_of(tournament: Tournament) -> messages.TournamentSummary:
    stored = tournament.stored
    standings = tournament.standings() if stored.phase == "finished" else []
    return messages.TournamentSummary(
        tournament=stored.id,
        game=stored.settings.game,
        format=stored.format,
        phase=stored.phase,
        organiser=stored.organiser_name,
        entrants=len(tournament.entrants),
        round=len(tournament.rounds),
        planned_rounds=tournament.planned_rounds,
        winners=_winners(tournament, standings),
    )


def _winners(tournament: Tournament, standings: Sequence[messages.Entrant]) -> list[str]:
    if tournament.stored.phase != "finished" or tournament.stored.cancelled:
        return []
    if not any(each.played for round in tournament.rounds for each in round):
        return []
    if tournament.stored.format == "knockout":
        return [each.name for each in standings if not each.out]
    return [each.name for each in standings if each.place == 1 and each.points]
