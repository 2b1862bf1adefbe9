"""Chat, in a room or in the lobby."""

from gamenight_protocol import commands
from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Chat
from gamenight_protocol.text import clean_chat
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.world import limits


def say(sender: Sender, command: commands.Say) -> Step:
    if sender.player.muted:
        raise Refused(ErrorCode.NOT_ALLOWED, "The host has muted you.")
    text = clean_chat(command.text)

    def pass_on() -> None:
        sender.spend(limits.CHAT)
        lobby, room, world = sender.lobby, sender.room, sender.world
        hearers = list(room.seating.everyone() if room else lobby.people_outside())
        world.notices.send(hearers, (room or lobby).chat.add(world.notices, sender.player, text))
        message = encode(Chat(sender.player.name, text, room.code if room else None))
        programs = [each.program_session for each in hearers] if room else lobby.listing.followers
        for session in programs:
            world.outbox.send(session, message)

    return pass_on


HANDLERS: Handlers = {commands.Say: say}
