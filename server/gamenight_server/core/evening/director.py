"""Running one tournament: who may do what, when a round begins, and telling those concerned."""

from collections.abc import Iterator, Sequence
from math import inf

from gamenight_protocol import messages
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.options import variant_of
from gamenight_protocol.terms import Level
from gamenight_server.core.evening.abridging import abridged
from gamenight_server.core.evening.announcer import Announcer
from gamenight_server.core.evening.audience import Audience
from gamenight_server.core.evening.scoreboard import Scoreboard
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
        self._abandoned_at = inf
        self._resuming = Countdown()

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
        for room in list(self.tables.rooms):
            room.close()
        self._finish()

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

    def void(self, match: int) -> str | None:
        """What that means here, in a sentence. None if the match was not played here."""
        tournament = self.tournament
        if (found := tournament.pairing_with(match)) is None:
            return None
        number, voided = found
        is_past = number < len(tournament.rounds) - 1
        if self.stored.phase == "finished" or (is_past and self.stored.format == "knockout"):
            return f"Tournament {self.id} has gone on from there, so its pairing stands."
        tournament.strike(number, voided, match)
        self.announcer.reopened(voided)
        for room, pairing in list(self.tables.rooms.items()):
            if not (pairing.decided or room.rounds.running) and len(room.seating.seats) < 2:
                room.close()  # or whoever went away, thinking it over, would forfeit
            room.redraw()
        self._unsaved_rounds.add(number)
        self.changed()
        return f"In tournament {self.id} it {'no longer counts' if is_past else 'is played again'}."

    # What happens by itself

    def changed(self) -> None:
        self._unsaved_rounds.add(len(self.tournament.rounds) - 1)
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

    def on_timer(self, now: float) -> None:
        self.due = True

    def restart_clocks(self) -> None:
        self.tables.restart_clocks()
        self._abandoned_at = inf
        self._resuming.stop()
        self.due = True

    def advance(self) -> None:
        """One step, short enough to hold no table up."""
        now, self.due = self._world.clock(), False
        if self._resuming.deadline <= now:
            self.set_paused(False)
        if self.stored.paused:
            self._resuming.run(limits.PAUSE_SECONDS, now, held=self._world.host_pause.active)
        if self.stored.phase == "entering":
            when = self._wait_for_the_organiser(now)
        else:
            self.announcer.results()
            self._end_round()
            seating = self.stored.phase == "playing" and not self.paused
            when = min(self.tables.tend(now, seating=seating), self._resuming.deadline)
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
        organiser = self.players.get(self.stored.organiser)
        if self.paused or (organiser and organiser.session):
            self._abandoned_at = inf
        elif self._abandoned_at <= now:
            self.cancel()
        else:
            self._abandoned_at = min(self._abandoned_at, now + limits.ABANDONED_SECONDS)
        return self._abandoned_at

    def _end_round(self) -> None:
        """The next round is stored in one commit with all that led to it, so it is paired once."""
        tournament = self.tournament
        if self.stored.phase == "finished" or not all(each.decided for each in tournament.current):
            return
        absent = {seed for seed, each in enumerate(tournament.entrants) if self._is_absent(each)}
        if not tournament.has_another_round(absent):
            self._finish()
        elif not (self.tables.rooms or self.paused):
            tournament.pair_next_round(absent)
            self.announcer.new_round()
            self.changed()

    def _finish(self) -> None:
        self.stored.phase = "finished"
        self.announcer.ended(self.describe())
        for room in self.tables.rooms:
            room.redraw()
        self.changed()

    def _is_absent(self, entrant: StoredEntrant) -> bool:
        """Someone who has missed a pairing is not waited for again until they have connected."""
        return entrant.left or (entrant.missed and not self.players[entrant.player].session)

    # As others see it

    def describe(self) -> messages.Tournament:
        """The whole tournament, which may be too large to send until it is `abridged`."""
        stored, tournament = self.stored, self.tournament
        standings = tournament.standings()
        return messages.Tournament(
            tournament=self.id,
            game=stored.settings.game,
            format=stored.format,
            phase=stored.phase,
            standings=standings,
            rounds=tournament.encoded_rounds(),  # type: ignore[arg-type]
            organiser=stored.organiser_name,
            options=stored.settings.options,
            variant=self._variant,
            best_of=stored.best_of,
            planned_rounds=tournament.planned_rounds,
            turn_seconds=stored.settings.turn_seconds,
            winners=self._winners(standings),
            cancelled=stored.cancelled,
            paused=self.paused,
        )

    def summary(self) -> messages.TournamentSummary:
        stored, tournament = self.stored, self.tournament
        standings = tournament.standings() if stored.phase == "finished" else []
        return messages.TournamentSummary(
            tournament=self.id,
            game=stored.settings.game,
            format=stored.format,
            phase=stored.phase,
            organiser=stored.organiser_name,
            entrants=len(tournament.entrants),
            round=len(tournament.rounds),
            planned_rounds=tournament.planned_rounds,
            winners=self._winners(standings),
        )

    def _winners(self, standings: Sequence[messages.Entrant]) -> list[str]:
        if self.stored.phase != "finished" or self.stored.cancelled:
            return []
        if self.stored.format == "knockout":
            return [each.name for each in standings if not each.out]
        return [each.name for each in standings if each.place == 1 and each.points]

    def _sessions(self) -> Iterator[Session | None]:
        return (player.program_session for player in self.announcer.followers())
