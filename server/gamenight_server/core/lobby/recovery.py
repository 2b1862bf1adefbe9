"""Bringing the rooms back from the journal, and each player to one of them."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence

from gamenight_protocol.errors import GamenightError
from gamenight_server.core.lobby.roster import Roster
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world.journal import StoredRoom
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World
from gamenight_server.games.rules import is_shipped

log = logging.getLogger("gamenight")


def recover(world: World, roster: Roster, listeners: Sequence[RoomListener]) -> set[str]:
    """Reopen the rooms, and return the codes of those that cannot come back.

    Those stay in the journal untouched, and hold up no other.
    """
    restored: dict[Room, StoredRoom] = {}
    shelved: set[str] = set()
    seated: set[int] = set()
    for code, stored in list(world.journal.log.rooms()):
        try:
            if stored is None:
                raise GamenightError("Its entry is damaged.")
            seated.update(member.player for member in stored.seats if member.player is not None)
            seated.update(stored.queue)
            if stored.settings.game not in world.games:
                raise GamenightError(f"Its game, {stored.settings.game}, is not loaded.")
            _check_same_game(world, stored)
            restored[Room.restore(world, listeners, stored)] = stored
        except Exception as fault:
            shelved.add(code)
            trace = fault.__cause__ if isinstance(fault, GamenightError) else fault
            log.warning("Room %s is kept, but cannot be opened. %s", code, fault, exc_info=trace)
    returning = _returning(roster, restored.values())
    for room, stored in restored.items():
        room.reopen(stored, returning[room.code])
    world.journal.players.forget_programs_except(seated | {player.id for player in roster})
    return shelved


def _check_same_game(world: World, stored: StoredRoom) -> None:
    """A plug-in may have taken the place of a shipped game since, or given it back."""
    setup = stored.lineup and stored.lineup.setup
    if setup and setup.shipped != is_shipped(world.games[stored.settings.game].rules):
        whose = "gamenight's own" if setup.shipped else "a plug-in's"
        raise GamenightError(f"It plays {whose} {setup.game}, and another game has that name now.")


def _returning(
    roster: Roster, newest_first: Collection[StoredRoom]
) -> dict[str, dict[int | None, Player]]:
    """By room and id. While a player's room was shelved, they may have gone into another."""
    claims = [
        *((room, room.seats) for room in newest_first if room.running),
        *((room, room.seats) for room in newest_first),
        *((room, room.spectators) for room in newest_first),
    ]
    homes = {member.player: room.code for room, members in reversed(claims) for member in members}
    returning: dict[str, dict[int | None, Player]] = defaultdict(dict)
    for id, code in homes.items():
        if id is not None and (player := roster.recall(id)):
            returning[code][id] = player
    return returning
