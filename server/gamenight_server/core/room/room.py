"""A room: what follows when somebody comes, goes, gets ready or moves, or when time runs out."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Self

from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.commands import Act, Ready, Resign
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.fairness import NO_ENTROPY
from gamenight_protocol.options import variant_of
from gamenight_protocol.records import Move, Result
from gamenight_protocol.terms import LeavingReason, Level, Phase
from gamenight_server.core.match.turns import Effect, Turns
from gamenight_server.core.room import queue
from gamenight_server.core.room.broadcast import Broadcast
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.descriptions import description_of
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.rounds import Rounds
from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import RoomSettings, StoredRoom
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
        "_deadlines",
        "_listeners",
        "_world",
        "code",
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
        self._world = world
        self._listeners = listeners
        self._broadcast = Broadcast(world, self.seating)
        self._deadlines = Deadlines(self.seating, self.pause)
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

    @property
    def gathering(self) -> bool:
        return self._deadlines.gathering

    def describe(self) -> messages.Room:
        return description_of(self, self._deadlines, self._world)

    # Coming and going

    def seat(self, player: Player, bots: int = 0) -> None:
        self.seating.seat(player)
        self._add_bots(bots)
        self._admit(player)
        self._limit_turns()

    def make_space_to_watch(self) -> None:
        spectators = self.seating.spectators
        if len(spectators) >= self._world.max_spectators:
            absent = next((member for member in spectators.values() if not member.present), None)
            if absent is None:
                problem = f"That room has reached its limit of {len(spectators)} spectators."
                raise Refused(ErrorCode.ROOM_FULL, problem)
            self._see_off(absent, "removed")

    def add_spectator(self, player: Player) -> None:
        self.seating.add_spectator(player)
        self._admit(player)

    def enqueue(self, player: Player) -> None:
        if player not in self.seating.spectators:
            self.make_space_to_watch()
        self.seating.enqueue(player)
        self._admit(player)

    def add_bot(self, owner: Player, level: Level | None) -> None:
        self.seating.add_bot(level or self.settings.level)
        self._count_arrival(owner)
        self._changed()
        self._review()

    def seat_bot(self, name: str, level: Level) -> None:
        self.seating.add_bot(level, name)
        self._changed()

    def welcome_back(self, player: Player) -> None:
        self._show(player, self.rounds.latest)
        self._limit_turns()
        self._review()

    def show_again(self, player: Player) -> None:
        if self.rounds.latest:
            self._broadcast.match_to(player, self.rounds.latest)

    def note_absence(self, player: Player) -> None:
        if self.seating.plays(player):
            self._changed()
            self._limit_turns()
        elif player.bot:
            self.put_out(self.seating.member(player), "left")  # programs are not kept to watch

    def put_out(self, member: Member, reason: LeavingReason) -> None:
        self._see_off(member, reason)
        if queue.fill_seats(self.seating):
            self._deadlines.ask_anew()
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
        self._world.alarms.cancel(self)
        for listener in self._listeners:
            listener.closed(self)

    def say(self, player: Player, line: str) -> None:
        self._broadcast.chat(messages.Chat(player.name, line, self.code))

    def _add_bots(self, count: int) -> None:
        for _ in range(min(count, self.seating.free_seats)):
            self.seating.add_bot(self.settings.level)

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
        if player := member.player:
            self._broadcast.goodbye(player, messages.Left(self.code, reason, by_host=player.kicked))
        self.seating.remove(member)
        if player:
            for listener in self._listeners:
                listener.left(self, player)

    def _unseat_unready(self) -> None:
        seating, most = self.seating, self._world.max_spectators
        self._deadlines.ask_anew()
        if seating.queue and not any(member.ready for member in seating.clients.values()):
            queue.rotate(seating, seating.clients.values())  # all may be talking: drop nobody
            return
        unseated = seating.unseat_unready()
        queue.fill_seats(seating)
        for player in unseated:
            if len(seating.spectators) > most or (player.bot and not player.session):
                self._see_off(seating.spectators[player], "removed")
            else:
                self._report_entry(player)

    # One match after another

    def gather(self) -> None:
        """Hold the start for a few seconds, unless the table fills."""
        self._deadlines.gather(self._world.clock())
        self._changed()

    def adopt(self, owner: Player, settings: RoomSettings, bots: int) -> None:
        """The last step of a change of game."""
        self._agree_on(settings)
        self._add_bots(bots)
        self._count_arrival(owner)
        self._deadlines.ask_anew()
        self._changed()

    def ready(self, player: Player, command: Ready) -> None:
        member = self.seating.clients.get(player)
        if member is None:
            if player in self.seating.queue:
                raise Refused(ErrorCode.NOT_ALLOWED, "You are in the queue. Wait for a seat.")
            raise Refused(ErrorCode.NOT_ALLOWED, "You are watching. Join the room to play.")
        self.rounds.check_ready(command)
        if not member.ready:
            self.seating.mark_ready(member, command.entropy or NO_ENTROPY)
            if self._can_start:
                self._start_match()
            else:
                self._changed()

    def proceed(self) -> None:
        if self.held:
            self.held = False
            self._changed()
            self._review()

    @property
    def _can_start(self) -> bool:
        seating = self.seating
        return seating.all_ready and (
            not self.held if self.settings.tournament else seating.attended and not self.gathering
        )

    def play(self, player: Player, command: Act | Resign) -> None:
        turns, member = self.rounds.running, self.seating.clients.get(player)
        if turns is None or member is None or member.seat is None:
            raise Refused(*NOT_PLAYING)
        if isinstance(command, Act):
            self._follow_up(turns, turns.act(member.seat, command))
        else:
            self._follow_up(turns, turns.resign(member.seat, command.match))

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
            queue.rotate(self.seating, played)
        if turns.match.next_options != self.settings.options:
            self._agree_on(replace(self.settings, options=turns.match.next_options))
        self._changed()

    def _agree_on(self, settings: RoomSettings) -> None:
        self.settings = settings
        self.spec = self._world.games[settings.game].rules.spec
        self.variant = variant_of(self.spec.info.options, settings.options)

    # Time

    def ring(self, now: float) -> None:
        deadlines = self._deadlines
        if deadlines.for_resuming <= now:
            self.resume()
        if not self.pause.active:
            while (turns := self.rounds.running) and (effect := turns.play_due(now)):
                self._follow_up(turns, effect)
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
            self._world.alarms.set(self, deadlines.first)
        self._review()

    def pause_for(self, name: str) -> None:
        """For a player or an organiser. Whether they may is for the caller to ask."""
        self.pause.set(by=name)
        self.follow_pause()

    def resume(self) -> None:
        if self.pause.by is not None:
            self.pause.set(by=None)
            self.follow_pause()

    def follow_pause(self) -> None:
        """A pause has begun or ended: stop the clocks, or start them with what they had left."""
        pause, now = self.pause, self._world.clock()
        self._deadlines.follow_pause(now)
        self._changed()
        if turns := self.rounds.running:
            turns.waiting_since = now
            pause.keep_turn_times(turns.times_left(now))
            kept = () if pause.active else pause.take_turn_times()
            self._follow_up(turns, turns.limit_turns(self._turn_seconds, kept))
            self._world.alarms.set(self, now)  # a house bot's move may be waiting

    def restart_clocks(self) -> None:
        self._deadlines = Deadlines(self.seating, self.pause)
        self._changed()
        if turns := self.rounds.running:
            self._follow_up(turns, turns.restart_clocks(self._turn_seconds))
        self._review()

    def _limit_turns(self) -> None:
        if turns := self.rounds.running:
            self._follow_up(turns, turns.limit_turns(self._turn_seconds))

    @property
    def _turn_seconds(self) -> float:
        return self._deadlines.turn_seconds(self.settings)

    # After any change

    def _changed(self, newcomer: Player | None = None) -> None:
        deadlines, now = self._deadlines, self._world.clock()
        deadlines.update(self.settings, not (self.rounds.running or self.held), now)
        if deadlines.first < inf:
            self._world.alarms.set(self, deadlines.first)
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
