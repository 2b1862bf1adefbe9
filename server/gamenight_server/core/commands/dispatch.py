"""Finding the handler of a player's command."""

from gamenight_protocol.commands import Command
from gamenight_server.core.commands import (
    chat,
    entering,
    forms,
    lookups,
    owner,
    pausing,
    playing,
    striking,
    tournament,
    viewing,
)
from gamenight_server.core.commands.sender import Handlers, Sender, Step

_FEATURES = (chat, entering, forms, lookups, owner, pausing, playing, striking, tournament, viewing)
HANDLERS: Handlers = {kind: each for module in _FEATURES for kind, each in module.HANDLERS.items()}


def check(sender: Sender, command: Command) -> Step:
    """Raises `Refused`, or returns the step that carries the command out. It changes nothing."""
    return HANDLERS[type(command)](sender, command)
