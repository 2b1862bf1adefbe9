"""A room: what follows when somebody comes, goes, gets ready or moves, or when time runs out."""

from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import Self

from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.commands import Act
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.options import variant_of
from gamenight_protocol.records import Move, Result
from gamenight_protocol.terms import LeavingReason, Level, Phase, Seat
from gamenight_server.core.match.turns import Effect, Turns
from gamenight_server.core.room import queue
from gamenight_server.core.room.announcer import Announcer
from gamenight_server.core.room.broadcast import Broadcast
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.descriptions import description_of
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.rounds import Rounds
from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import RoomSettings, StoredRoom
from gamenight_server.core.world.notices import ChatLog
from gamenight_server.core.world.rates import Allowances
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

NOT_PLAYING = (ErrorCode.NOT_PLAYING, "You are not playing in a running match.")


class RoomListener:
    """Hears what happens in rooms. It may read the room, and must not change it meanwhile."""

    def changed(self, room: "Room") -> None:
        """It has opened, or something that is shown or stored of it is different."""

    def entered(self, room: "Room", player: Player) -> None:
        """The player has taken a seat, or a place among the spectators."""

    def left(self, room: "Room", player: Player) -> None: ...
    def match_ended(self, room: "Room", turns: Turns, result: Result) -> None: ...
    def closed(self, room: "Room") -> None: ...


