"""A room as others get it: in full for its people, in brief for a list, and for the journal."""

from typing import Protocol

from gamenight_protocol import messages
from gamenight_protocol.terms import Phase
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.rounds import Rounds
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world.countdown import seconds_until
from gamenight_server.core.world.journal import RoomSettings, StoredRoom
from gamenight_server.core.world.world import World


class Described(Protocol):
    """What is read of a room. Nothing here changes it."""

    code: str
    settings: RoomSettings
    variant: str
    seating: Seating
    rounds: Rounds
    pause: Pause

    @property
    def deadlines(self) -> Deadlines: ...
    @property
    def phase(self) -> Phase: ...


def description_of(room: Described, world: World) -> messages.Room:
    settings, seating, rounds, pause = room.settings, room.seating, room.rounds, room.pause
    deadlines, now = room.deadlines, world.clock()
    return messages.Room(  # Python passes more than fifteen keywords by way of a dict
        room.code,
        settings.game,
        settings.options,
        room.variant,
        room.phase,
        seating.owner.name if seating.owner else "",
        [member.info() for member in seating.seats],
        rounds.commitment,
        settings.min_seats,
        settings.max_seats,
        len(seating.spectators),
        rounds.finished,
        settings.turn_seconds,
        ready_seconds_left=seconds_until(deadlines.for_ready, now),
        tournament=settings.tournament,
        random_bots=(rounds.running or world.games[settings.game]).random_bots,
        queue=[member.info() for member in seating.queue.values()] if seating.queue else (),
        gathering_seconds_left=seconds_until(deadlines.for_company.deadline, now),
        paused=pause.active,
        paused_by=None if pause.by_host else pause.by,
        pause_seconds_left=seconds_until(deadlines.for_resuming.deadline, now),
    )


def summary_of(room: Described) -> messages.RoomSummary:
    names = [member.name for member in room.seating.seats]
    free, bots = room.seating.free_seats, len(names) - len(room.seating.clients)
    if room.settings.tournament:
        free = bots = 0
    game, waiting, paused = room.settings.game, len(room.seating.queue), room.pause.active
    return messages.RoomSummary(
        room.code,
        game,
        room.phase,
        names,
        free,
        bots,
        room.variant,
        waiting,
        paused,
        room.settings.tournament,
    )


def stored_form_of(room: Described) -> StoredRoom:
    seating, turns = room.seating, room.rounds.latest
    return StoredRoom(
        room.code,
        room.settings,
        [member.stored() for member in seating.seats],
        [member.stored() for member in seating.spectators.values()] if seating.spectators else (),
        seating.owner.id if seating.owner else None,
        room.rounds.finished,
        room.rounds.secret,
        turns.lineup if turns else None,
        turns.match.result if turns else None,
        [player.id for player in seating.queue] if seating.queue else (),
        room.pause.stored(),
        seating.barred,
        turns.match.last_views() if turns else (),
        turns.deal_digest if turns else None,
    )
