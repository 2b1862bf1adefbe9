"""The lobby, with the scoreboard and the tournaments that listen to its rooms."""

from collections.abc import Callable
from functools import partial
from math import inf

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Announcement, MatchSummary, Message
from gamenight_protocol.wording import listed, sentences
from gamenight_server.core.club.history import History
from gamenight_server.core.evening import archive, rulings
from gamenight_server.core.evening.director import Director
from gamenight_server.core.evening.scoreboard import Scoreboard
from gamenight_server.core.evening.tournament import Tournament
from gamenight_server.core.evening.tournaments import Tournaments
from gamenight_server.core.evening.wording import victory
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room import arrivals
from gamenight_server.core.world.sessions import Player, Session
from gamenight_server.core.world.world import World


class Evening:
    """It starts as the journal left off."""

    def __init__(self, world: World) -> None:
        self.lobby = Lobby(world)
        self.scoreboard = Scoreboard(self.lobby)
        self.history = History(world.journal, self.scoreboard.books)
        self.tournaments = Tournaments(self.lobby, self.scoreboard)
        self.lobby.listing.tournaments = self.tournaments.summaries
        self.lobby.reopen(self.scoreboard, self.tournaments)
        self.podium_notice = 0
        """The number of the notice that told of the last evening's end."""
        self.ended_at = -inf
        self._world = world
        world.host_pause.listeners.append(self._follow_host_pause)

    def catch_up(self) -> None:
        """Call this before each flush."""
        self.tournaments.catch_up()
        self.scoreboard.catch_up()

    def restart_clocks(self) -> None:
        for director in self.tournaments.open.values():
            director.restart_clocks()

    def _follow_host_pause(self) -> None:
        for director in self.tournaments.open.values():
            director.follow_pause()

    def welcome_back(self, player: Player) -> None:
        for director in self.tournaments.of(player):
            director.audience.tell(player.program_session)
            director.follow_presence(player)

    def set_presence(
        self, session: Session, *, hidden: bool | None = None, silent: bool = False
    ) -> None:
        """A guest can be away while their connection lasts."""
        player = session.player
        was_present = player is not None and player.present
        session.hidden, session.silent = session.hidden if hidden is None else hidden, silent
        if player is None or player.present == was_present:
            return
        if room := self.lobby.room_of.get(player):
            arrivals.follow_presence(room, player)
        for director in self.tournaments.of(player):
            director.follow_presence(player)

    def forget(self, session: Session) -> None:
        self.scoreboard.audience.forget(session)
        for director in self.tournaments.open.values():
            director.audience.forget(session)
            director.due |= bool(session.player and session.player.id in director.players)

    def withdraw(self, player: Player) -> None:
        """From every tournament."""
        for director in self.tournaments.of(player):
            director.due = True
            entrant = director.tournament.entrant(player.id)
            if entrant and director.stored.phase != "finished":
                director.withdraw(entrant)

    def announce(self, text: str, for_programs: Message) -> None:
        self._world.notices.announce(self.lobby.roster, text)
        encoded = encode(for_programs)
        for player in self.lobby.roster:
            self._world.outbox.send(player.program_session, encoded)

    def end(self) -> str:
        """Show everyone the podium, begin the next evening, and say so."""
        self.scoreboard.check_the_time()
        podium = self.scoreboard.begin_evening()
        if not podium.rows:
            return "A new evening has begun. No match counted in the last one."
        winners = [row.name for row in podium.rows if row.place == 1]
        self.announce(victory(winners, "the evening"), podium)
        self.podium_notice, self.ended_at = self._world.notices.last_number, self._world.clock()
        places = (f"{row.place}. {row.name} ({row.points})" for row in podium.rows)
        return f"A new evening has begun. The last one's podium: {', '.join(places)}."

    def end_season(self) -> str:
        """End the evening too, since an evening belongs to one season."""
        stored = self._world.journal.evenings
        (season,) = self.history.seasons(limit=1)
        if not season.evenings:
            return f"Nothing has counted in season {season.season} yet, so it goes on."
        if stored.with_number(self.scoreboard.evening):
            self.end()
        stored.set_season(season.season + 1)
        done = f"Season {season.season + 1} has begun."
        if winners := [row.name for row in season.podium if row.place == 1]:
            done = sentences(victory(winners, f"season {season.season}"), done)
        self.announce(done, Announcement(done))
        return done

    def void(self, match: int) -> str:
        """Take a finished match out of all that it counted in, and say so. Its record stays."""
        results = self._world.journal.results
        if (summary := results.summary(match)) is None:
            problem = f"No finished match has the number {match}. See `gamenight admin matches`."
            raise Refused(ErrorCode.NO_SUCH_MATCH, problem)
        if summary.voided:
            raise Refused(ErrorCode.NOT_ALLOWED, f"Match {match} is void already.")
        if not results.can_void(match):
            problem = (
                f"Match {match} ended under an older gamenight, which kept too little to void it."
            )
            raise Refused(ErrorCode.NOT_ALLOWED, problem)
        undo_in_tournament = self._check_void(summary)
        results.void(summary, outcomes := self.scoreboard.void(match, summary.game))
        for player in filter(None, map(self.lobby.roster.recall, outcomes)):
            played = f"{self._world.title_of(summary.game)} between {listed(summary.players)}"
            self._world.notices.tell(player, f"The host has voided the match of {played}.")
        done = f"Match {match}, of {listed(summary.players)}, is void."
        return sentences(done, undo_in_tournament())

    def _check_void(self, summary: MatchSummary) -> Callable[[], str]:
        """Raises `Refused`, or returns the step that voids the match in its tournament, if any."""
        match = summary.match
        if director := self.tournaments.counting(match):
            rulings.check_void(director.tournament, director.tables.rooms, match)
            return partial(self._void_in, director, match)
        past = archive.counting(self._world, summary, self.scoreboard.evening)
        if past is None:
            return lambda: ""
        if self._world.journal.members.is_rewriting():  # it may be halfway through that tournament
            problem = "A member is being renamed, merged or forgotten. Try again in a moment."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)
        if not isinstance(past, Tournament):
            return partial(archive.annul, self._world.journal, past)
        rulings.check_void(past, {}, match)
        return lambda: self._void_in(self.tournaments.reopen(past), match)

    def _void_in(self, director: Director, match: int) -> str:
        """It is open again after this, so its podium has yet to be decided."""
        self.scoreboard.take_back_prizes(director.id)
        director.stored.ended_on = None
        return rulings.void(director, match)