class Room:
    __slots__ = (
        "_allowances",
        "_broadcast",
        "_listeners",
        "_owner",
        "_world",
        "announcer",
        "chat",
        "code",
        "deadlines",
        "held",
        "pause",
        "rounds",
        "seating",
        "settings",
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
        """At a tournament's table, no match starts until the tournament says `proceed`."""
        self.pause = Pause(world.host_pause, self.seating, organised=bool(settings.tournament))
        self.announcer = Announcer(world.notices, code, self.seating)
        self.chat = ChatLog()
        self._owner: Player | None = None
        """The one whom the room's people know as its owner."""
        self._world = world
        self._listeners = listeners
        self._broadcast = Broadcast(world, self.seating)
        self.deadlines = Deadlines(self.seating, self.pause)
        self._allowances = Allowances()
        self._agree_on(settings)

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
            self._report_entry(player)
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
        return description_of(self, self._world)

    # Coming and going

    def seat(self, player: Player, bots: int = 0) -> None:
        self.seating.seat(player)
        if self.settings.tournament is None:  # A tournament announces its own pairings.
            self.announcer.report_to_others(player, f"{player.name} sits down.")
        for _ in range(min(bots, self.seating.free_seats)):
            self.seating.add_bot(self.settings.level)
        self._admit(player)
        self._limit_turns()

    def spectator_to_drop(self) -> Member | None:
        """Whoever must make way for one more. Raises `Refused` if nobody can."""
        spectators = self.seating.spectators
        if len(spectators) < self._world.max_spectators:
            return None
        if absent := next((member for member in spectators.values() if not member.present), None):
            return absent
        problem = f"That room has reached its limit of {len(spectators)} spectators."
        raise Refused(ErrorCode.ROOM_FULL, problem)

    def add_spectator(self, player: Player) -> None:
        self._make_space_to_watch()
        self.seating.add_spectator(player)
        self._admit(player)

    def enqueue(self, player: Player) -> None:
        if player not in self.seating.spectators:
            self._make_space_to_watch()
        self.seating.enqueue(player)
        self.announcer.report_to_others(player, f"{player.name} joins the queue.")
        self._admit(player)

    def add_bot(self, owner: Player, level: Level | None) -> None:
        self.seating.add_bot(level or self.settings.level)
        self.announcer.report(f"{self.seating.seats[-1].name}, a house bot, sits down.")
        self._count_arrival(owner)
        self._changed()
        self._review()

    def seat_bot(self, name: str, level: Level) -> None:
        self.seating.add_bot(level, name)
        self._changed()

    def welcome_back(self, player: Player) -> None:
        if self.seating.plays(player):
            self.announcer.report_to_others(player, f"{player.name} is back.")
        self._show(player, self.rounds.latest)
        self._limit_turns()
        self._review()

    def show_again(self, player: Player) -> None:
        if self.rounds.latest:
            self._broadcast.match_to(player, self.rounds.latest)

    def note_absence(self, player: Player) -> None:
        if self.seating.plays(player):
            self.announcer.report(f"{player.name} has lost connection.")
            self._changed()
            self._limit_turns()
        elif player.bot:
            self.let_go(player)  # Programs are not kept to watch.

    def let_go(self, player: Player) -> None:
        self.put_out(self.seating.member(player), "left")

    def put_out(self, member: Member, reason: LeavingReason) -> None:
        self._see_off(member, reason)
        if self.seating.queue and (moves := queue.fill_seats(self.seating)).seated:
            self.announcer.reseated(moves)
            self.deadlines.ask_anew()
        self._changed()
        if turns := self.rounds.running:
            effect = turns.limit_turns(self._turn_seconds)
            if member.seat is not None and member.player:
                effect = turns.play(Move(member.seat, withdrew=reason)) or effect
            self._follow_up(turns, effect)
        self._review()

    def close(self) -> None:
        while turns := self.rounds.running:
            self._follow_up(turns, turns.play(Move(turns.match.to_act[0], withdrew="closed")))
        for player in list(self.seating.everyone()):
            self._see_off(self.seating.member(player), "closed")
        self.rounds.forget_latest()
        self._world.timers.cancel(self)
        for listener in self._listeners:
            listener.closed(self)

    def redraw(self) -> None:
        self._broadcast.redraw()

    def readmit(self, ids: Collection[int]) -> None:
        self.seating.unbar(ids)
        self._changed()

    def _make_space_to_watch(self) -> None:
        if absent := self.spectator_to_drop():
            self._see_off(absent, "removed")

    def _admit(self, player: Player) -> None:
        self._report_entry(player)
        self._count_arrival(player)
        self._show(player, self.rounds.running)

    def _report_entry(self, player: Player) -> None:
        for listener in self._listeners:
            listener.entered(self, player)

    def _count_arrival(self, cause: Player) -> None:
        """Everyone is told of each, so coming and going without end would drown the room.

        Whoever comes too late is slowed down and not refused, since they may be innocent.
        """
        now = self._world.clock()
        if cause.session and self._allowances.exhausted(limits.ARRIVALS, now):
            cause.session.peer.rest(limits.ARRIVING_REST_SECONDS)
        self._allowances.spend(limits.ARRIVALS, now)

    def _show(self, player: Player, turns: Turns | None) -> None:
        self._changed(newcomer=player)
        if turns:
            self._broadcast.match_to(player, turns)

    def _see_off(self, member: Member, reason: LeavingReason) -> None:
        self.announcer.left(member, reason, at_table=self.settings.tournament is not None)
        if player := member.player:
            self._broadcast.goodbye(player, messages.Left(self.code, reason))
        self.seating.remove(member)
        if player:
            for listener in self._listeners:
                listener.left(self, player)

    def _unseat_unready(self) -> None:
        seating, most = self.seating, self._world.max_spectators
        self.deadlines.ask_anew()
        if seating.queue and not any(member.ready for member in seating.clients.values()):
            # They may all be talking, so they change places with the queue and nobody is dropped.
            moves = queue.rotate(seating, seating.clients.values())
            self.announcer.reseated(moves, "Nobody was ready in time.")
            return
        unseated = seating.unseat_unready()
        self.announcer.unseated(unseated, at_table=self.settings.tournament is not None)
        self.announcer.reseated(queue.fill_seats(seating))
        for player in unseated:
            if len(seating.spectators) > most or (player.bot and not player.session):
                self._see_off(seating.spectators[player], "removed")
            else:
                self._report_entry(player)

    # One match after another

    def gather(self) -> None:
        """Hold the start for a few seconds, unless the table fills."""
        self.deadlines.gather(self._world.clock())
        self._changed()

    def adopt(self, owner: Player, settings: RoomSettings, bots: Sequence[Level]) -> None:
        """The last step of a change of game."""
        self._agree_on(settings)
        for level in bots[: self.seating.free_seats]:
            self.seating.add_bot(level)
        self._count_arrival(owner)
        self.deadlines.ask_anew()
        self._changed()

    def ready(self, member: Member, entropy: bytes) -> None:
        if member.ready:
            return
        self.seating.mark_ready(member, entropy)
        if self._can_start:
            self._start_match()
        else:
            self.announcer.report_to_others(member.player, f"{member.name} is ready.")
            self._changed()

    def proceed(self) -> None:
        if self.held:
            self.held = False
            self._changed()
            self._review()

    @property
    def _can_start(self) -> bool:
        if not self.seating.all_ready:
            return False
        if self.settings.tournament:
            return not self.held
        return self.seating.attended and not self.deadlines.gathering

    def seat_in_match(self, player: Player) -> tuple[Turns, Seat]:
        turns, member = self.rounds.running, self.seating.clients.get(player)
        if turns is None or member is None or member.seat is None:
            raise Refused(*NOT_PLAYING)
        return turns, member.seat

    def play(self, player: Player, command: Act) -> None:
        turns, seat = self.seat_in_match(player)
        self._follow_up(turns, turns.act(seat, command))

    def resign(self, turns: Turns, seat: Seat) -> None:
        self.redraw()
        self._follow_up(turns, turns.play(Move(seat, withdrew="resigned")))

    def _start_match(self) -> None:
        turns = self.rounds.start(self, self.settings, self.seating.seats)
        self.seating.start_match()
        self.pause.renew()
        self._changed()
        self._follow_up(turns, turns.deal(self._turn_seconds))

    def _follow_up(self, turns: Turns, effect: Effect) -> None:
        if effect == "ended" and (result := turns.match.result):
            self._conclude(turns, result)
        if effect == "bots_changed":
            self._changed()
        elif effect:
            self._broadcast.match(turns)

    def _conclude(self, turns: Turns, result: Result) -> None:
        self.rounds.finish()
        self.held = self.settings.tournament is not None
        self.seating.end_match(turns.match.id, () if turns.match.cut_short else result.outcomes)
        self.pause.renew()
        for listener in self._listeners:
            listener.match_ended(self, turns, result)
        if self.seating.queue:
            played = [each for each in self.seating.clients.values() if each.seat is not None]
            self.announcer.reseated(
                queue.rotate(self.seating, played), "It is your turn to sit out."
            )
        if turns.match.next_options != self.settings.options:
            self._agree_on(replace(self.settings, options=turns.match.next_options))
        self._changed()

    def _agree_on(self, settings: RoomSettings) -> None:
        self.settings = settings
        self.spec = self._world.games[settings.game].rules.spec
        self.variant = variant_of(self.spec.info.options, settings.options)

    # Time

    def on_timer(self, now: float) -> None:
        deadlines = self.deadlines
        if deadlines.for_resuming.deadline <= now:
            self.resume()
        if not self.pause.active:
            self._play_due(now)
        if deadlines.for_anyone <= now:
            self.close()
            return
        if deadlines.for_ready <= now:
            self._unseat_unready()
        if deadlines.for_owner <= now:
            self.seating.pass_ownership()
        if deadlines.first <= now:
            self._changed()
        elif deadlines.first < inf:
            self._world.timers.set(self, deadlines.first)
        self._review()

    def _play_due(self, now: float) -> None:
        while turns := self.rounds.running:
            withdrawn = len(turns.match.withdrawn)
            if (effect := turns.play_due(now)) is None:
                return
            self._follow_up(turns, effect)
            if late := turns.match.withdrawn[withdrawn:]:
                self.announcer.timed_out(late, self.spec.title)
                self.redraw()

    def pause_for(self, name: str) -> None:
        """For a player or an organiser. Whether they may is for the caller to ask."""
        self.pause.set(by=name)
        self.announcer.paused(name, limited=self.pause.limited)
        self.follow_pause()

    def resume(self) -> None:
        if self.pause.by is not None:
            self.pause.set(by=None)
            self.announcer.report("The pause is over.")
            self.follow_pause()

    def follow_pause(self) -> None:
        """A pause has begun or ended: stop the clocks, or start them with what they had left."""
        pause, now = self.pause, self._world.clock()
        self.deadlines.follow_pause(now)
        self._changed()
        if turns := self.rounds.running:
            turns.waiting_since = now
            pause.keep_turn_times(turns.times_left(now))
            kept = () if pause.active else pause.take_turn_times()
            self._follow_up(turns, turns.limit_turns(self._turn_seconds, kept))
            self._world.timers.set(self, now)  # a house bot's move may be waiting

    def restart_clocks(self) -> None:
        self.deadlines = Deadlines(self.seating, self.pause)
        self._changed()
        if turns := self.rounds.running:
            self._follow_up(turns, turns.restart_clocks(self._turn_seconds))
        self._review()

    def _limit_turns(self) -> None:
        if turns := self.rounds.running:
            self._follow_up(turns, turns.limit_turns(self._turn_seconds))

    @property
    def _turn_seconds(self) -> float:
        return self.deadlines.turn_seconds(self.settings)

    # After any change

    def _changed(self, newcomer: Player | None = None) -> None:
        deadlines, now = self.deadlines, self._world.clock()
        was_waiting = deadlines.for_ready < inf
        deadlines.update(self.settings, not (self.rounds.running or self.held), now)
        if deadlines.for_ready < inf and not was_waiting:
            self.announcer.call_the_unready()
        if (owner := self.seating.owner) is not self._owner:
            if owner and self._owner and not self.settings.tournament:
                self.announcer.new_owner(owner)
            self._owner = owner
        if deadlines.first < inf:
            self._world.timers.set(self, deadlines.first)
        self._broadcast.room(self.describe, newcomer)
        for listener in self._listeners:
            listener.changed(self)

    def _review(self) -> None:
        """Start a match, or close, if it is time to."""
        seating = self.seating
        wanted = seating.clients or (self.rounds.running and seating.spectators)
        if not (wanted or self.settings.tournament):
            self.close()
        elif self.rounds.running is None and self._can_start:
            self._start_match()
