"""Tonight's scoreboard: one table across all games, and the evenings that it is kept by."""

from gamenight_protocol import messages
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Outcome
from gamenight_server.core.evening.audience import Audience
from gamenight_server.core.evening.ranking import POINTS, places
from gamenight_server.core.lobby.results import counted_outcomes
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world import limits
from gamenight_server.core.world.namesakes import distinct_names
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World

PODIUM_PLACES = 3


class Scoreboard(RoomListener):
    """It lives in the journal, in order, so its cost does not grow with the number of players."""

    def __init__(self, world: World) -> None:
        self.audience = Audience(world, self.describe)
        self._world = world
        self._stored = world.journal.evenings
        self.evening, self._last_played = self._stored.current()
        """Evenings are numbered. One in which nothing has been played was last played at 0."""

    def describe(self, page: int | None = None) -> messages.Scoreboard:
        stored, end = self._stored, limits.MAX_SCOREBOARD_ROWS * (page or 1)
        if stored.points_at(self.evening, 0) is not None:
            more = stored.points_at(self.evening, end) is not None
            return messages.Scoreboard(self._rows(self.evening, page), more=more)
        last = self._last_evening
        next_points = stored.points_at(last, end)
        more = next_points is not None and stored.count_above(last, next_points) < PODIUM_PLACES
        return messages.Scoreboard((), self._podium(last, page), more)

    def last_podium(self) -> list[messages.ScoreboardRow]:
        return self._podium(self._last_evening)

    @property
    def _last_evening(self) -> int:
        """Evenings in which nothing counted are passed over."""
        return self._stored.last_with_points(self.evening) or 0

    def points_of(self, player: Player) -> int:
        return self._stored.points(self.evening, player.id)

    def begin_evening(self) -> messages.Podium:
        """Returns the podium of the one that has ended."""
        self.evening, self._last_played = self.evening + 1, 0
        self._stored.set_current(self.evening, self._last_played)
        self.audience.changed()
        return messages.Podium(self._podium(self.evening - 1))

    def check_the_time(self) -> None:
        idle_seconds = self._world.calendar() - self._last_played
        if self._last_played and idle_seconds >= limits.EVENING_GAP_SECONDS:
            self.begin_evening()

    def void(self, match: int) -> dict[int, Outcome]:
        """Returns what it had counted as, by player."""
        self.audience.changed()
        return self._stored.take_back(match)

    def changed(self, room: Room) -> None:
        if room.rounds.running and not room.settings.practice:
            self._note_play()

    def match_ended(self, room: Room, turns: Turns, result: Result) -> None:
        if room.settings.practice:
            return
        self._note_play()
        for player, outcome in counted_outcomes(turns, result).items():
            self._stored.add(self.evening, turns.match.id, player, outcome, POINTS[outcome])
            self.audience.changed()

    def _note_play(self) -> None:
        if (now := int(self._world.calendar())) != self._last_played:
            self.check_the_time()
            self._last_played = now
            self._stored.set_current(self.evening, now)

    def _rows(self, evening: int, page: int | None) -> list[messages.ScoreboardRow]:
        offset = limits.MAX_SCOREBOARD_ROWS * ((page or 1) - 1)
        leaders = self._stored.leaders(evening, limits.MAX_SCOREBOARD_ROWS, offset)
        if not leaders:
            return []
        plain = {each.player: each.name for each in leaders}
        names = plain if page else distinct_names(plain.items())
        # The first rows may share their place with some on earlier pages.
        top = self._stored.count_above(evening, leaders[0].points) + 1
        placed = zip(leaders, places(each.points for each in leaders), strict=True)
        return [
            messages.ScoreboardRow(
                name=names[each.player],
                place=top if place == 1 else offset + place,
                points=each.points,
                wins=each.wins,
                draws=each.draws,
                losses=each.losses,
                player=each.player if page else None,
            )
            for each, place in placed
        ]

    def _podium(self, evening: int, page: int | None = None) -> list[messages.ScoreboardRow]:
        return [row for row in self._rows(evening, page) if row.place <= PODIUM_PLACES]
