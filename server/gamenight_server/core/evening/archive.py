"""Finding the past tournament in which a match counted, so that it can be voided there too."""

from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.records import MatchRecord
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.world.journal import Journal
from gamenight_server.core.world.world import World


def counting(
    world: World, match: messages.MatchSummary, tonight: int
) -> Tournament | messages.Tournament | None:
    """One that can be opened again, or else the last message of a knock-out that can be annulled.

    Raises `Refused` if the match counted in one that is past changing.
    """
    if len(match.players) != 2:
        return None
    for id, evening, message in world.journal.tournaments.past_around(match.match, *match.players):
        if tournament := _reload(world.journal, id):
            if not tournament.counts(match.match):
                continue
            if evening == tonight and match.game in world.games:
                return tournament
        else:
            last = decode(message, type=messages.Tournament)
            if not _was_at_a_table(world.journal, match, last):
                continue
            if last.format == "knockout":
                return last
        problem = f"Match {match.match} stands, since it counted in tournament {id}."
        reason = "Only one that has ended tonight, under this version, can be opened again."
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} {reason}")
    return None


def annul(journal: Journal, last: messages.Tournament) -> str:
    """Take the title back, and say so."""
    summary = messages.TournamentSummary(
        tournament=last.tournament,
        game=last.game,
        format=last.format,
        phase=last.phase,
        organiser=last.organiser,
        entrants=len(last.standings),
        round=len(last.rounds),
        planned_rounds=last.planned_rounds,
        winners=[],
    )
    journal.tournaments.archive(None, summary, replace(last, winners=[], cancelled=True))
    return f"Tournament {last.tournament} cannot be played again, so it now has no winner."


def _reload(journal: Journal, id: int) -> Tournament | None:
    """None if its pairings are damaged, or if an earlier release did not keep them."""
    try:
        return Tournament(*journal.tournaments.load(id))
    except (GamenightError, ValueError):
        return None


def _was_at_a_table(
    journal: Journal, match: messages.MatchSummary, last: messages.Tournament
) -> bool:
    record = journal.results.encoded_record(match.match)
    table = record and decode(record, type=MatchRecord).setup.room
    pairings = (each for round in last.rounds for each in round if each.room == table)
    return any(set(each.players) == set(match.players) for each in pairings)
