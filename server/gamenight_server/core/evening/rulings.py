"""Overruling play: deciding a pairing, having it replayed, and voiding a match.

Each `check_` function raises `Refused` and changes nothing.
"""

from collections.abc import Mapping

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.wording import listed
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.evening.wording import round_name
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.journal import StoredPairing


def check_draw(tournament: Tournament) -> None:
    if tournament.stored.format == "knockout":
        raise Refused(ErrorCode.NOT_ALLOWED, "A knock-out needs a winner. Say who goes through.")


def decide(director: Director, pairing: StoredPairing, winner: int | None) -> None:
    """With no winner it is a draw. A match that is under way is called off."""
    director.tournament.rule(pairing, winner)
    _clear_table(director, pairing)


def check_replay(tournament: Tournament, pairing: StoredPairing) -> None:
    if not (pairing.decided or pairing.seated or pairing.matches):
        raise Refused(ErrorCode.NOT_ALLOWED, "That pairing has yet to begin.")
    for entrant in (tournament.entrants[seed] for seed in pairing.seeds):
        if entrant.left:
            problem = f"{entrant.name} has withdrawn, and must come back before it is replayed."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)


def replay(director: Director, pairing: StoredPairing) -> None:
    director.tournament.reset(pairing)
    director.announcer.replayed(pairing)
    _clear_table(director, pairing)


def _clear_table(director: Director, pairing: StoredPairing) -> None:
    for room, seated in list(director.tables.rooms.items()):
        if seated is pairing:
            room.close()
    director.announcer.reopened(pairing)
    director.changed()


def check_void(tournament: Tournament, tables: Mapping[Room, StoredPairing], match: int) -> None:
    stored = tournament.stored
    number, pairing = tournament.pairing_with(match)
    if stored.format != "knockout" or number == len(tournament.rounds) - 1:
        return
    if tournament.depends_on(pairing, match) and not _can_go_back(tournament, tables, match):
        later = [each for round in tournament.rounds[number + 1 :] for each in round]
        stage = round_name(stored.format, number + 2, tournament.planned_rounds)
        problem = f"Match {match} stands, since tournament {stored.id} has gone on to {stage}."
        played = [id for each in later for id, _ in each.matches]
        if played and number + 2 == len(tournament.rounds):
            problem += f" First void what was played there: {listed(played)}."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)


def void(director: Director, match: int) -> str:
    """Returns what that means for the tournament, in a sentence."""
    tournament, where = director.tournament, f"In tournament {director.id}"
    number, pairing = tournament.pairing_with(match)
    goes_back = tournament.depends_on(pairing, match) and _can_go_back(
        tournament, director.tables.rooms, match
    )
    if director.stored.phase == "finished":
        director.stored.phase = "playing"
        director.announcer.report("It is open again, since the host has voided a match.")
    if goes_back:
        director.take_back_round()
    tournament.strike(number, pairing, match)
    if not pairing.decided:
        director.announcer.reopened(pairing)
    for room, seated in list(director.tables.rooms.items()):
        if not (seated.decided or room.rounds.running) and len(room.seating.seats) < 2:
            room.close()  # Otherwise whoever went away, thinking it over, would forfeit.
        room.redraw()
    director.changed(number)
    if goes_back:
        return f"{where} it is played again, and the round after it is paired anew."
    return f"{where} it {'no longer counts' if pairing.decided else 'is played again'}."


def _can_go_back(tournament: Tournament, tables: Mapping[Room, StoredPairing], match: int) -> bool:
    """Whether just one round has followed the match's, and taking it back costs others no play."""
    number, voided = tournament.pairing_with(match)
    if tournament.stored.format == "round_robin" or number != len(tournament.rounds) - 2:
        return False
    under_way = [pairing for room, pairing in tables.items() if room.rounds.running]
    if tournament.stored.format == "knockout":  # Its winner's next match only followed from it.
        under_way = [pairing for pairing in under_way if voided.winner not in pairing.seeds]
    return not under_way and not any(pairing.played for pairing in tournament.current)
