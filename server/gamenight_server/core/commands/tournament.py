"""What each command about a tournament does."""

from typing import assert_never

from gamenight_protocol import commands
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.world.sessions import Player, Session


def obey_in_tournament(
    evening: Evening, session: Session, player: Player, command: commands.TournamentCommand
) -> None:
    """Each is answered by the tournament as it then stands."""
    tournaments = evening.tournaments
    match command:
        case commands.GetTournament():
            tournaments.show(
                session, command.tournament, follow=command.follow, round=command.round
            )
            return
        case commands.CreateTournament():
            director = tournaments.create(player, command)
        case commands.EnterTournament():
            director = tournaments.find(command.tournament)
            director.enter(player)
        case commands.LeaveTournament():
            director = tournaments.find(command.tournament)
            director.leave(player)
        case commands.AddEntrant():
            director = tournaments.organised_by(player, command.tournament)
            director.add_bot(command.level)
        case commands.RemoveEntrant():
            director = tournaments.organised_by(player, command.tournament)
            director.remove(director.tournament.named(command.name))
        case commands.StartTournament():
            director = tournaments.organised_by(player, command.tournament)
            director.start(evening.scoreboard)
        case commands.CancelTournament():
            director = tournaments.organised_by(player, command.tournament)
            director.cancel()
        case _:
            assert_never(command)
    director.audience.tell(session)
