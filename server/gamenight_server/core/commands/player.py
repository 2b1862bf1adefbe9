"""What each command of a signed-in player does."""

from typing import assert_never

from msgspec import Raw

from gamenight_protocol import commands, messages
from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.text import clean_chat
from gamenight_server.core.commands.tournament import obey_in_tournament
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.lobby.quick_match import quick_match
from gamenight_server.core.room.game_change import change_game
from gamenight_server.core.room.removal import remove
from gamenight_server.core.room.room import NOT_PLAYING, Room
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import Results
from gamenight_server.core.world.sessions import Player, Session


def obey_player(
    evening: Evening, session: Session, player: Player, command: commands.PlayerCommand
) -> None:
    """Raises `Refused`, having changed nothing."""
    lobby = evening.lobby
    match command:
        case commands.Ready():
            _room_of(lobby, player).ready(player, command)
        case commands.Act() | commands.Resign():
            play(lobby, player, command)
        case commands.Create():
            _check_roomless(lobby, player)
            lobby.open(player, command)
        case commands.QuickMatch():
            _check_roomless(lobby, player)
            quick_match(lobby, player, command)
        case commands.ChangeGame():
            change_game(lobby.world, _own_room(lobby, player), player, command)
        case commands.Join():
            _join(lobby, player, lobby.find(command.room, session))
        case commands.Queue():
            _join(lobby, player, lobby.find(command.room, session), or_queue=True)
        case commands.Watch():
            _watch(evening, session, player, command.room)
        case commands.Pause() | commands.Resume() if director := evening.tournaments.to_pause(
            player, command.tournament
        ):
            session.allowances.take(limits.PAUSES, lobby.world.clock())
            director.set_paused(isinstance(command, commands.Pause))
            director.audience.tell(session)
        case commands.Pause():
            _pause(lobby, session, player)
        case commands.Resume():
            room = _room_of(lobby, player)
            room.pause.check_say_of(player)
            room.resume()
        case commands.Leave():
            room = _room_of(lobby, player)
            room.put_out(room.seating.member(player), "left")
        case commands.AddBot():
            _own_room(lobby, player).add_bot(player, command.level)
        case commands.Remove():
            remove(_own_room(lobby, player), command.name, lobby.world.clock())
        case commands.ShowScenes():
            session.scenes = True
            if player in lobby.room_of:
                lobby.room_of[player].show_again(player)
        case commands.Say():
            _say(lobby, session, player, command.text)
        case commands.ListRooms():
            lobby.listing.send(session, follow=command.follow)
        case commands.ListMatches() | commands.GetRecord() | commands.GetStandings():
            world = lobby.world
            world.outbox.send(session, encode(_look_up(world.journal.results, command)))
        case commands.GetReclaimCode():
            lobby.world.outbox.send(session, encode(lobby.roster.codes.issue(player)))
        case commands.GetScoreboard():
            page = evening.scoreboard.describe(command.page) if command.page else None
            evening.scoreboard.audience.answer(session, follow=command.follow, instead=page)
        case _ if isinstance(command, commands.TournamentCommand):
            obey_in_tournament(evening, session, player, command)
        case _:
            assert_never(command)


def play(lobby: Lobby, player: Player, command: commands.Act | commands.Resign) -> None:
    if (room := lobby.room_of.get(player)) is None:
        raise Refused(*NOT_PLAYING)
    room.play(player, command)


def _room_of(lobby: Lobby, player: Player) -> Room:
    if room := lobby.room_of.get(player):
        return room
    raise Refused(ErrorCode.NOT_IN_ROOM, "You are not in a room. Create or join one first.")


def _own_room(lobby: Lobby, player: Player) -> Room:
    room = _room_of(lobby, player)
    _check_not_a_table(room)
    if room.seating.owner is not player:
        problem = f"Only the room's owner, {room.describe().owner}, can do that."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)
    return room


def _check_roomless(lobby: Lobby, player: Player) -> None:
    if room := lobby.room_of.get(player):
        problem = f"You are already in room {room.code}. Leave it first."
        raise Refused(ErrorCode.ALREADY_IN_ROOM, problem)


def _check_not_barred(room: Room, player: Player) -> None:
    if room.seating.bars(player):
        problem = f"The owner has removed you from room {room.code}. Pick another, or open one."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)


def _join(lobby: Lobby, player: Player, room: Room, *, or_queue: bool = False) -> None:
    _check_not_barred(room, player)
    _check_not_a_table(room)
    if player not in room.seating.spectators:
        _check_roomless(lobby, player)
    if or_queue and not room.seating.has_space:
        room.enqueue(player)
    else:
        room.seat(player)


def _check_not_a_table(room: Room) -> None:
    if tournament := room.settings.tournament:
        problem = f"Tournament {tournament} decides who plays what in room {room.code}."
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} Anyone can watch.")


def _watch(evening: Evening, session: Session, player: Player, code: str) -> None:
    """From a tournament's table at which they have nothing to play, they go straight there."""
    lobby = evening.lobby
    here = lobby.room_of.get(player)
    if here is None or not evening.tournaments.is_idle_at(here, player):
        _check_roomless(lobby, player)
    room = lobby.find(code, session)
    _check_not_barred(room, player)
    if room is here:
        _check_roomless(lobby, player)
    room.make_space_to_watch()
    if here:
        here.put_out(here.seating.member(player), "left")
    room.add_spectator(player)


def _pause(lobby: Lobby, session: Session, player: Player) -> None:
    room = _room_of(lobby, player)
    session.allowances.take(limits.PAUSES, lobby.world.clock())
    room.pause.spend_turn_of(player)
    room.pause_for(player.name)


def _say(lobby: Lobby, session: Session, player: Player, text: str) -> None:
    if player.muted:
        raise Refused(ErrorCode.NOT_ALLOWED, "The host has muted you.")
    line = clean_chat(text)
    session.allowances.take(limits.CHAT, lobby.world.clock())
    if room := lobby.room_of.get(player):
        room.say(player, line)
    else:
        letter = encode(messages.Chat(player.name, line))
        for listener in lobby.listing.followers:
            lobby.world.outbox.send(listener, letter)


def _look_up(
    results: Results, command: commands.ListMatches | commands.GetRecord | commands.GetStandings
) -> messages.Message:
    most = limits.MAX_LISTED
    match command:
        case commands.ListMatches():
            return messages.Matches(results.summaries(command.before, most))
        case commands.GetRecord():
            if (record := results.encoded_record(command.match)) is None:
                problem = f"No finished match has the number {command.match}. List them first."
                raise Refused(ErrorCode.NO_SUCH_MATCH, problem)
            return messages.Record(Raw(record))  # type: ignore[arg-type]
        case commands.GetStandings(page=page):
            return messages.Standings(
                results.standings(most, page),
                results.best_scores(most, page),
                more=results.has_more_than(most * (page or 1)),
            )
