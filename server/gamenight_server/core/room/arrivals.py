"""What follows when somebody comes to a room, comes back to it, or takes another place in it."""

from collections.abc import Collection, Sequence

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.terms import Level
from gamenight_server.core.room.room import Room
from gamenight_server.core.room.seating import Member
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.sessions import Player


def seat(room: Room, player: Player, bots: int = 0, *, quietly: bool = False) -> None:
    room.seating.seat(player)
    if not (quietly or room.settings.tournament):  # A tournament announces its own pairings.
        room.announcer.report_to_others(player, f"{player.name} sits down.")
    for _ in range(min(bots, room.seating.free_seats)):
        room.seating.add_bot(room.settings.level)
    _admit(room, player)


def spectator_to_drop(room: Room) -> Member | None:
    """Whoever must make way for one more. Raises `Refused` if nobody can."""
    spectators = room.seating.spectators
    if len(spectators) < room.world.max_spectators:
        return None
    if absent := next((member for member in spectators.values() if not member.present), None):
        return absent
    problem = f"That room has reached its limit of {len(spectators)} spectators."
    raise Refused(ErrorCode.ROOM_FULL, problem)


def add_spectator(room: Room, player: Player) -> None:
    _make_space_to_watch(room)
    room.seating.add_spectator(player)
    _admit(room, player)


def enqueue(room: Room, player: Player) -> None:
    if player not in room.seating.spectators:
        _make_space_to_watch(room)
    room.seating.enqueue(player)
    room.announcer.report_to_others(player, f"{player.name} joins the queue.")
    _admit(room, player)


def add_bot(room: Room, owner: Player, level: Level | None) -> None:
    room.seating.add_bot(level or room.settings.level)
    room.announcer.report(f"{room.seating.seats[-1].name}, a house bot, sits down.")
    _count_arrival(room, owner)
    room.changed()
    room.review()


def seat_bot(room: Room, name: str, level: Level) -> None:
    room.seating.add_bot(level, name)
    room.changed()


def welcome_back(room: Room, player: Player) -> None:
    if room.seating.plays(player):
        room.announcer.presence(player)
    room.broadcast.room(room.describe, newcomer=player)
    match = room.rounds.latest
    if not follow_presence(room, player) and room.rounds.latest is match:
        show_again(room, player)


def follow_presence(room: Room, player: Player) -> bool:
    """The player has come or gone. Tells whether everyone has been sent the match again."""
    if not room.seating.plays(player):
        if len(room.seating.spectators) >= room.world.max_spectators:
            room.broadcast.redraw()  # Only an absent spectator makes way for another.
        return False
    room.fill_seats()
    shown = room.follow_clocks(returning=player if player.present else None)
    room.review()
    return shown


def show_again(room: Room, player: Player) -> None:
    if room.rounds.latest:
        room.broadcast.match_to(player, room.rounds.latest)


def note_absence(room: Room, player: Player) -> None:
    if room.seating.plays(player):
        room.announcer.presence(player)
        follow_presence(room, player)
    elif player.bot:
        room.let_go(player)  # Programs are not kept to watch.
    else:
        follow_presence(room, player)


def stand_up(room: Room, player: Player) -> None:
    """Between matches, or from the queue: they stay only to watch."""
    room.seating.stand_up(player)
    room.announcer.report_to_others(player, f"{player.name} only watches now.")
    room.report_entry(player)
    room.fill_seats()
    room.changed()
    room.review()


def readmit(room: Room, ids: Collection[int]) -> None:
    room.seating.unbar(ids)
    room.changed()


def adopt(room: Room, owner: Player, settings: RoomSettings, bots: Sequence[Level]) -> None:
    """The last step of a change of game."""
    room.agree_on(settings)
    for level in bots[: room.seating.free_seats]:
        room.seating.add_bot(level)
    _count_arrival(room, owner)
    room.deadlines.ask_anew()
    room.changed()


def _make_space_to_watch(room: Room) -> None:
    if absent := spectator_to_drop(room):
        room.see_off(absent, "removed")


def _admit(room: Room, player: Player) -> None:
    room.report_entry(player)
    _count_arrival(room, player)
    room.changed(newcomer=player)
    if turns := room.rounds.running:
        room.broadcast.match_to(player, turns)


def _count_arrival(room: Room, cause: Player) -> None:
    """Everyone is told of each, so coming and going without end would drown the room.

    Whoever comes too late is slowed down and not refused, since they may be innocent.
    """
    now = room.world.clock()
    if cause.session and room.allowances.exhausted(limits.ARRIVALS, now):
        cause.session.peer.rest(limits.ARRIVING_REST_SECONDS)
    room.allowances.spend(limits.ARRIVALS, now)
