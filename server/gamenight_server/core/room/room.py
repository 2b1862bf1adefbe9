"""A room: what follows when somebody gets ready, moves or leaves."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Self

from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.commands import Act
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.options import variant_of
from gamenight_protocol.records import Move, Result
from gamenight_protocol.terms import LeavingReason, Phase, Seat
from gamenight_server.core.match.clocks import Effect
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room import queue
from gamenight_server.core.room.announcer import Announcer
from gamenight_server.core.room.broadcast import Broadcast
from gamenight_server.core.room.descriptions import description_of
from gamenight_server.core.room.opening import first_seat
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.rounds import Rounds
from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.room.timed_room import TimedRoom
from gamenight_server.core.room.timekeeper import Timekeeper
from gamenight_server.core.world.journal import RoomSettings, StoredRoom
from gamenight_server.core.world.notices import ChatLog
from gamenight_server.core.world.rates import Allowances
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

NOT_PLAYING = (ErrorCode.NOT_PLAYING, "You are not playing in a running match.")
ROOM_CLOSED = "Its room was closed."


class RoomListener:
    """Hears what happens in rooms. It may read the room, and must not change it meanwhile."""

    def changed(self, room: "Room") -> None:
        """It has opened, or something that is shown or stored of it is different."""

    def entered(self, room: "Room", player: Player) -> None:
        """The player has taken a seat, or a place among the spectators."""

    def left(self, room: "Room", player: Player) -> None: ...
    def match_ended(self, room: "Room", turns: Turns, result: Result) -> None: ...
    def closed(self, room: "Room") -> None: ...


class Room(TimedRoom):
    __slots__ = (
        "_listeners",
        "_owner",
        "allowances",
        "chat",
        "code",
        "held",
        "makes_up_numbers",
        "spec",
        "variant",
    )

    def __init__(
        self,
        world: World,
        listeners: Sequence[RoomListener],
        code: str,
        settings: RoomSettings,
        secret: bytes,
    ) -> None:
        self.code = code
        self.seating = Seating(settings.min_seats, settings.max_seats)
        self.rounds = Rounds(world, code, secret)
        self.held = settings.tournament is not None
        """No match starts until `proceed`: at a tournament's table, or while people are moved."""
        self.makes_up_numbers = False
        """Whether house bots sit in for those who miss the first match. It is for a `Move`."""
        self.pause = Pause(world.host_pause, self.seating, organised=bool(settings.tournament))
        self.announcer = Announcer(world.notices, code, self.seating)
        self.chat = ChatLog()
        self._owner: Player | None = None
        """The one whom the room's people know as its owner."""
        self.world = world
        self._listeners = listeners
        self.time = Timekeeper(self.seating, self.pause, at_table=self.held)
        self.broadcast = Broadcast(world, self.seating, self.time.absence)
        self.allowances = Allowances()
        self.agree_on(settings)

    @classmethod
    def restore(cls, world: World, listeners: Sequence[RoomListener], stored: StoredRoom) -> Self:
        """All that can fail. Nobody is in the room or hears of it until `reopen`."""
        room = cls(world, listeners, stored.code, stored.settings, stored.secret)
        room.rounds.restore(room, stored)
        if not room.rounds.running:
            world.guards[room.spec.name].rules.run(room.spec.read_options, stored.settings.options)
        room.pause.restore(stored.pause)
        return room

    def reopen(self, stored: StoredRoom, returning: Mapping[int | None, Player]) -> None:
        """Whoever had a seat in the running match, and is not returning, has left it."""
        self.seating.restore(stored, returning)
        queue.fill_seats(self.seating)
        for player in self.seating.everyone():
            self.report_entry(player)
        if turns := self.rounds.running:
            # No tournament has adopted the room yet, so its pairing is played again, and not drawn.
            self._follow_up(turns, turns.call_off_if_interrupted())
        elif stored.in_doubt:
            self.rounds.renew_secret()
            self.seating.unready()
        here = {member.seat for member in self.seating.seats}
        for seat in [member.seat for member in stored.seats if member.seat not in here]:
            if (turns := self.rounds.running) and seat is not None:
                self._follow_up(turns, turns.play(Move(seat, withdrew="left")))
        self.restart_clocks()

    @property
    def phase(self) -> Phase:
        return "playing" if self.rounds.running else "waiting"

    def is_playing(self, player: Player) -> bool:
        """Whether they are in the running match, and have not withdrawn from it."""
        turns, member = self.rounds.running, self.seating.clients.get(player)
        if turns is None or member is None or member.seat is None:
            return False
        return not turns.match.has_withdrawn(member.seat)

    def describe(self) -> messages.Room:
        return description_of(self, self.world)

    # Leaving

    def let_go(self, player: Player) -> None:
        self.put_out(self.seating.member(player), "left")

    def put_out(self, member: Member, reason: LeavingReason, *, by_owner: bool = False) -> None:
        self.see_off(member, reason)
        self.fill_seats()
        self.changed()
        if turns := self.rounds.running:
            effect = self.time.time_turns(self.settings, turns, self.world.clock())
            if member.seat is not None and member.player:
                effect = turns.play(Move(member.seat, withdrew=reason)) or effect
            if effect == "ended" and by_owner:
                effect = turns.call_off(f"The owner removed {member.name}, who held the match up.")
            self._follow_up(turns, effect)
        self.review()

    def fill_seats(self) -> None:
        if (
            self.seating.queue
            and not self.held
            and (moves := queue.fill_seats(self.seating)).seated
        ):
            self.announcer.reseated(moves)
            self.deadlines.ask_anew()

    def close(self) -> None:
        while turns := self.rounds.running:
            seat = turns.match.next_to_withdraw()
            effect = None if seat is None else turns.play(Move(seat, withdrew="closed"))
            self._follow_up(turns, effect or turns.call_off(ROOM_CLOSED))
        for player in list(self.seating.everyone()):
            self.see_off(self.seating.member(player), "closed")
        self.rounds.forget_latest()
        self.world.timers.cancel(self)
        for listener in self._listeners:
            listener.closed(self)

    def redraw(self) -> None:
        self.broadcast.redraw()

    def report_entry(self, player: Player) -> None:
        for listener in self._listeners:
            listener.entered(self, player)

    def see_off(self, member: Member, reason: LeavingReason) -> None:
        self.announcer.left(member, reason, at_table=self.settings.tournament is not None)
        if player := member.player:
            self.broadcast.goodbye(player, messages.Left(self.code, reason))
        self.seating.remove(member)
        if player:
            for listener in self._listeners:
                listener.left(self, player)

    def _unseat_unready(self) -> None:
        seating, most = self.seating, self.world.max_spectators
        self.deadlines.ask_anew()
        at_table = self.settings.tournament is not None
        if seating.queue and not any(member.ready for member in seating.clients.values()):
            # They may all be talking, so they change places with the queue and nobody is dropped.
            moves = queue.rotate(seating, seating.clients.values())
            self.announcer.reseated(moves, "Nobody was ready in time.")
            return
        unseated = [player for player, member in seating.clients.items() if not member.ready]
        for player in unseated:
            if player.present or player.bot or at_table:
                seating.stand_up(player)
            else:
                seating.enqueue(player)
                seating.queue[player].resting = True
            self.announcer.unseated(player, at_table=at_table)
        self.announcer.reseated(queue.fill_seats(seating))
        for player in unseated:
            if len(seating.spectators) > most or (player.bot and not player.session):
                self.see_off(seating.spectators[player], "removed")
            else:
                self.report_entry(player)

    # One match after another

    def gather(self) -> None:
        """Hold the start for a few seconds, unless the table fills."""
        self.deadlines.gather(self.world.clock())
        self.changed()

    def ready(self, member: Member, entropy: bytes) -> None:
        if member.ready:
            return
        self.seating.mark_ready(member, entropy)
        self._make_up_numbers()
        if self._can_start:
            self._start_match()
        else:
            self.announcer.report_to_others(member.player, f"{member.name} is ready.")
            self.changed()

    def hold(self) -> None:
        self.held = True

    def proceed(self) -> None:
        if self.held:
            self.held = False
            self.fill_seats()
            self.changed()
            self.review()

    def _make_up_numbers(self) -> None:
        """Those who were sent to a table should need to do no more than get ready."""
        seating = self.seating
        if not self.makes_up_numbers or self.held or seating.filled or not seating.clients:
            return
        if all(member.ready for member in seating.clients.values()):
            while not seating.filled:
                seating.add_bot(self.settings.level)
            self.changed()

    @property
    def _can_start(self) -> bool:
        if self.held or not self.seating.all_ready:
            return False
        if self.settings.tournament:
            return True
        return self.seating.attended and not self.deadlines.gathering

    def seat_in_match(self, player: Player) -> tuple[Turns, Seat]:
        turns, member = self.rounds.running, self.seating.clients.get(player)
        if turns is None or member is None or member.seat is None:
            raise Refused(*NOT_PLAYING)
        return turns, member.seat

    def play(self, player: Player, command: Act) -> None:
        turns, seat = self.seat_in_match(player)
        self._follow_up(turns, turns.act(seat, command, player.muted))
        if turns.match.deadline and turns.skips_pause:
            self.world.timers.fire_early(self)

    def strike(self, seat: Seat) -> None:
        if turns := self.rounds.running:
            self._follow_up(turns, turns.play(Move(seat, event="struck")))

    def resign(self, turns: Turns, seat: Seat) -> None:
        self.redraw()
        self._follow_up(turns, turns.play(Move(seat, withdrew="resigned")))

    def _start_match(self) -> None:
        if self.seating.queue:
            first = first_seat(
                self.world, self.settings, len(self.seating.seats), self.rounds.finished
            )
            queue.take_turns_to_begin(self.seating, first)
        turns = self.rounds.start(self, self.settings, self.seating.seats)
        self.seating.start_match()
        self.makes_up_numbers = False
        self.pause.renew()
        if not self.settings.tournament:  # There, being late to the table has spent some already.
            self.time.renew_allowances()
        self.changed()
        turns.ticking = self.time.ticking
        self._follow_up(turns, turns.deal(self.time.turn_seconds(self.settings, turns)))

    def _follow_up(self, turns: Turns, effect: Effect) -> None:
        if effect == "ended" and (result := turns.match.result):
            self._conclude(turns, result)
        elif self.time.absence.anyone:
            self.time.time_turns(self.settings, turns, self.world.clock())
            if self.time.absence.anyone_has_run_out():
                self.redraw()  # They can no longer pause.
        if effect == "bots_changed":
            self.changed()
        elif effect:
            self.broadcast.match(turns)

    def _conclude(self, turns: Turns, result: Result) -> None:
        self.rounds.finish()
        self.held = self.settings.tournament is not None
        self.seating.end_match(turns.match.id, () if turns.match.cut_short else result.outcomes)
        self.pause.renew()
        self.time.renew_allowances()
        for listener in self._listeners:
            listener.match_ended(self, turns, result)
        if self.seating.queue:
            moves = turns.match.moves
            queue.note_match(self.seating, turns.match.id, moves[0].seat if moves else None)
            played = [each for each in self.seating.clients.values() if each.seat is not None]
            self.announcer.reseated(
                queue.rotate(self.seating, played), "It is your turn to sit out."
            )
        if turns.match.next_options != self.settings.options:
            self.agree_on(replace(self.settings, options=turns.match.next_options))
        self.changed()

    def agree_on(self, settings: RoomSettings) -> None:
        self.settings = settings
        self.spec = self.world.games[settings.game].rules.spec
        self.variant = variant_of(self.spec.info.options, settings.options)

    # After any change

    def changed(self, newcomer: Player | None = None) -> None:
        deadlines, now = self.deadlines, self.world.clock()
        was_waiting = deadlines.for_ready < inf
        self.time.update(self.settings, self.rounds.running, self.held, now)
        if deadlines.for_ready < inf and not was_waiting:
            self.announcer.call_the_unready()
        if (owner := self.seating.owner) is not self._owner and not self.held:
            if owner and self._owner and self.seating.plays(owner) and not self.settings.tournament:
                self.announcer.new_owner(owner)
            self._owner = owner
        if deadlines.first < inf:
            self.world.timers.set(self, deadlines.first)
        self.broadcast.room(self.describe, newcomer)
        if self.seating.crowded:
            match = self.rounds.running and self.rounds.running.match.id
            waits = (deadlines.for_ready, self.pause.active)
            self.broadcast.note_situation((match, self.rounds.secret, waits))
        for listener in self._listeners:
            listener.changed(self)

    def review(self) -> None:
        """Start a match, or close, if it is time to."""
        self._make_up_numbers()
        seating = self.seating
        wanted = seating.clients or (self.rounds.running and seating.spectators)
        if not (wanted or self.held or self.settings.tournament):
            self.close()
        elif self.rounds.running is None and self._can_start:
            self._start_match()
