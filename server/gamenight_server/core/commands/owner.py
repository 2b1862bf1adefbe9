"""What a room's owner can do: add bots, remove people, and change the game."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.terms import Level
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.lobby.moving import Move, bots_for, in_groups, table_sizes
from gamenight_server.core.room import arrivals, queue
from gamenight_server.core.room.announcer import game_in_words
from gamenight_server.core.room.room import Room
from gamenight_server.core.room.seating import Member
from gamenight_server.core.room.settings import settings_from
from gamenight_server.core.world.limits import ALLOWANCE_SECONDS, HOLDING_UP_SECONDS
from gamenight_server.core.world.sessions import Player


def add_bot(sender: Sender, command: commands.AddBot) -> Step:
    room = sender.own_room()
    if not room.seating.free_seats:
        raise Refused(ErrorCode.ROOM_FULL, f"All {room.settings.max_seats} seats are taken.")
    return partial(arrivals.add_bot, room, sender.player, command.level)


def remove(sender: Sender, command: commands.Remove) -> Step:
    room = sender.own_room()
    member = room.seating.named(command.name)
    if member.player is sender.player:
        raise Refused(ErrorCode.NOT_ALLOWED, "You cannot remove yourself. Leave the room instead.")
    _check_not_a_rival(room, room.seating.member(sender.player), member, sender.world.clock())

    def put_out() -> None:
        if member.player:
            room.seating.bar(member.player)
        room.put_out(member, "removed", by_owner=True)

    return put_out


def _check_not_a_rival(room: Room, owner: Member, member: Member, now: float) -> None:
    """An owner must not win by removing a rival, unless nothing else would end the wait."""
    turns = room.rounds.running
    if turns is None or member.player is None or not room.is_playing(member.player):
        return
    problem = f"{member.name} is playing in this match, and can be removed after it"
    if room.settings.turn_seconds:
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem}. The turn timer ends any wait.")
    match = turns.match
    if not match.spec.private_turns:
        awaited = member.seat in match.to_act
    elif match.deadline:
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem}. The game's deadlines end any wait.")
    else:  # The answer must not tell whose turn it is, so any rival may be the one.
        awaited = owner.seat not in match.to_act
    patience = (
        HOLDING_UP_SECONDS if member.present else 0 if member.player.bot else ALLOWANCE_SECONDS
    )
    if not awaited or room.pause.active or now - turns.waiting_since < patience:
        slow, away = f"{HOLDING_UP_SECONDS} seconds", f"{ALLOWANCE_SECONDS // 60} minutes"
        unless = f"or once their turn has lasted {slow}, or {away} if they are away"
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem}, {unless}.")


def readmit(sender: Sender, command: commands.Readmit) -> Step:
    room, key = sender.own_room(), name_key(command.name)
    if not (ids := [id for id, name in room.seating.barred if name_key(name) == key]):
        problem = f"Nobody called {excerpt(command.name)!r} has been removed from this room."
        raise Refused(ErrorCode.NO_SUCH_PLAYER, problem)

    def let_back() -> None:
        arrivals.readmit(room, ids)
        for player in filter(None, map(sender.lobby.roster.recall, ids)):
            room.announcer.report(f"{player.name} may come back.")
            invitation = f"{sender.player.name} has let you back into room {room.code}."
            sender.world.notices.tell(player, invitation)

    return let_back


def room_to_change(sender: Sender) -> Room:
    room = sender.own_room()
    if room.rounds.running:
        raise Refused(ErrorCode.NOT_ALLOWED, "A match is under way. Change the game after it.")
    return room


def change_game(sender: Sender, command: commands.ChangeGame, bots: Sequence[Level] = ()) -> Step:
    """Those who do not fit queue, or split off. `bots` gives each house bot its own level."""
    room, most = room_to_change(sender), sender.world.max_spectators
    seating, old = room.seating, room.settings
    wanted = settings_from(command, sender.world)
    new = replace(wanted, unlisted=old.unlisted, practice=old.practice)
    groups = _split_off(room, sender.player, new.max_seats) if command.split else []
    leaving = [player for group in groups for player in group]
    if groups:
        sender.lobby.check_space(len(groups))
    seated = min(new.max_seats, len(seating.clients) + len(seating.queue) - len(leaving))
    if len(seating.clients) + len(seating.spectators) - len(leaving) - seated > most:
        problem = f"With so few seats, more would wait than the limit of {most} spectators."
        raise Refused(ErrorCode.ROOM_FULL, problem)

    def change() -> None:
        from_round_one = new.game != old.game or new.options != old.options
        room.rounds.start_over(from_round_one=from_round_one)
        seating.start_over(from_round_one=from_round_one)
        for player in leaving:
            seating.stand_up(player)
        moves = queue.reseat(seating, new.min_seats, new.max_seats)
        levels = [*(bots or [command.level] * command.bots)]
        if groups:
            levels += [command.level] * (bots_for(seated, new, len(levels)) - len(levels))
        arrivals.adopt(room, sender.player, new, levels)
        room.announcer.new_game(sender.player, game_in_words(room.spec.title, room.variant, new))
        room.announcer.reseated(moves, "It has too few seats for everyone.")
        why = f"{sender.player.name} has split room {room.code} into tables of {room.spec.title}."
        Move(sender.lobby, new, why, has_gone, command.bots).start(groups)

    def has_gone(player: Player) -> str | None:
        return None if player in seating.spectators else "gone elsewhere"

    return change


def _split_off(room: Room, owner: Player, max_seats: int) -> list[list[Player]]:
    """The groups that go to other tables. The owner, programs and those who are offline stay."""
    players = [player for player in (*room.seating.clients, *room.seating.queue) if player.session]
    free = [player for player in players if not player.bot and player is not owner]
    here, *_ = table_sizes(len(players), max_seats)
    staying = max(here - (len(players) - len(free)), 0)
    return in_groups(free, [staying, *table_sizes(len(free) - staying, max_seats)])[1:]


HANDLERS: Handlers = {
    commands.AddBot: add_bot,
    commands.Remove: remove,
    commands.Readmit: readmit,
    commands.ChangeGame: change_game,
}
