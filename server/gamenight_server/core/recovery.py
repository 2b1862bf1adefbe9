"""Bringing the rooms back from the journal, with their players and matches."""

import logging
from collections.abc import Sequence

from gamenight_protocol.records import Move
from gamenight_server.core.journal import Lineup, StoredMember, StoredRoom
from gamenight_server.core.lobby import Lobby
from gamenight_server.core.room import Room
from gamenight_server.core.seating import Member
from gamenight_server.core.sessions import Player
from gamenight_server.core.table import Table

log = logging.getLogger("gamenight")


class CannotRestore(Exception):
    pass


def recover(lobby: Lobby) -> None:
    """A room that cannot come back stays in the journal untouched, and holds up no other."""
    journal = lobby.world.journal
    placed: set[int] = set()
    seated: set[int] = set()
    for code, stored in list(journal.rooms()):
        try:
            if stored is None:
                raise CannotRestore("its entry is damaged")
            seated.update(member.player for member in stored.seats if member.player is not None)
            room = _rebuild(lobby, stored)
        except Exception as fault:
            lobby.shelved.add(code)
            trace = None if isinstance(fault, CannotRestore) else fault
            log.warning("Room %s is kept, but cannot be opened: %s.", code, fault, exc_info=trace)
        else:
            _reopen(lobby, room, stored, placed)
    journal.forget_programs_except(seated)
    if lobby.rooms:
        running = sum(room.running is not None for room in lobby.rooms.values())
        log.info("Rooms brought back: %d, with a match under way: %d.", len(lobby.rooms), running)


def _rebuild(lobby: Lobby, stored: StoredRoom) -> Room:
    """All that can fail. Nothing outside the new room has changed yet."""
    if stored.terms.game not in lobby.world.games:
        raise CannotRestore(f"its game, {stored.terms.game}, is not loaded")
    lobby.world.games[stored.terms.game].rules.spec.read_options(stored.terms.options)
    nobody = Player(0, b"", "", bot=True)
    room = Room(lobby, stored.code, stored.terms, nobody, stored.secret)
    room.round = stored.round
    if stored.lineup:
        try:
            room.table = _replay(room, stored, stored.lineup)
        except Exception:
            if stored.result is None:
                raise
            # It is over, and its record stands. Only its last view is lost to those who return.
            lobby.world.journal.forget_moves(stored.lineup.setup.match)
    return room


def _replay(room: Room, stored: StoredRoom, lineup: Lineup) -> Table:
    setup = lineup.setup
    if setup.rules_version != room.game.rules.spec.version:
        raise CannotRestore(f"its match needs version {setup.rules_version} of {setup.game}")
    table = Table(room, lineup)
    table.match.deal(room.world.journal.moves(setup.match))
    if stored.result:
        table.match.end(stored.result)
    elif table.match.result:
        raise CannotRestore(f"its match was under way, but today's {setup.game} says it is over")
    return table


def _reopen(lobby: Lobby, room: Room, stored: StoredRoom, placed: set[int]) -> None:
    lobby.rooms[room.code] = room
    seating = room.seating
    for member in _members(lobby, stored.seats, placed):
        seating.add(member)
    for member in _members(lobby, stored.spectators, placed):
        if member.player and not member.player.bot:
            seating.spectators[member.player] = member
    for player in seating.everyone():
        player.room = room
        lobby.roster.keep(player)
        if player.id == stored.owner:
            seating.owner = player
    seating.pass_ownership()
    # While a room was shelved, its players may have sat down elsewhere.
    here = {member.seat for member in seating.seats}
    for entry in stored.seats:
        if room.running and entry.seat is not None and entry.seat not in here:
            room.running.play(Move(entry.seat, withdrew="left"))
    room.restart_clocks()


def _members(lobby: Lobby, entries: Sequence[StoredMember], placed: set[int]) -> list[Member]:
    members = []
    for entry in entries:
        player = None
        if entry.player is not None:
            player = lobby.world.journal.player_with_id(entry.player)
            if player is None or player.id in placed:
                continue
            placed.add(player.id)
        members.append(
            Member(
                player,
                entry.bot_name,
                entry.level,
                entry.ready,
                entry.entropy,
                entry.wins,
                entry.seat,
            )
        )
    return members
