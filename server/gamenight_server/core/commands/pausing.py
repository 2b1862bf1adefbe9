"""Pausing and resuming a room or a whole tournament, and giving the absent more time."""

from functools import partial

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.evening.director import Director
from gamenight_server.core.world import limits


def pause(sender: Sender, command: commands.Pause) -> Step:
    if director := sender.evening.tournaments.to_pause(sender.player, command.tournament):
        return _for_tournament(sender, director, paused=True)
    room = sender.current_room()
    room.pause.check_may_pause(sender.player)
    if room.time.absence.allowance_of(sender.player) < 1:
        raise Refused(ErrorCode.NOT_ALLOWED, "You have used up your time away in this match.")

    def pause_room() -> None:
        sender.spend(limits.PAUSES)
        room.pause.spend_turn_of(sender.player)
        room.pause_for(sender.player.name, sender.player)

    return pause_room


def resume(sender: Sender, command: commands.Resume) -> Step:
    if director := sender.evening.tournaments.to_pause(sender.player, command.tournament):
        return _for_tournament(sender, director, paused=False)
    room = sender.current_room()
    room.pause.check_say_of(sender.player)
    return room.resume


def give_time(sender: Sender, command: commands.GiveTime) -> Step:
    if command.tournament is not None:
        director = sender.evening.tournaments.find(command.tournament)
        call = director.tables.calls.get(sender.player)
        if call is None or call.busy:
            raise Refused(ErrorCode.NOT_ALLOWED, "You are not waiting for a rival.")
        return partial(director.tables.wait_longer, sender.player, call)
    room = sender.current_room()
    away = room.time.absence.away()
    if sender.player not in room.seating.clients or sender.player in away:
        raise Refused(ErrorCode.NOT_ALLOWED, "Only those who have a seat can give more time.")
    if not any(room.is_playing(player) or sender.pairing_at_stake for player in away):
        raise Refused(ErrorCode.NOT_ALLOWED, "None of your rivals is away.")
    return partial(room.give_time, sender.player)


def _for_tournament(sender: Sender, director: Director, *, paused: bool) -> Step:
    director.check_may_set_paused(paused)

    def set_paused() -> None:
        sender.spend(limits.PAUSES)
        director.set_paused(paused)
        director.audience.tell(sender.player.program_session)

    return set_paused


HANDLERS: Handlers = {commands.Pause: pause, commands.Resume: resume, commands.GiveTime: give_time}
