"""Pausing and resuming a room, or a whole tournament."""

from gamenight_protocol import commands
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.evening.director import Director
from gamenight_server.core.world import limits


def pause(sender: Sender, command: commands.Pause) -> Step:
    if director := sender.evening.tournaments.to_pause(sender.player, command.tournament):
        return _for_tournament(sender, director, paused=True)
    room = sender.current_room()
    room.pause.check_may_pause(sender.player)

    def pause_room() -> None:
        sender.spend(limits.PAUSES)
        room.pause.spend_turn_of(sender.player)
        room.pause_for(sender.player.name)

    return pause_room


def resume(sender: Sender, command: commands.Resume) -> Step:
    if director := sender.evening.tournaments.to_pause(sender.player, command.tournament):
        return _for_tournament(sender, director, paused=False)
    room = sender.current_room()
    room.pause.check_say_of(sender.player)
    return room.resume


def _for_tournament(sender: Sender, director: Director, *, paused: bool) -> Step:
    director.check_may_set_paused(paused)

    def set_paused() -> None:
        sender.spend(limits.PAUSES)
        director.set_paused(paused)
        director.audience.tell(sender.player.program_session)

    return set_paused


HANDLERS: Handlers = {commands.Pause: pause, commands.Resume: resume}
