"""A room: people coming and going, getting ready, and one match after another."""

from collections.abc import Sequence
from functools import partial
from math import inf

from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.commands import Act, Ready
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.fairness import NO_ENTROPY, commitment_to
from gamenight_protocol.options import variant_of
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.terms import LeavingReason, Level, Phase, Seat
from gamenight_server.core import limits, portraits
from gamenight_server.core.broadcast import Broadcast
from gamenight_server.core.journal import Lineup, Terms
from gamenight_server.core.rates import Allowances
from gamenight_server.core.seating import Member, Seating
from gamenight_server.core.sessions import Player
from gamenight_server.core.table import Effect, Table
from gamenight_server.core.waits import Waits
from gamenight_server.core.world import World


def not_playing() -> Refused:
    return Refused(ErrorCode.NOT_PLAYING, "You are not playing in a running match.")


class RoomListener:
    """Hears what happens in rooms. It may read the room, and must not change it meanwhile."""

    def changed(self, room: "Room") -> None:
        """It has opened, or something that is shown or stored of it is different."""

    def entered(self, room: "Room", player: Player) -> None:
        """The player has taken a seat, or a place among the spectators."""

    def left(self, room: "Room", player: Player) -> None: ...

    def match_ended(self, room: "Room", table: Table, result: Result) -> None: ...

    def closed(self, room: "Room") -> None: ...


