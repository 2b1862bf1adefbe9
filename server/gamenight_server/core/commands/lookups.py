"""Commands that only ask for something: the lists, the records and a reclaim code."""

from functools import partial

from msgspec import Raw

from gamenight_protocol import commands, messages
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.world.journal import Results
from gamenight_server.core.world.limits import MAX_LISTED


def list_rooms(sender: Sender, command: commands.ListRooms) -> Step:
    return partial(sender.lobby.listing.send, sender.session, follow=command.follow)


def list_matches(sender: Sender, command: commands.ListMatches) -> Step:
    results = sender.world.journal.results
    return lambda: sender.send(messages.Matches(results.summaries(command.before, MAX_LISTED)))


def get_record(sender: Sender, command: commands.GetRecord) -> Step:
    if (record := sender.world.journal.results.encoded_record(command.match)) is None:
        problem = f"No finished match has the number {command.match}. List them first."
        raise Refused(ErrorCode.NO_SUCH_MATCH, problem)
    return partial(sender.send, messages.Record(Raw(record)))  # type: ignore[arg-type]


def get_standings(sender: Sender, command: commands.GetStandings) -> Step:
    return lambda: sender.send(standings(sender.world.journal.results, command.page))


def standings(results: Results, page: int | None) -> messages.Standings:
    return messages.Standings(
        results.standings(MAX_LISTED, page),
        results.best_scores(MAX_LISTED, page),
        more=results.has_more_than(MAX_LISTED * (page or 1)),
    )


def get_scoreboard(sender: Sender, command: commands.GetScoreboard) -> Step:
    scoreboard = sender.evening.scoreboard

    def answer() -> None:
        page = scoreboard.describe(command.page) if command.page else None
        scoreboard.audience.answer(sender.session, follow=command.follow, instead=page)

    return answer


def get_reclaim_code(sender: Sender, _: commands.GetReclaimCode) -> Step:
    return lambda: sender.send(sender.lobby.roster.codes.issue(sender.player))


HANDLERS: Handlers = {
    commands.ListRooms: list_rooms,
    commands.ListMatches: list_matches,
    commands.GetRecord: get_record,
    commands.GetStandings: get_standings,
    commands.GetScoreboard: get_scoreboard,
    commands.GetReclaimCode: get_reclaim_code,
}
