"""All the tournaments: creating, finding, listing and bringing them back."""

import logging

from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Format
from gamenight_protocol.wording import listed
from gamenight_server.core.evening.abridging import abridged, read_archive
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.scoreboard import Scoreboard
from gamenight_server.core.evening.table_budget import TableBudget
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world import limits
from gamenight_server.core.world.club_journal import Placing
from gamenight_server.core.world.journal import RoomSettings, StoredPairing, StoredTournament
from gamenight_server.core.world.sessions import Player, Session

log = logging.getLogger("gamenight")


class Tournaments(RoomListener):
    """It only takes note of what rooms report. It acts on them in `catch_up`, before each flush."""

    def __init__(self, lobby: Lobby, scoreboard: Scoreboard) -> None:
        self.open: dict[int | None, Director] = {}
        self._lobby = lobby
        self._world = lobby.world
        self._stored = lobby.world.journal.tournaments
        self._scoreboard = scoreboard
        self._budget = TableBudget(lobby.world.clock)
        self._strays: dict[Room, None] = {}
        """Tables that came back from the journal without their tournament."""
        self._restoring = True
        for id in self._stored.open_ids():
            try:
                self._restore(id)
            except (GamenightError, ValueError, TypeError) as fault:
                log.warning("Tournament %d is kept, but cannot be opened. %s", id, fault)

    def _restore(self, id: int) -> None:
        stored, rounds = self._stored.load(id)
        if stored.settings.game not in self._world.games:
            raise GamenightError(f"Its game, {stored.settings.game}, is not loaded.")
        self._open(Tournament(stored, rounds))

    def _open(self, tournament: Tournament) -> Director:
        stored = tournament.stored
        director = self.open[stored.id] = Director(self._lobby, tournament, self._budget)
        for each in [stored.organiser, *(entrant.player for entrant in stored.entrants)]:
            if each is not None and (player := self._lobby.roster.recall(each)):
                director.keep(player)
        for entrant in stored.entrants:  # a program is forgotten while its tournament is shelved
            entrant.left |= not entrant.level and entrant.player not in director.players
        return director

    def create(
        self,
        organiser: Player,
        settings: RoomSettings,
        format: Format,
        best_of: int,
        rounds: int | None,
    ) -> Director:
        id = self._stored.new_id()
        stored = StoredTournament(
            id=id,
            organiser=organiser.id,
            organiser_name=organiser.name,
            settings=replace(settings, tournament=id),
            format=format,
            best_of=best_of,
            rounds=rounds,
        )
        director = self.open[id] = Director(self._lobby, Tournament(stored, []), self._budget)
        director.keep(organiser)
        director.changed()
        self._lobby.report(f"{organiser.name} opens tournament {id}: {director.announcer.title}.")
        return director

    def check_space(self, organiser: Player) -> None:
        if len(self.open) >= (most := limits.MAX_TOURNAMENTS):
            problem = f"This server has reached its limit of {most} tournaments. Enter one of them."
            raise Refused(ErrorCode.SERVER_FULL, problem)
        unfinished = [each.stored for each in self.open.values() if each.stored.phase != "finished"]
        if (own := sum(s.organiser == organiser.id for s in unfinished)) >= limits.MAX_ORGANISED:
            problem = f"You are organising {own} tournaments already. Finish or cancel one first."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)

    def find(self, id: int) -> Director:
        """One that is not over."""
        director = self.open.get(id)
        if director and director.stored.phase != "finished":
            return director
        if director or self._stored.encoded_past(id):
            raise Refused(ErrorCode.NOT_ALLOWED, f"Tournament {id} is over.")
        problem = f"There is no tournament {id}. The lobby lists those that there are."
        raise Refused(ErrorCode.NO_SUCH_TOURNAMENT, problem)

    def organised_by(self, player: Player, id: int) -> Director:
        director = self.find(id)
        if director.stored.organiser != player.id:
            problem = f"Only the organiser, {director.stored.organiser_name}, can do that."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)
        return director

    def to_pause(self, player: Player, id: int | None) -> Director | None:
        """The tournament that the player means to pause or resume. None if they mean their room."""
        if room := self._lobby.room_of.get(player):
            id = room.settings.tournament if id is None else id
        elif id is None:
            playing = (each for each in self.of(player) if each.stored.phase == "playing")
            ids = (each.id for each in playing if each.stored.organiser == player.id)
            id = max(ids, default=None)
        return None if id is None else self.organised_by(player, id)

    def counting(self, match: int) -> Director | None:
        """The open tournament in which the match counts."""
        standing = (each for each in self.open.values() if not each.stored.cancelled)
        return next((each for each in standing if each.tournament.counts(match)), None)

    def reopen(self, tournament: Tournament) -> Director:
        self._stored.unarchive(tournament.stored.id)
        return self._open(tournament)

    def show(self, session: Session, id: int, *, follow: bool, round: int | None) -> None:
        if id not in self.open and (past := self._stored.encoded_past(id)):
            self._world.outbox.send(session, encode(abridged(read_archive(past), round)))
            return
        director = self.open.get(id) or self.find(id)
        with_round = None if round is None else abridged(director.describe(), round)
        director.audience.answer(session, follow=follow, instead=with_round)

    def summaries(self) -> list[messages.TournamentSummary]:
        """Those that are open, and then the last few of tonight's."""
        past = self._stored.summaries(self._scoreboard.evening, limits.MAX_PAST_LISTED)
        return [*(director.summary() for director in self.open.values()), *past]

    def of(self, player: Player) -> list[Director]:
        """Those that the player organises or has entered."""
        return [director for director in self.open.values() if player.id in director.players]

    def meant_by(self, player: Player, id: int | None) -> int:
        """The one that has this number, or else the one that most concerns the player."""
        if id is not None:
            return id if id in self.open or self._stored.encoded_past(id) else self.find(id).id
        room = self._lobby.room_of.get(player)
        if room and room.settings.tournament:
            return room.settings.tournament
        unfinished = [each for each in self.open.values() if each.stored.phase != "finished"]
        if own := [each.id for each in unfinished if player.id in each.players]:
            return max(own)
        if len(unfinished) > 1:
            numbers = listed((each.id for each in unfinished), "or")
            raise Refused(ErrorCode.NO_SUCH_TOURNAMENT, f"Which tournament? Say {numbers}.")
        if unfinished:
            return unfinished[0].id
        raise Refused(ErrorCode.NO_SUCH_TOURNAMENT, "No tournament is open.")

    def whole(self, id: int) -> messages.Tournament:
        """Open or past. Its rounds are still encoded."""
        past = None if id in self.open else self._stored.encoded_past(id)
        return read_archive(past) if past else (self.open.get(id) or self.find(id)).describe()

    def pairing_at(self, room: Room) -> StoredPairing | None:
        director = self.open.get(room.settings.tournament)
        return director.tables.rooms.get(room) if director else None

    def catch_up(self) -> None:
        self._restoring = False
        while self._strays:
            next(iter(self._strays)).close()
        for director in self._budget.share_out(list(self.open.values())) if self.open else ():
            if director.due or (director.has_work and self._budget.allowed):
                try:
                    director.advance()
                except Exception:  # it must not keep everybody else's moves from being sent
                    log.exception("Tournament %d failed.", director.id)
        for director in list(self.open.values()):
            if director.stored.phase == "finished" and director.stored.ended_on is None:
                self._award_prizes(director)
            director.save()
            director.audience.catch_up()
            if director.done:
                self._archive(director)

    def _award_prizes(self, director: Director) -> None:
        if not director.stored.cancelled:
            self._scoreboard.award_prizes(director.id, _placings_in(director))
        director.stored.ended_on = self._scoreboard.evening
        director.changed()

    def _archive(self, director: Director) -> None:
        stored = director.stored
        names = {stored.organiser: stored.organiser_name}
        names |= {each.player: each.name for each in stored.entrants if each.player}
        people = {player.id for player in director.players.values() if not player.bot}
        members = self._world.journal.members
        members.add_entrants(stored.id, {id: name for id, name in names.items() if id in people})
        evening = None if stored.cancelled else stored.ended_on
        self._stored.archive(evening, director.summary(), director.describe())
        self._stored.note_matches(stored.id, director.tournament.matches())
        director.dismiss()
        del self.open[director.id]

    def changed(self, room: Room) -> None:
        if room.settings.tournament is None:
            return
        if director := self.open.get(room.settings.tournament):
            director.due = True
        if self._restoring and not (director and director.tables.adopt(room)):
            self._strays[room] = None

    def match_ended(self, room: Room, turns: Turns, result: Result) -> None:
        for director in self.open.values():
            if room in director.tables.rooms:
                director.tables.match_ended(room, turns, result)
            elif any(player.id in director.players for player in room.seating.clients):
                director.due = True  # they may be wanted at a table

    def closed(self, room: Room) -> None:
        self._strays.pop(room, None)
        director = self.open.get(room.settings.tournament)
        if director and room in director.tables.rooms:
            director.tables.closed(room)


def _placings_in(director: Director) -> list[Placing]:
    """Of the people who have played in it, so that entering names that never come adds nothing."""
    tournament = director.tournament
    people = {id for id, player in director.players.items() if not player.bot}
    if not people:
        return []
    pairings = (each for round in tournament.rounds for each in round if each.played)
    played = {seed for each in pairings for seed in each.seeds}
    placed = ((each.seed - 1, each.place) for each in tournament.standings())
    return [
        Placing(id, place)
        for seed, place in placed
        if (id := tournament.entrants[seed].player) and id in people and seed in played
    ]
