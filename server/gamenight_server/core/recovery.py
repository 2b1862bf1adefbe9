"""Bringing the rooms back from the journal, with their players and matches."""

import logging
from collections.abc import Collection, Iterable, Mapping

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
    rebuilt: dict[Room, StoredRoom] = {}
    seated: set[int] = set()
    for code, stored in list(journal.rooms()):
        try:
            if stored is None:
                raise CannotRestore("its entry is damaged")
            seated.update(member.player for member in stored.seats if member.player is not None)
            rebuilt[_rebuild(lobby, stored)] = stored
        except Exception as fault:
            lobby.shelved.add(code)
            trace = None if isinstance(fault, CannotRestore) else fault
            log.warning("Room %s is kept, but cannot be opened: %s.", code, fault, exc_info=trace)
    homes = _homes(rebuilt.values())
    for room, stored in rebuilt.items():
        _reopen(lobby, room, stored, homes)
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
    room = Room(lobby.world, lobby.listeners, stored.code, stored.terms, nobody, stored.secret)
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
    table = Table(room.world, room, lineup, practice=room.terms.practice)
    table.match.deal(room.world.journal.moves(setup.match))
    if stored.result:
        table.match.end(stored.result)
    elif table.match.result:
        raise CannotRestore(f"its match was under way, but today's {setup.game} says it is over")
    return table


def _homes(newest_first: Collection[StoredRoom]) -> dict[int | None, str]:
    """Each player's one room. While theirs was shelved, they may have gone into another."""
    claims = [
        *((room, room.seats) for room in newest_first if room.lineup and not room.result),
        *((room, room.seats) for room in newest_first),
        *((room, room.spectators) for room in newest_first),
    ]
    return {entry.player: room.code for room, entries in reversed(claims) for entry in entries}


def _reopen(lobby: Lobby, room: Room, stored: StoredRoom, homes: Mapping[int | None, str]) -> None:
    def staying(entries: Iterable[StoredMember]) -> list[Member]:
        return _members(lobby, (e for e in entries if e.level or homes[e.player] == room.code))

    seating = room.seating
    for member in staying(stored.seats):
        seating.add(member)
    for member in staying(stored.spectators):
        if member.player and not member.player.bot:
            seating.spectators[member.player] = member
    for player in seating.everyone():
        lobby.entered(room, player)
        if player.id == stored.owner:
            seating.owner = player
    seating.pass_ownership()
    lobby.changed(room)
    here = {member.seat for member in seating.seats}
    for entry in stored.seats:
        if room.running and entry.seat is not None and entry.seat not in here:
            room._follow_up(room.running, room.running.play(Move(entry.seat, withdrew="left")))
    room.restart_clocks()


def _members(lobby: Lobby, entries: Iterable[StoredMember]) -> list[Member]:
    members = []
    for entry in entries:
        player = None
        if entry.player is not None:
            if (stored := lobby.world.journal.player_with_id(entry.player)) is None:
                continue
            player = Player.restore(stored)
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