class Room:
    def __init__(
        self,
        world: World,
        listeners: Sequence[RoomListener],
        code: str,
        terms: Terms,
        owner: Player,
        secret: bytes,
    ) -> None:
        self.world = world
        self.code = code
        self.game = self.world.games[terms.game]
        self._agree_on(terms)
        self.seating = Seating(terms, owner)
        self.round = 0
        self._commit_to(secret)
        self.table: Table | None = None
        """The running match, or else the last one."""
        self.waits = Waits()
        self._allowances = Allowances()
        self._listeners = listeners
        self._broadcast = Broadcast(world, self.seating)

    @property
    def running(self) -> Table | None:
        return self.table if self.table and not self.table.match.result else None

    @property
    def phase(self) -> Phase:
        return "playing" if self.running else "waiting"

    def seat(self, player: Player, bots: int = 0) -> None:
        self.seating.seat(player)
        for _ in range(bots):
            self.seating.add_bot(self.terms.level)
        self._admit(player)
        if table := self.running:
            self._follow_up(table, table.limit_turns(self._turn_seconds))

    def add_spectator(self, player: Player) -> None:
        spectators = self.seating.spectators
        if len(spectators) >= self.world.max_spectators:
            absent = next((member for member in spectators.values() if not member.present), None)
            if absent is None:
                problem = f"That room has reached its limit of {len(spectators)} spectators."
                raise Refused(ErrorCode.ROOM_FULL, problem)
            self._see_off(absent, "removed")
        spectators[player] = Member(player)
        self._admit(player)

    def add_bot(self, level: Level | None) -> None:
        self.seating.add_bot(level or self.terms.level)
        self._count_arrival(self.seating.owner)
        self._changed()
        self.review()

    def welcome_back(self, player: Player) -> None:
        self._show(player, self.table)
        self.review()

    def note_absence(self, player: Player) -> None:
        if player.bot and player in self.seating.spectators:
            self.put_out(self.seating.member(player), "left")  # programs are kept only in a seat
        elif player in self.seating.clients:
            self._changed()

    def put_out(self, member: Member, reason: LeavingReason) -> None:
        self._see_off(member, reason)
        self._changed()
        if table := self.running:
            effect = table.limit_turns(self._turn_seconds)
            if member.seat is not None and member.player:
                effect = table.play(Move(member.seat, withdrew=reason)) or effect
            self._follow_up(table, effect)
        self.review()

    def close(self) -> None:
        while table := self.running:
            self._follow_up(table, table.play(Move(table.match.to_act[0], withdrew="closed")))
        for player in list(self.seating.everyone()):
            self._see_off(self.seating.member(player), "closed")
        if self.table:
            self.world.journal.forget_moves(self.table.lineup.setup.match)
            self.table = None
        self.world.alarms.cancel(self)
        for listener in self._listeners:
            listener.closed(self)

    def ready(self, player: Player, command: Ready) -> None:
        member = self.seating.clients.get(player)
        if member is None:
            raise Refused(ErrorCode.NOT_ALLOWED, "You are watching. Join the room to play.")
        if self.running:
            raise Refused(ErrorCode.NOT_ALLOWED, "A match is under way. Get ready when it is over.")
        if command.entropy is not None and command.commitment is None:
            problem = "Send `entropy` together with the `commitment` that you saw."
            raise Refused(ErrorCode.BAD_MESSAGE, problem)
        if command.commitment not in (None, self.commitment):
            problem = "That is not the next match's commitment. Use the one in the latest `room`."
            raise Refused(ErrorCode.STALE_TURN, problem)
        if not member.ready:
            member.ready, member.entropy = True, command.entropy or NO_ENTROPY
            if self.seating.can_start:
                self._start_match()
            else:
                self._changed()

    def act(self, player: Player, command: Act) -> None:
        table, seat = self._seat_in_match(player)
        self._follow_up(table, table.act(seat, command))

    def resign(self, player: Player, match: int) -> None:
        table, seat = self._seat_in_match(player)
        self._follow_up(table, table.resign(seat, match))

    def _seat_in_match(self, player: Player) -> tuple[Table, Seat]:
        table, member = self.running, self.seating.clients.get(player)
        if table is None or member is None or member.seat is None:
            raise not_playing()
        return table, member.seat

    @property
    def _turn_seconds(self) -> float:
        """Someone who plays alone, or against house bots, holds nobody up."""
        return self.terms.turn_seconds if len(self.seating.clients) > 1 else 0

    def _follow_up(self, table: Table, effect: Effect) -> None:
        if effect == "ended" and table.match.result:
            self._conclude(table, table.match.result)
        if effect:
            self._broadcast.match(table)

    def _conclude(self, table: Table, result: Result) -> None:
        self.round += 1
        self._commit_to(self.world.draw_secret())
        for member in self.seating.seats:
            member.ready, member.entropy = False, NO_ENTROPY
            if member.seat is not None and result.outcomes[member.seat] == "win":
                member.wins += 1
        for listener in self._listeners:
            listener.match_ended(self, table, result)
        if table.match.next_options != self.terms.options:
            self._agree_on(replace(self.terms, options=table.match.next_options))
        self._changed()

    def review(self) -> None:
        """After a change: start a match, or close, if it is time to."""
        seating = self.seating
        if not seating.clients and not (self.running and seating.spectators):
            self.close()
        elif self.running is None and seating.can_start:
            self._start_match()

    def ring(self, now: float) -> None:
        while (table := self.running) and (effect := table.play_due(now)):
            self._follow_up(table, effect)
        waits, seating = self.waits, self.seating
        if waits.for_anyone <= now:
            self.close()
            return
        if waits.for_ready <= now:
            self._unseat_unready()
        if waits.for_owner <= now:
            seating.pass_ownership()
        if waits.first <= now:
            self._changed()
        elif waits.first < inf:
            self.world.alarms.set(self, waits.first)
        self.review()

    def restart_clocks(self) -> None:
        self.waits = Waits()
        self._changed()
        if table := self.running:
            self._follow_up(table, table.restart_clocks(self._turn_seconds))
        self.review()

    def say(self, player: Player, line: str) -> None:
        self._broadcast.chat(messages.Chat(player.name, line, self.code))

    def _agree_on(self, terms: Terms) -> None:
        self.terms = terms
        self.variant = variant_of(self.game.rules.spec.info.options, terms.options)

    def _commit_to(self, secret: bytes) -> None:
        """The secret is that of the running match, or else of the next."""
        self.secret, self.commitment = secret, commitment_to(secret)

    def _report_entry(self, player: Player) -> None:
        for listener in self._listeners:
            listener.entered(self, player)

    def _admit(self, player: Player) -> None:
        self._report_entry(player)
        self._count_arrival(player)
        self._show(player, self.running)

    def _count_arrival(self, cause: Player) -> None:
        """Everyone is told of each, so coming and going without end would drown the room.

        Whoever comes too late is slowed down and not refused, since they may be innocent.
        """
        now = self.world.clock()
        if cause.session and self._allowances.exhausted(limits.ARRIVALS, now):
            cause.session.peer.rest(limits.ARRIVING_REST_SECONDS)
        self._allowances.spend(limits.ARRIVALS, now)

    def _show(self, player: Player, table: Table | None) -> None:
        """Send the room to someone who has just come, and then the match, if there is one."""
        self._changed(newcomer=player)
        if table:
            self._broadcast.match_to(player, table)

    def _see_off(self, member: Member, reason: LeavingReason) -> None:
        if player := member.player:
            self._broadcast.goodbye(player, messages.Left(self.code, reason))
        self.seating.remove(member)
        if player:
            for listener in self._listeners:
                listener.left(self, player)

    def _unseat_unready(self) -> None:
        spectators = self.seating.spectators
        for player in self.seating.unseat_unready():
            if len(spectators) > self.world.max_spectators or (player.bot and not player.session):
                self._see_off(spectators[player], "removed")
            else:
                self._report_entry(player)

    def _start_match(self) -> None:
        journal, seats = self.world.journal, self.seating.seats
        if self.table:
            journal.forget_moves(self.table.lineup.setup.match)
        setup = Setup(
            match=journal.new_match_id(),
            room="" if self.terms.unlisted else self.code,  # anyone may read a finished record
            game=self.terms.game,
            rules_version=self.game.rules.spec.version,
            options=self.terms.options,
            players=[member.name for member in seats],
            round=self.round,
            secret=self.secret,
            entropies=[member.entropy for member in seats],
        )
        self.seating.number_seats()
        levels = [member.level for member in seats]
        lineup = Lineup(setup, levels, [member.person_id for member in seats])
        self.table = table = Table(self.world, self, lineup, practice=self.terms.practice)
        self._changed()
        self._follow_up(table, table.deal(self._turn_seconds))

    def _changed(self, newcomer: Player | None = None) -> None:
        self.waits.update(self.seating, bool(self.running), self.terms.practice, self.world.clock())
        if self.waits.first < inf:
            self.world.alarms.set(self, self.waits.first)
        for listener in self._listeners:
            listener.changed(self)
        self._broadcast.room(partial(portraits.for_members, self), newcomer)
