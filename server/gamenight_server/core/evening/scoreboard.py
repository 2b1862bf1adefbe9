"""Tonight's scoreboard: one table across all games, and the evenings that it is kept by."""

from collections.abc import Mapping, Sequence

from gamenight_protocol import messages
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Outcome
from gamenight_server.core.club import wording
from gamenight_server.core.club.books import Books
from gamenight_server.core.club.contests import placings_in, usual_seconds
from gamenight_server.core.club.points import Award
from gamenight_server.core.club.tables import PODIUM_PLACES, rows_of, told_apart
from gamenight_server.core.evening.audience import Audience
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.lobby.results import counted_people, people_in
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world import limits
from gamenight_server.core.world.club_journal import TOURNAMENT, Contest, Placing
from gamenight_server.core.world.sessions import Player

COUNTING_SPELL_SECONDS = 0.002
MAX_STEPS_PER_SPELL = 200


class Scoreboard(RoomListener):
    """It lives in the journal, in order, so its cost does not grow with the number of players."""

    def __init__(self, lobby: Lobby) -> None:
        self._world = world = lobby.world
        self.audience = Audience(world, self.describe)
        self.books = Books(world.journal, self._tell_awards)
        self._roster = lobby.roster
        self._stored = world.journal.evenings
        self._totals = self._stored.totals["evening"]
        self._has_scored = False
        """Whether a contest has ended since the last flush."""
        self.evening, self._last_played = self._stored.current()
        """Evenings are numbered. One in which nothing has been played was last played at 0."""

    def describe(self, page: int | None = None) -> messages.Scoreboard:
        totals, end = self._totals, limits.MAX_SCOREBOARD_ROWS * (page or 1)
        if totals.points_at(self.evening, 0) is not None:
            more = totals.points_at(self.evening, end) is not None
            return messages.Scoreboard(self._rows(self.evening, page), more=more)
        last = self._last_evening
        next_points = totals.points_at(last, end)
        more = next_points is not None and totals.count_above(last, next_points) < PODIUM_PLACES
        return messages.Scoreboard((), self._podium(last, page), more)

    def last_podium(self) -> list[messages.ScoreboardRow]:
        return self._podium(self._last_evening)

    @property
    def _last_evening(self) -> int:
        """Evenings in which nothing counted are passed over."""
        return self._totals.last_with_points(self.evening) or 0

    def points_of(self, player: Player) -> int:
        return self._totals.points(self.evening, [player.id]).get(player.id, 0)

    def begin_evening(self) -> messages.Podium:
        """Returns the podium of the one that has ended."""
        self.evening, self._last_played = self.evening + 1, 0
        self._stored.set_current(self.evening, self._last_played)
        self.books.recount()
        self.audience.changed()
        return messages.Podium(self._podium(self.evening - 1))

    def check_the_time(self) -> None:
        idle_seconds = self._world.calendar() - self._last_played
        if self._last_played and idle_seconds >= limits.EVENING_GAP_SECONDS:
            self.begin_evening()

    def catch_up(self) -> None:
        """Call this before each flush. It spends a short spell on whatever is left to count."""
        self.check_the_time()
        books, has_scored, self._has_scored = self.books, self._has_scored, False
        # The end of a large match is work enough for one flush, and ratings can wait.
        if not (books.up_to_date or (has_scored and books.points_up_to_date)):
            was_recounting = not books.points_up_to_date
            until = self._world.clock() + COUNTING_SPELL_SECONDS
            for _ in range(MAX_STEPS_PER_SPELL):
                books.step()
                if books.up_to_date or self._world.clock() >= until:
                    break
            if was_recounting and books.points_up_to_date:
                self._show_recount()
        self.audience.catch_up()

    def _show_recount(self) -> None:
        self.audience.changed()
        for player in self._roster.people:
            self._world.notices.redraw(player.session, at_once=False)

    def void(self, match: int, game: str) -> dict[int, Outcome]:
        """Returns what it had counted as, by player."""
        if outcomes := self._stored.take_back(match):
            self.books.recount([game])
        return outcomes

    def award_prizes(self, tournament: int, placings: Sequence[Placing]) -> None:
        """The placings are those of its people. A tournament of programs leaves no trace."""
        if placings:
            self._note_play()
            self.books.open_evening(self._last_played)
        if len(placings) > 1:
            self._add(-tournament, TOURNAMENT, 0, placings)

    def take_back_prizes(self, tournament: int) -> None:
        self._stored.take_back(-tournament)
        self.books.recount()

    def changed(self, room: Room) -> None:
        if room.rounds.running and not room.settings.practice:
            self._note_play()

    def match_ended(self, room: Room, turns: Turns, result: Result) -> None:
        if not room.settings.practice:
            self._note_play()
        if not (people := people_in(turns)):
            return
        match = turns.match
        if not room.settings.practice and (counted := counted_people(turns, result)):
            withdrawn = [each.seat for each in match.withdrawn]
            placings = placings_in(match.spec, result, counted, withdrawn)
            seconds = usual_seconds(match.spec, match.setup.options)
            self._add(match.id, match.setup.game, seconds, placings)
        elif len(self._roster.people) > 1:  # alone on the server, nobody is playing for points
            for player in room.seating.clients:
                if player.id in people.values():
                    self._world.notices.tell(player, _why_uncounted(room, result, len(people)))

    def _add(self, id: int, game: str, seconds: int, placings: Sequence[Placing]) -> None:
        self.books.open_evening(self._last_played)
        self.books.add(Contest(id, self.evening, game, seconds, placings))
        self._has_scored = True
        self.audience.changed()

    def _tell_awards(self, contest: Contest, awards: Mapping[int, Award]) -> None:
        totals = self._totals.points(contest.evening, awards)
        for placing in contest.placings:
            award, total = awards[placing.player], totals.get(placing.player, 0)
            if contest.game != TOURNAMENT:
                text = wording.for_a_match(placing, award, total)
            elif award.points:
                text = wording.for_a_prize(award, total)
            else:
                continue
            if player := self._roster.recall(placing.player):
                self._world.notices.tell(player, text)

    def _note_play(self) -> None:
        if (now := int(self._world.calendar())) != self._last_played:
            self.check_the_time()
            self._last_played = now
            self._stored.set_current(self.evening, now)

    def _rows(self, evening: int, page: int | None) -> list[messages.ScoreboardRow]:
        most = limits.MAX_SCOREBOARD_ROWS
        rows = rows_of(self._totals, evening, most, most * ((page or 1) - 1))
        return rows if page else told_apart(rows, numbered=False)

    def _podium(self, evening: int, page: int | None = None) -> list[messages.ScoreboardRow]:
        return [row for row in self._rows(evening, page) if row.place <= PODIUM_PLACES]


def _why_uncounted(room: Room, result: Result, people: int) -> str:
    if room.settings.practice:
        return wording.PRACTICE
    if result.aborted:
        return wording.CALLED_OFF
    return wording.ONLY_BOTS if people < 2 else wording.PUT_OUT
