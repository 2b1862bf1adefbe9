"""Organising and entering tournaments. A program is answered by the tournament as it then is."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import MAX_BEST_OF, MAX_SWISS_ROUNDS
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.evening import rulings
from gamenight_server.core.evening.director import Director
from gamenight_server.core.room.settings import check_range, settings_from
from gamenight_server.core.world import limits


def create(sender: Sender, command: commands.CreateTournament, *, entering: bool = False) -> Step:
    tournaments, world = sender.evening.tournaments, sender.world
    request = commands.QuickMatch(command.game, command.options, turn_seconds=command.turn_seconds)
    settings = settings_from(request, world)
    if not settings.min_seats <= 2 <= settings.max_seats:
        title = world.title_of(settings.game)
        problem = f"A tournament needs a game that two can play, and {title} is not one."
        raise Refused(ErrorCode.BAD_OPTIONS, problem)
    best_of = 1 if command.best_of is None else command.best_of
    check_range("The number of matches in a pairing", best_of, 1, MAX_BEST_OF)
    if command.rounds is not None:
        if command.format != "swiss":
            problem = "Only a Swiss takes a number of rounds. The others have what they need."
            raise Refused(ErrorCode.BAD_OPTIONS, problem)
        check_range("The number of rounds", command.rounds, 1, MAX_SWISS_ROUNDS)
    tournaments.check_space(sender.player)

    def organise() -> None:
        table = replace(settings, min_seats=2, max_seats=2)
        director = tournaments.create(sender.player, table, command.format, best_of, command.rounds)
        if entering:
            director.enter(sender.player)
        director.audience.tell(sender.player.program_session)
        sender.session.show(commands.Open("tournament", director.id))

    return organise


def get(sender: Sender, command: commands.GetTournament) -> Step:
    show, session = sender.evening.tournaments.show, sender.session
    return partial(show, session, command.tournament, follow=command.follow, round=command.round)


def enter(sender: Sender, command: commands.EnterTournament) -> Step:
    director = sender.evening.tournaments.find(command.tournament)
    if director.tournament.entrant(sender.player.id) is None:
        director.tournament.check_space()
        director.tournament.check_name(sender.player.name)
    return _answered(sender, director, partial(director.enter, sender.player))


def leave(sender: Sender, command: commands.LeaveTournament) -> Step:
    director = sender.evening.tournaments.find(command.tournament)
    if (entrant := director.tournament.entrant(sender.player.id)) is None:
        raise Refused(ErrorCode.NOT_ALLOWED, f"You have not entered tournament {director.id}.")
    return _answered(sender, director, partial(director.withdraw, entrant))


def add_entrant(sender: Sender, command: commands.AddEntrant) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    director.tournament.check_space()
    return _answered(sender, director, partial(director.add_bot, command.level))


def remove_entrant(sender: Sender, command: commands.RemoveEntrant) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    entrant = director.tournament.named(command.name)
    director.tournament.check_entering()
    return _answered(sender, director, partial(director.remove, entrant))


def start(sender: Sender, command: commands.StartTournament) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    director.tournament.check_entering()
    if len(director.tournament.entrants) < 2:
        problem = "A tournament needs two entrants. Wait for more, or add a house bot."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)
    return _answered(sender, director, partial(director.start, sender.evening.scoreboard))


def cancel(sender: Sender, command: commands.CancelTournament) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    return _answered(sender, director, director.cancel)


def decide(sender: Sender, command: commands.DecidePairing) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    seed, pairing = director.tournament.pairing_of(command.name, command.round)
    if command.draw:
        rulings.check_draw(director.tournament)
    # An organiser may give their own pairing to their rival, and nothing else.
    _check_impartial(director, pairing.seeds if command.draw else [seed])
    winner = None if command.draw else seed
    return _ruling(sender, director, partial(rulings.decide, director, pairing, winner))


def replay(sender: Sender, command: commands.ReplayPairing) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    _, pairing = director.tournament.pairing_of(command.name, command.round)
    _check_impartial(director, pairing.seeds)
    rulings.check_replay(director.tournament, pairing)
    return _ruling(sender, director, partial(rulings.replay, director, pairing))


def hold(sender: Sender, command: commands.HoldRound) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    if not director.tournament.rounds:
        raise Refused(ErrorCode.NOT_ALLOWED, f"Tournament {director.id} has not started.")
    if len(director.tournament.rounds) == director.tournament.planned_rounds:
        raise Refused(ErrorCode.NOT_ALLOWED, "This is the last round.")
    if director.stored.held:
        raise Refused(ErrorCode.NOT_ALLOWED, "The next round is held already.")
    return _ruling(sender, director, partial(director.set_held, True))


def release(sender: Sender, command: commands.ReleaseRound) -> Step:
    director = sender.evening.tournaments.organised_by(sender.player, command.tournament)
    return _answered(sender, director, release_step(director))


def release_step(director: Director) -> Step:
    if not director.stored.held:
        raise Refused(ErrorCode.NOT_ALLOWED, "The next round is not held.")
    return partial(director.set_held, False)


def _check_impartial(director: Director, favoured: Sequence[int]) -> None:
    entrants = director.tournament.entrants
    if any(entrants[seed].player == director.stored.organiser for seed in favoured):
        problem = (
            "You can only give your own pairing to your rival. Ask the host for anything else."
        )
        raise Refused(ErrorCode.NOT_ALLOWED, problem)


def _ruling(sender: Sender, director: Director, step: Step) -> Step:
    """Each one is told to many players, so they are rationed."""

    def spend_and_rule() -> None:
        sender.spend(limits.RULINGS)
        step()

    return _answered(sender, director, spend_and_rule)


def _answered(sender: Sender, director: Director, step: Step) -> Step:
    def step_and_answer() -> None:
        step()
        director.audience.tell(sender.player.program_session)

    return step_and_answer


HANDLERS: Handlers = {
    commands.CreateTournament: create,
    commands.GetTournament: get,
    commands.EnterTournament: enter,
    commands.LeaveTournament: leave,
    commands.AddEntrant: add_entrant,
    commands.RemoveEntrant: remove_entrant,
    commands.StartTournament: start,
    commands.CancelTournament: cancel,
    commands.DecidePairing: decide,
    commands.ReplayPairing: replay,
    commands.HoldRound: hold,
    commands.ReleaseRound: release,
}
