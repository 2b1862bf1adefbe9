"""What a connection asks to be shown."""

from functools import partial

from msgspec.structs import replace

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.commands.forms import filled_in
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.room import arrivals


def show_scenes(sender: Sender, _: commands.ShowScenes) -> Step:
    def show() -> None:
        sender.session.scenes = True
        if room := sender.room:
            arrivals.show_again(room, sender.player)

    return show


def open_screen(sender: Sender, command: commands.Open) -> Step:
    if sender.session.viewing is None:
        raise Refused(ErrorCode.NOT_ALLOWED, "Ask for `screens` in your `hello` first.")
    opened = replace(command, id=None)
    if command.screen == "tournament":
        opened.tournament = sender.evening.tournaments.meant_by(sender.player, command.tournament)
    elif command.screen == "form":
        filled_in(sender, command.form, command.values)
    return partial(sender.session.show, opened if command.screen else None)


def ping(sender: Sender, command: commands.Ping) -> Step:
    return partial(sender.evening.set_presence, sender.session, hidden=command.hidden)


HANDLERS: Handlers = {
    commands.ShowScenes: show_scenes,
    commands.Open: open_screen,
    commands.Ping: ping,
}
