"""The order that sends everyone to one game: who goes, who stays, and what each is told."""

from collections.abc import Callable, Iterable
from functools import partial

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Report
from gamenight_protocol.wording import counted, listed, sentences
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.lobby.lobby import Lobby, Summons
from gamenight_server.core.lobby.moving import Move, in_groups, table_sizes
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.limits import SUMMONS_SECONDS
from gamenight_server.core.world.sessions import Player

MOST_NAMES_TOLD = 3
_OFFLINE, _PLAYING, _COMPETING = "offline", "in a match", "in a tournament"
_ADVICE = {
    _PLAYING: "Finish your match, and then pick it in the lobby.",
    _COMPETING: "You stay, since your tournament needs you.",
}


def send_everyone(
    evening: Evening, settings: RoomSettings, answer: Callable[[Report], object]
) -> None:
    """The answer comes once the last table is seated, which for a crowd is some ticks later."""
    lobby = evening.lobby
    if lobby.summons and lobby.summons.under_way:
        raise Refused(ErrorCode.NOT_ALLOWED, "People are still being seated. Wait a moment.")
    move, free, advice = _move_to(evening, settings), [], []
    for player in _people(lobby):
        if reason := move.reason_to_stay(player):
            move.note_staying(player, reason)
            if reason in _ADVICE:
                advice.append((player, _ADVICE[reason]))
        else:
            free.append(player)
    sizes, moving = table_sizes(len(free), settings.max_seats), dict.fromkeys(free)
    for room in dict.fromkeys(filter(None, map(lobby.room_of.get, free))):
        # A table that is right already stays, so an order that is given twice moves nobody.
        seated = room.seating.clients
        if _awaits(room, settings) and len(seated) in sizes and seated.keys() <= moving.keys():
            sizes.remove(len(seated))
            move.note_table(room)
            for player in seated:
                del moving[player]
                advice.append((player, "You keep this table."))
    told = {player.id for player in lobby.roster.people}
    summons = lobby.summons = Summons(settings, lobby.world.clock() + SUMMONS_SECONDS, told)

    def finish() -> None:
        summons.under_way, summons.rooms = False, [table.room for table in move.tables]
        lobby.world.log.info("Host: %s", done := _in_words(move))
        answer(Report(done=done, tables=move.tables, stayed=move.stayed))

    move.bots = lobby.world.games[settings.game].info.house_bots if len(free) == 1 else 0
    move.on_finish = finish
    move.start(in_groups(moving, sizes), advice)


def seat_latecomer(evening: Evening, player: Player) -> None:
    """A guest whose phone slept through the order gets a seat as it wakes."""
    lobby, summons = evening.lobby, evening.lobby.summons
    if summons is None or player.bot or player.id in summons.told:
        return
    if lobby.world.clock() > summons.ends_at or _reason_to_stay(evening, player):
        return
    summons.told.add(player.id)
    move, here = _move_to(evening, summons.settings), lobby.room_of.get(player)
    rooms = [
        room
        for room in filter(None, map(lobby.rooms.get, summons.rooms))
        if room.settings.game == summons.settings.game and not room.seating.bars(player)
    ]
    if here in rooms:
        return
    if with_space := [room for room in rooms if room.seating.has_space]:
        move.seat(player, min(with_space, key=_wait_and_crowd))
    else:
        move.start([[player]])
        summons.rooms += [table.room for table in move.tables]


def _wait_and_crowd(room: Room) -> tuple[bool, int]:
    return room.rounds.running is not None, len(room.seating.clients)


def _move_to(evening: Evening, settings: RoomSettings) -> Move:
    why = f"The host has sent everyone to {evening.lobby.world.title_of(settings.game)}."
    return Move(evening.lobby, settings, why, partial(_reason_to_stay, evening))


def _people(lobby: Lobby) -> Iterable[Player]:
    """Room by room, so that friends who sat together mostly still do."""
    inside = (player for room in lobby.rooms.values() for player in room.seating.everyone())
    return [player for player in (*inside, *lobby.people_outside()) if not player.bot]


def _reason_to_stay(evening: Evening, player: Player) -> str | None:
    room, session = evening.lobby.room_of.get(player), player.session
    if room and room.is_playing(player):
        return _PLAYING
    for director in evening.tournaments.of(player):
        # Between pairings too, since the next may come at once, and a match could forfeit it.
        entrant = director.tournament.entrant(player.id)
        is_playing = director.stored.phase == "playing"
        if is_playing and entrant and not director.tournament.is_out(entrant):
            return _COMPETING
    if session is None:
        return _OFFLINE
    opened = session.viewing and session.viewing.opened
    return "showing the big screen" if opened and opened.screen == "big" else None


def _awaits(room: Room, settings: RoomSettings) -> bool:
    return room.settings == settings and room.seating.filled and not room.rounds.running


def _in_words(move: Move) -> str:
    title, tables = move.lobby.world.title_of(move.settings.game), move.tables
    people = counted(sum(len(table.people) for table in tables), "person", "people")
    done = f"Seated {people} at {counted(len(tables), 'table')} of {title}."
    stayed = (
        f"Not moved, {reason}: {listed(names) if len(names) <= MOST_NAMES_TOLD else len(names)}."
        for reason, names in move.stayed.items()
    )
    return sentences(done if tables else f"Nobody is free to play {title}.", *stayed)
