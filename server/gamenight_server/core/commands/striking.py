"""Taking what a player has typed out of a match, for its room's owner or the host."""

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.sessions import Player
from gamenight_server.games.rules import defines


def strike(sender: Sender, command: commands.Strike) -> Step:
    return striking(sender.own_room(), command.number)


def striking(room: Room, number: str) -> Step:
    """The number is looked up in the step, since the offer is made before one is typed."""
    turns = room.rounds.running
    if turns is None or not defines(turns.match.rules, "author"):
        raise Refused(ErrorCode.NOT_ALLOWED, "Nothing here can be struck out now.")

    def strike_out() -> None:
        digits = number.strip()
        seat = turns.match.author(int(digits)) if digits.isdecimal() and len(digits) < 9 else None
        if seat is None:
            raise Refused(ErrorCode.NOT_ALLOWED, "No answer on show has that number.")
        room.strike(seat)

    return strike_out


def strike_all_by(player: Player, lobby: Lobby) -> None:
    """Strike the player's text in every running match, since it outlasts their leaving one."""
    for room in list(lobby.rooms.values()):
        if (turns := room.rounds.running) is None:
            continue
        if player.id in turns.lineup.people:
            room.strike(turns.lineup.people.index(player.id))
        elif (member := room.seating.clients.get(player)) and member.seat is not None:
            room.strike(member.seat)  # The lineup has no ids for programs.


HANDLERS: Handlers = {commands.Strike: strike}
