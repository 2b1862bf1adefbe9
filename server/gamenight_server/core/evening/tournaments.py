"""All the tournaments: creating, finding, listing and bringing them back."""

import logging
from collections.abc import Sequence

from msgspec import Raw
from msgspec.structs import replace

from gamenight_protocol import messages
from gamenight_protocol.codec import encode
from gamenight_protocol.commands import CreateTournament, QuickMatch
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.limits import MAX_BEST_OF, MAX_SWISS_ROUNDS
from gamenight_protocol.records import Result
from gamenight_server.core.evening.abridging import abridged, read_archive
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.errands import Errands
from gamenight_server.core.evening.scoreboard import Scoreboard
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.room.settings import check_range, settings_from
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import StoredTournament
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
        self._errands = Errands(lobby.world.clock)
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
        director = self.open[id] = Director(self._lobby, Tournament(stored, rounds), self._errands)
        for each in [stored.organiser, *(entrant.player for entrant in stored.entrants)]:
            if each is not None and (player := self._lobby.roster.recall(each)):
                director.keep(player)
        for entrant in stored.entrants:  # a program is forgotten while its tournament is shelved
            entrant.left |= not entrant.level and entrant.player not in director.players

    def create(self, organiser: Player, command: CreateTournament) -> Director:
        request = QuickMatch(command.game, command.options, turn_seconds=command.turn_seconds)
        settings = settings_from(request, self._world)
        if not settings.min_seats <= 2 <= settings.max_seats:
            title = self._world.games[settings.game].rules.spec.title
            problem = f"A tournament needs a game that two can play, and {title} is not one."
            raise Refused(ErrorCode.BAD_OPTIONS, problem)
        best_of = 1 if command.best_of is None else command.best_of
        check_range("The number of matches in a pairing", best_of, 1, MAX_BEST_OF)
        if command.rounds is not None:
            if command.format != "swiss":
                problem = "Only a Swiss takes a number of rounds. The others have what they need."
                raise Refused(ErrorCode.BAD_OPTIONS, problem)
            check_range("The number of rounds", command.rounds, 1, MAX_SWISS_ROUNDS)
        self._check_space(organiser)
        id = self._stored.new_id()
        stored = StoredTournament(
            id=id,
            organiser=organiser.id,
            organiser_name=organiser.name,
            settings=replace(settings, min_seats=2, max_seats=2, tournament=id),
            format=command.format,
            best_of=best_of,
            rounds=command.rounds,
        )
        director = self.open[id] = Director(self._lobby, Tournament(stored, []), self._errands)
        director.keep(organiser)
        director.changed()
        return director

    def _check_space(self, organiser: Player) -> None:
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

    def show(self, session: Session, id: int, *, follow: bool, round: int | None) -> None:
        if id not in self.open and (past := self._stored.encoded_past(id)):
            self._world.outbox.send(session, encode(abridged(read_archive(past), round)))
            return
        director = self.open.get(id) or self.find(id)
        with_round = None if round is None else abridged(director.describe(), round)
        director.audience.answer(session, follow=follow, instead=with_round)

    def summaries(self) -> Sequence[messages.TournamentSummary | Raw]:
        """Those that are open, and then the last few of tonight's."""
        past = self._stored.encoded_summaries(self._scoreboard.evening, limits.MAX_PAST_LISTED)
        return [*(director.summary() for director in self.open.values()), *map(Raw, past)]

    def of(self, player: Player) -> list[Director]:
        """Those that the player organises or has entered."""
        return [director for director in self.open.values() if player.id in director.players]

    def is_idle_at(self, room: Room, player: Player) -> bool:
        """Whether the room is a table at which the player has nothing more to play."""
        director = self.open.get(room.settings.tournament)
        if director is None or (pairing := director.tables.rooms.get(room)) is None:
            return False
        return player not in room.seating.clients or (pairing.decided and not room.rounds.running)

    def catch_up(self) -> None:
        self._restoring = False
        while self._strays:
            next(iter(self._strays)).close()
        for director in self._errands.share_out(list(self.open.values())) if self.open else ():
            if director.due or (director.has_errands and self._errands.allowed):
                try:
                    director.advance()
                except Exception:  # it must not keep everybody else's moves from being sent
                    log.exception("Tournament %d failed.", director.id)
        for director in list(self.open.values()):
            director.save()
            director.audience.catch_up()
            if director.done:
                self._archive(director)

    def _archive(self, director: Director) -> None:
        evening = None if director.stored.cancelled else self._scoreboard.evening
        self._stored.archive(evening, director.summary(), director.describe())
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
