"""Running one tournament: who may do what, when a round begins, and telling those concerned."""

from collections.abc import Iterator, Sequence
from math import inf

from gamenight_protocol import messages
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.options import variant_of
from gamenight_protocol.terms import Level
from gamenight_server.core.evening.abridging import abridged
from gamenight_server.core.evening.audience import Audience
from gamenight_server.core.evening.errands import Errands
from gamenight_server.core.evening.scoreboard import Scoreboard
from gamenight_server.core.evening.tables import Tables
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.pause import HOST_HAS_PAUSED
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import StoredEntrant
from gamenight_server.core.world.sessions import Player, Session


class Director:
    def __init__(self, lobby: Lobby, tournament: Tournament, errands: Errands) -> None:
        self.tournament = tournament
        self.stored = stored = tournament.stored
        self.id = stored.id
        self.players: dict[int | None, Player] = {}
        """The organiser and the entrants, by id. The roster keeps them, and their names."""
        self.audience = Audience(lobby.world, lambda: abridged(self.describe()), self._sessions)
        self.tables = Tables(lobby, tournament, self.players, errands, self.changed)
        self.due = True
        """Whether `advance` may have something to do."""
        self.has_errands = False
        """Whether it had tables left to open or close, the last time that it advanced."""
        self._lobby = lobby
        self._world = world = lobby.world
        spec = world.games[stored.settings.game].rules.spec
        self._variant = variant_of(spec.info.options, stored.settings.options)
        self._unsaved_rounds: set[int] = set()
        self._abandoned_at = self._resumes_at = inf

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
        self.changed()

    def leave(self, player: Player) -> None:
        if (entrant := self.tournament.entrant(player.id)) is None:
            raise Refused(ErrorCode.NOT_ALLOWED, f"You have not entered tournament {self.id}.")
        if self.stored.phase == "entering":
            self.remove(entrant)
            return
        entrant.left = True
        if (room := self._lobby.room_of.get(player)) in self.tables.rooms:
            room.put_out(room.seating.member(player), "left")
        self.changed()

    def add_bot(self, level: Level) -> None:
        self.tournament.add_bot(level)
        self.changed()

    def remove(self, entrant: StoredEntrant) -> None:
        self.tournament.remove(entrant)
        self.changed()
        if entrant.player not in (None, self.stored.organiser):
            player = self.players.pop(entrant.player)
            self.audience.tell(player.session)
            self._lobby.roster.release(player)

    def start(self, scoreboard: Scoreboard) -> None:
        strengths = {id: scoreboard.points_of(player) for id, player in self.players.items()}
        self.tournament.start(lambda entrant: strengths.get(entrant.player, -1))
        self.changed()

    def cancel(self) -> None:
        self.stored.phase, self.stored.cancelled = "finished", True
        for room in list(self.tables.rooms):
            room.close()
        self.changed()

    def set_paused(self, paused: bool) -> None:
        """For the organiser. One who plays could stall, and so may pause only once a round."""
        stored, round = self.stored, len(self.tournament.rounds)
        if self._world.host_pause.active:
            raise Refused(ErrorCode.NOT_ALLOWED, HOST_HAS_PAUSED)
        if stored.phase != "playing":
            raise Refused(ErrorCode.NOT_ALLOWED, f"Tournament {self.id} has not started.")
        if paused and not stored.paused:
            if stored.last_paused_round == round and self.tournament.entrant(stored.organiser):
                problem = "An organiser who plays may pause once a round. Ask the host to."
                raise Refused(ErrorCode.NOT_ALLOWED, problem)
            stored.last_paused_round = round
        self._set_paused(paused)

    def _set_paused(self, paused: bool) -> None:
        if paused == self.stored.paused:
            return
        self.stored.paused, self._resumes_at = paused, inf
        for room in self.tables.rooms:
            if paused:
                room.pause_for(self.stored.organiser_name)
            else:
                room.resume()
        self.follow_pause()

    def void(self, match: int) -> str | None:
        """What that means here, in a sentence. None if the match was not played here."""
        tournament = self.tournament
        if (number := tournament.round_of(match)) is None:
            return None
        is_past = number < len(tournament.rounds) - 1
        if self.stored.phase == "finished" or (is_past and self.stored.format == "knockout"):
            return f"Tournament {self.id} has gone on from there, so its pairing stands."
        tournament.strike(number, match)
        for room, pairing in list(self.tables.rooms.items()):
            if not (pairing.decided or room.rounds.running) and len(room.seating.seats) < 2:
                room.close()  # or whoever went away, thinking it over, would forfeit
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

    def ring(self, now: float) -> None:
        self.due = True

    def restart_clocks(self) -> None:
        self.tables.restart_clocks()
        self._abandoned_at = self._resumes_at = inf
        self.due = True

    def advance(self) -> None:
        """One step, short enough to hold no table up."""
        now, self.due = self._world.clock(), False
        if self._resumes_at <= now:
            self._set_paused(False)
        if self.stored.paused:
            self._resumes_at = min(self._resumes_at, now + limits.PAUSE_SECONDS)
        if self.stored.phase == "entering":
            when = self._wait_for_the_organiser(now)
        else:
            self._end_round()
            seating = self.stored.phase == "playing" and not self.paused
            when = min(self.tables.tend(now, seating=seating), self._resumes_at)
        self.has_errands = when <= now
        if now < when < inf:
            self._world.alarms.set(self, when)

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
        self._world.alarms.cancel(self)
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
            self.stored.phase = "finished"
            self.changed()
        elif not (self.tables.rooms or self.paused):
            tournament.pair_next_round(absent)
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
        gone = {each.player for each in self.tournament.entrants if each.left}
        gone.discard(self.stored.organiser)
        return (player.session for id, player in self.players.items() if id not in gone)
