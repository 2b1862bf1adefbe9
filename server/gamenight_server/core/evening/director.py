"""Running one tournament: who may do what, when a round begins, and telling those concerned."""

from collections.abc import Iterator
from math import inf

from gamenight_protocol import messages
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.options import variant_of
from gamenight_protocol.terms import Level
from gamenight_server.core.evening.abridging import abridged
from gamenight_server.core.evening.announcer import Announcer
from gamenight_server.core.evening.audience import Audience
from gamenight_server.core.evening.descriptions import description_of, summary_of
from gamenight_server.core.evening.scoreboard import Scoreboard
from gamenight_server.core.evening.succession import Succession
from gamenight_server.core.evening.table_budget import TableBudget
from gamenight_server.core.evening.tables import Tables
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.pause import HOST_HAS_PAUSED
from gamenight_server.core.world import limits
from gamenight_server.core.world.countdown import Countdown
from gamenight_server.core.world.journal import StoredEntrant
from gamenight_server.core.world.sessions import Player, Session


class Director:
    def __init__(self, lobby: Lobby, tournament: Tournament, budget: TableBudget) -> None:
        self.tournament = tournament
        self.stored = stored = tournament.stored
        self.id = stored.id
        self.players: dict[int | None, Player] = {}
        """The organiser and the entrants, by id. The roster keeps them, and their names."""
        self.audience = Audience(lobby.world, lambda: abridged(self.describe()), self._sessions)
        self.announcer = Announcer(lobby.world, tournament, self.players)
        self.tables = Tables(lobby, tournament, self.players, budget, self.announcer, self.changed)
        self.due = True
        """Whether `advance` may have something to do."""
        self.has_work = False
        """Whether it had tables left to open or close, the last time that it advanced."""
        self._lobby = lobby
        self._world = world = lobby.world
        spec = world.games[stored.settings.game].rules.spec
        self._variant = variant_of(spec.info.options, stored.settings.options)
        self._unsaved_rounds: set[int] = set()
        self._budget = budget
        self._succession = Succession(tournament, self.players)
        self._resuming, self._deserted = Countdown(), Countdown()

    # What players and the host ask for

    def keep(self, player: Player) -> None:
        if player.id not in self.players:
            self.players[player.id] = player
            self._lobby.roster.keep(player)

    def enter(self, player: Player) -> None:
        """For the first time, or to return."""
        if entrant := self.tournament.entrant(player.id):
            entrant.left = False
        else:
            self.tournament.add_player(player.id, player.name)
            if self.stored.phase == "playing":
                self.announcer.tell(player, "You are in, from the next round.")
        self.keep(player)
        self.announcer.report(f"{player.name} enters.")
        self.changed()

    def withdraw(self, entrant: StoredEntrant) -> None:
        self.announcer.report(f"{entrant.name} withdraws.")
        if self.stored.phase == "entering":
            self._strike_off(entrant)
            return
        entrant.left = True
        player = self.players[entrant.player]
        if (room := self._lobby.room_of.get(player)) in self.tables.rooms:
            room.let_go(player)
        self.changed()

    def add_bot(self, level: Level) -> None:
        self.announcer.report(f"{self.tournament.add_bot(level).name}, a house bot, enters.")
        self.changed()

    def remove(self, entrant: StoredEntrant) -> None:
        if player := self.players.get(entrant.player):
            self.announcer.tell(player, "The organiser has taken you off the list.")
        self._strike_off(entrant)
        self.announcer.report(f"{entrant.name} is taken off the list.")

    def _strike_off(self, entrant: StoredEntrant) -> None:
        self.tournament.entrants.remove(entrant)
        self.changed()
        if entrant.player not in (None, self.stored.organiser):
            player = self.players.pop(entrant.player)
            self.audience.tell(player.program_session)
            self._lobby.roster.release(player)

    def start(self, scoreboard: Scoreboard) -> None:
        strengths = {id: scoreboard.points_of(player) for id, player in self.players.items()}
        self.tournament.start(lambda entrant: strengths.get(entrant.player, -1))
        self.changed()

    def cancel(self) -> None:
        self.stored.cancelled = True
        self._close_tables()
        self._finish()

    def _close_tables(self) -> None:
        for room in list(self.tables.rooms):
            room.close()

    def check_may_set_paused(self, paused: bool) -> None:
        """For the organiser. One who plays could stall, and so may pause only once a round."""
        stored = self.stored
        if self._world.host_pause.active:
            raise Refused(ErrorCode.NOT_ALLOWED, HOST_HAS_PAUSED)
        if stored.phase != "playing":
            raise Refused(ErrorCode.NOT_ALLOWED, f"Tournament {self.id} has not started.")
        again = stored.last_paused_round == len(self.tournament.rounds) and not stored.paused
        if paused and again and self.tournament.entrant(stored.organiser):
            problem = "An organiser who plays may pause once a round. Ask the host to."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)

    def set_paused(self, paused: bool) -> None:
        stored = self.stored
        if paused == stored.paused:
            return
        stored.paused = paused
        self._resuming.stop()
        if paused:
            stored.last_paused_round = len(self.tournament.rounds)
        news = f"{stored.organiser_name} has paused it." if paused else "It goes on."
        self.announcer.report(
            news, but=[p for room in self.tables.rooms for p in room.seating.everyone()]
        )
        for room in self.tables.rooms:
            if paused:
                room.pause_for(stored.organiser_name)
            else:
                room.resume()
        self.follow_pause()

    def set_held(self, held: bool) -> None:
        self.stored.held = held
        holding = f"The next round waits until {self.stored.organiser_name} says so."
        self.announcer.tell_all(holding if held else "The next round is no longer held.")
        self.changed()

    def take_back_round(self) -> None:
        self._close_tables()
        self.announcer.tell_all(f"{self.announcer.round_name} will be paired anew.")
        self.tournament.take_back_round()
        self.announcer.forget_untold()
        self._unsaved_rounds.discard(number := len(self.tournament.rounds))
        self._world.journal.tournaments.forget_round(self.id, number)
        self.changed()

    # What happens by itself

    def changed(self, round: int | None = None) -> None:
        """`round` is the index of the one to save, if that is not the current one."""
        self._unsaved_rounds.add(len(self.tournament.rounds) - 1 if round is None else round)
        self.audience.changed()
        self.due = True

    @property
    def paused(self) -> bool:
        return self.stored.phase != "finished" and (
            self.stored.paused or self._world.host_pause.active
        )

    def follow_pause(self) -> None:
        self.tables.restart_clocks()
        self.changed()

    def follow_presence(self, player: Player) -> None:
        """Someone who has missed a pairing and come back is waited for like anyone else."""
        self.due = True
        entrant = self.tournament.entrant(player.id)
        if entrant and entrant.missed and player.present:
            entrant.missed = False
            self.changed()

    def on_timer(self, now: float) -> None:
        self.due = True

    def restart_clocks(self) -> None:
        self.tables.restart_clocks()
        self._succession.restart_clock()
        self._resuming.stop()
        self._deserted.stop()
        self.due = True

    def advance(self) -> None:
        """One step, short enough to hold no table up."""
        now, self.due = self._world.clock(), False
        if self._resuming.deadline <= now:
            self.set_paused(False)
        if self.stored.paused:
            self._resuming.run(limits.PAUSE_SECONDS, now, held=self._world.host_pause.active)
        when = self._wait_for_the_organiser(now)
        if self.stored.phase != "entering":
            self.announcer.results()
            self.tables.follow_attendance()
            if self._end_round():
                when = now
            seating = self.stored.phase == "playing" and not self.paused and self.tables.attended
            when = min(when, self.tables.tend(now, seating=seating), self._resuming.deadline)
            when = min(when, self._wait_for_anyone(now))
            self.announcer.results()
        self.has_work = when <= now
        if now < when < inf:
            self._world.timers.set(self, when)

    def save(self) -> None:
        if self._unsaved_rounds:
            journal = self._world.journal.tournaments
            journal.save(self.stored)
            for number in self._unsaved_rounds - {-1}:
                journal.save_round(self.id, number, self.tournament.rounds[number])
            self._unsaved_rounds.clear()

    @property
    def done(self) -> bool:
        return (
            self.stored.phase == "finished" and not self.tables.rooms and self.audience.up_to_date
        )

    def dismiss(self) -> None:
        self._world.timers.cancel(self)
        for player in self.players.values():
            self._lobby.roster.release(player)

    def _wait_for_the_organiser(self, now: float) -> float:
        self._succession.update(now, paused=self.paused)
        if self._succession.deadline > now:
            return self._succession.deadline
        self._succession.restart_clock()
        if heir := self._succession.heir():
            self._pass_to(heir)
        else:
            self.cancel()
        return inf

    def _pass_to(self, heir: Player) -> None:
        stored, former = self.stored, self.stored.organiser
        stored.organiser, stored.organiser_name = heir.id, heir.name
        self.announcer.new_organiser(heir, self.players.get(former))
        for room in self.tables.rooms:  # Their screens say who may pause.
            room.broadcast.redraw()
        if former in self.players and not self.tournament.entrant(former):
            self._lobby.roster.release(self.players.pop(former))
        self.changed()

    def _wait_for_anyone(self, now: float) -> float:
        """A tournament that everyone has left is cancelled in the end, and so has no winner.

        A finished one keeps its result. It may still have a table, where somebody was playing on
        after their rival had left.
        """
        is_resting = self.paused or self._world.host_pause.active or self.tournament.is_on_hold
        is_finished = self.stored.phase == "finished"
        if self.tables.attended or is_resting or (is_finished and not self.tables.rooms):
            self._deserted.stop()
        elif self._deserted.deadline > now:
            self._deserted.run(limits.ABANDONED_TOURNAMENT_SECONDS, now, held=False)
        elif is_finished:
            self._close_tables()
        else:
            self.cancel()
        return self._deserted.deadline

    def _end_round(self) -> bool:
        """Returns whether the next round is still being paired. It is stored only once whole."""
        tournament = self.tournament
        if self.stored.phase == "finished" or not all(each.decided for each in tournament.current):
            return False
        if self.stored.held:
            return False
        absent = {seed for seed, each in enumerate(tournament.entrants) if self._is_absent(each)}
        if not tournament.has_another_round(absent):
            self._finish()
        elif self.tables.attended and not (self.tables.rooms or self.paused):
            if not self._pair(absent):
                return True
            self.announcer.new_round()
            self.changed()
        return False

    def _pair(self, absent: set[int]) -> bool:
        """Most rounds take one step. A large Swiss takes more, out of the tables' budget."""
        if not self.tournament.is_pairing:
            return self.tournament.pair_next_round(absent)
        if not self._budget.allowed:
            return False
        with self._budget.running_one():
            return self.tournament.pair_next_round(absent)

    def _finish(self) -> None:
        self.stored.phase, self.stored.held = "finished", False
        self.announcer.ended(self.describe())
        for room in self.tables.rooms:
            room.redraw()
        self.changed()

    def _is_absent(self, entrant: StoredEntrant) -> bool:
        """Someone who has missed a pairing is not waited for again until they have connected."""
        return entrant.left or (entrant.missed and not self.players[entrant.player].session)

    # As others see it

    def describe(self) -> messages.Tournament:
        return description_of(self.tournament, self._variant, paused=self.paused)

    def summary(self) -> messages.TournamentSummary:
        return summary_of(self.tournament)

    def _sessions(self) -> Iterator[Session | None]:
        return (player.program_session for player in self.announcer.followers())
