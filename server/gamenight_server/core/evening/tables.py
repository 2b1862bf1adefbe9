"""A round's tables: calling each pair to a room, seeing its matches through, and clearing it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import Result
from gamenight_protocol.wording import counted
from gamenight_server.core.evening.announcer import Announcer
from gamenight_server.core.evening.ranking import POINTS
from gamenight_server.core.evening.table_budget import TableBudget
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room import arrivals
from gamenight_server.core.room.opening import Opening, opening_of
from gamenight_server.core.room.room import ROOM_CLOSED, Room
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import StoredPairing
from gamenight_server.core.world.sessions import Player

_UNFINISHED = frozenset({"left", "removed", "closed"})
"""A match with such a withdrawal decides nothing. In some games whoever leaves could win it."""


class Call(NamedTuple):
    """A pairing that cannot sit down until somebody has finished another match."""

    busy: bool
    """Whether that is the player who is called."""
    rival: str
    seeds: tuple[int, ...]
    deadline: float


class Tables:
    """`tend` compares the rooms with the pairings, however they came to differ."""

    def __init__(
        self,
        lobby: Lobby,
        tournament: Tournament,
        players: Mapping[int | None, Player],
        budget: TableBudget,
        announcer: Announcer,
        on_change: Callable[[], None],
    ) -> None:
        self.rooms: dict[Room, StoredPairing] = {}
        self.calls: dict[Player, Call] = {}
        self.attended = True
        self._announcer = announcer
        self._lobby = lobby
        self._tournament = tournament
        self._players = players
        self._budget = budget
        self._on_change = on_change
        self._since: dict[tuple[int, ...], float] = {}
        """By a pair's seeds: when they were called, or when their latest match ended."""

    @cached_property
    def _opening(self) -> Opening:
        return opening_of(self._lobby.world, self._tournament.stored.settings)

    def adopt(self, room: Room) -> bool:
        """After a restart: whether the room is one of these."""
        for pairing in self._tournament.current:
            if pairing.seated and pairing.room == room.code:
                self.rooms[room] = pairing
        return room in self.rooms

    def restart_clocks(self) -> None:
        self._since.clear()

    def follow_attendance(self) -> None:
        """The clocks stand still while none of those who have more to play is there."""
        players = [self._players[each.player] for each in self._tournament.contenders()]
        # Programs count only where no person is left, since theirs may be the only link that works.
        awaited = [player for player in players if not player.bot] or players
        attended = not awaited or any(player.present for player in awaited)
        if attended != self.attended:
            self.attended = attended
            self.restart_clocks()
        for room in self.rooms:
            if room.time.tournament_attended != attended:
                room.time.tournament_attended = attended
                room.follow_clocks()

    def wait_longer(self, giver: Player, call: Call) -> None:
        self._since.pop(call.seeds, None)
        for player, other in self.calls.items():
            if other.seeds == call.seeds and other.busy:
                self._announcer.tell(player, f"{giver.name} gives you more time.")
        self._on_change()

    def match_ended(self, room: Room, turns: Turns, result: Result) -> None:
        pairing, entrants, match = self.rooms[room], self._tournament.entrants, turns.match
        seed_of = {entrants[seed].name: seed for seed in pairing.seeds}
        seeds = [seed_of[name] for name in match.setup.players]
        if not pairing.matches and self._opening.seat is not None:
            movers = (seeds[move.seat] for move in match.moves if move.is_action)
            pairing.began = next(movers, pairing.seeds[0])
        unfinished = any(each.reason in _UNFINISHED for each in match.withdrawn)
        if pairing.decided or unfinished or result.aborted == ROOM_CLOSED:
            return
        seat = _winning_seat(match.withdrawn, result)
        self._tournament.add_match(pairing, match.id, None if seat is None else seeds[seat])
        for seed in pairing.seeds:
            entrants[seed].missed = False
        self._on_change()

    def closed(self, room: Room) -> None:
        """If that was the host's doing, and the pairing is undecided, it gets another room."""
        pairing = self.rooms.pop(room)
        self._since.pop(pairing.seeds, None)
        pairing.seated = False
        if not pairing.decided:
            pairing.room = None
        self._on_change()

    def tend(self, now: float, *, seating: bool) -> float:
        """Do what is due, and return when more will be."""
        soonest = inf
        for room, pairing in list(self.rooms.items()):
            soonest = min(soonest, self._tend(room, pairing, now))
        seated = {pairing.seeds for pairing in self.rooms.values()}
        unseated = [each for each in self._tournament.current if each.seeds not in seated]
        waiting = [each for each in unseated if seating and not each.decided]
        self._stand_up([player for each in waiting for player in self._called(each).values()])
        earlier, self.calls = self.calls, {}
        soonest = min([soonest, *(self._call(pairing, now) for pairing in waiting)])
        self._announce_calls(earlier)
        return soonest

    def _announce_calls(self, earlier: dict[Player, Call]) -> None:
        for player in earlier | self.calls:
            call, before = self.calls.get(player), earlier.get(player)
            if call != before:
                self._lobby.world.notices.redraw(player.session)
            if call and call.busy and not (before and before.busy):
                time = counted(limits.BUSY_ENTRANT_SECONDS // 60, "minute")
                text = f"You are to play {call.rival}. Finish here within {time}, or you forfeit."
                self._announcer.tell(player, text, urgent=True)

    def _called(self, pairing: StoredPairing) -> dict[int, Player]:
        """By seed: those who are to come from somewhere, unlike house bots."""
        entrants = ((seed, self._tournament.entrants[seed]) for seed in pairing.seeds)
        return {s: self._players[e.player] for s, e in entrants if not (e.level or e.left)}

    def _stand_up(self, players: list[Player]) -> None:
        """While they wait for a rival they may watch, but not sit down to another match."""
        seats = [
            (room, member)
            for player in players
            if (room := self._lobby.room_of.get(player))
            and (member := room.seating.clients.get(player))
            and not self._is_busy(player)
        ]
        # Those who are ready go first, or the going of the others would start a match for them.
        for room, member in sorted(seats, key=lambda seat: not seat[1].ready):
            if member.player and self._lobby.room_of.get(member.player) is room:
                room.let_go(member.player)
                self._announcer.tell(member.player, "You give up your seat, to play your pairing.")

    def _tend(self, room: Room, pairing: StoredPairing, now: float) -> float:
        if not pairing.decided and len(room.seating.seats) < 2:
            here = {member.name for member in room.seating.seats}
            entrants = self._tournament.entrants
            pairing.walked_out = room.rounds.latest is not None
            self._forfeit(pairing, [s for s in pairing.seeds if entrants[s].name not in here])
        if room.rounds.running:
            return inf
        if pairing.decided or (pairing.matches and room.held and not room.seating.clients):
            until = self._since.setdefault(pairing.seeds, now) + _seconds_to_look(room)
            if until > now:
                return until
        if not pairing.decided:
            self._since.pop(pairing.seeds, None)
            room.proceed()
        elif self._budget.allowed:
            with self._budget.running_one():
                room.close()
        else:
            return now
        return inf

    def _call(self, pairing: StoredPairing, now: float) -> float:
        entrants = self._tournament.entrants
        if gone := [seed for seed in pairing.seeds if entrants[seed].left]:
            self._forfeit(pairing, gone)
            return now
        called = self._called(pairing)
        busy = [seed for seed, player in called.items() if self._is_busy(player)]
        if not busy:
            return self._seat(pairing, now) if self._budget.allowed else now
        until = self._since.setdefault(pairing.seeds, now) + limits.BUSY_ENTRANT_SECONDS
        if until > now:
            for seed, player in called.items():
                (rival,) = (entrants[each].name for each in pairing.seeds if each != seed)
                self.calls[player] = Call(seed in busy, rival, pairing.seeds, until)
            return min(until, now + limits.CALL_AGAIN_SECONDS)
        self._forfeit(pairing, busy)
        return now

    def _is_busy(self, player: Player) -> bool:
        room = self._lobby.room_of.get(player)
        if room is None or player not in room.seating.clients:
            return False
        return room.settings.tournament is not None or room.is_playing(player)

    def _seat(self, pairing: StoredPairing, now: float) -> float:
        try:
            room = self._lobby.new_room(self._opening.settings)
        except Refused:  # the server has all the rooms that it may
            return now + limits.CALL_AGAIN_SECONDS
        for player in self._called(pairing).values():
            if watched := self._lobby.room_of.get(player):
                watched.let_go(player)
        self._since.pop(pairing.seeds, None)
        self.rooms[room], room.time.tournament_attended = pairing, self.attended
        pairing.room, pairing.seated = room.code, True
        # Who begins alternates, also when a pairing goes on at another table.
        swapped = (len(pairing.matches) + (self._opening.seat or 0)) % 2
        for seed in reversed(pairing.seeds) if swapped else pairing.seeds:
            entrant = self._tournament.entrants[seed]
            if entrant.level:
                arrivals.seat_bot(room, entrant.name, entrant.level)
            else:
                arrivals.seat(room, self._players[entrant.player])
        self._announcer.seated(pairing)
        self._on_change()
        with self._budget.running_one():
            room.proceed()
        return inf

    def _forfeit(self, pairing: StoredPairing, seeds: list[int]) -> None:
        self._since.pop(pairing.seeds, None)
        self._tournament.forfeit(pairing, seeds)
        for entrant in (self._tournament.entrants[seed] for seed in seeds):
            entrant.missed = not self._was_only_late(self._players.get(entrant.player))
        self._on_change()

    def _was_only_late(self, player: Player | None) -> bool:
        """A person who is there, at this table or another, has not gone home."""
        if player is None or player.bot:
            return False
        return player.present and player in self._lobby.room_of


def _winning_seat(withdrawn: Sequence[Withdrawal], result: Result) -> int | None:
    """The first to resign loses, even if the game lets the rival go on to do as badly."""
    for each in withdrawn:
        if each.reason == "resigned":
            return 1 - each.seat
    worth = [POINTS[outcome] for outcome in result.outcomes]
    return worth.index(max(worth)) if len(set(worth)) > 1 else None


def _seconds_to_look(room: Room) -> float:
    """How long a result stays on the table. A player who gets ready has seen enough."""
    seating = room.seating
    looking = [player for player, member in seating.clients.items() if not member.ready]
    looking = [player for player in looking if player.session]
    if any(not player.bot for player in looking) or any(p.session for p in seating.spectators):
        return limits.RESULT_SECONDS
    return limits.PROGRAMS_RESULT_SECONDS if looking else 0
