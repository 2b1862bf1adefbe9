"""Finding the handler of a player's command."""

from gamenight_protocol import commands
from gamenight_protocol.commands import Command
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.commands import (
    chat,
    entering,
    forms,
    lookups,
    owner,
    pausing,
    playing,
    steering,
    striking,
    tournament,
    viewing,
)
from gamenight_server.core.commands.sender import Handlers, Sender, Step

_FEATURES = (
    chat,
    entering,
    forms,
    lookups,
    owner,
    pausing,
    playing,
    steering,
    striking,
    tournament,
    viewing,
)
HANDLERS: Handlers = {kind: each for module in _FEATURES for kind, each in module.HANDLERS.items()}
_LOOKING = {*lookups.HANDLERS, *viewing.HANDLERS, commands.GetTournament} - {
    commands.GetReclaimCode
}


def check(sender: Sender, command: Command) -> Step:
    """Raises `Refused`, or returns the step that carries the command out. It changes nothing."""
    if sender.player.only_looks and type(command) not in _LOOKING:
        problem = "Someone who had this address is banned, so this connection can only look."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)
    return HANDLERS[type(command)](sender, command)
