"""Keeping the points and the ratings equal to a count of the contests, in short steps."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from gamenight_server.core.club.points import BY_LENGTH, Award, Scorer
from gamenight_server.core.club.ratings import Ratings
from gamenight_server.core.world.club_journal import Contest, StoredEvening
from gamenight_server.core.world.journal import Journal

OnAwards = Callable[[Contest, Mapping[int, Award]], None]


class Books:
    """All that is left to do is in the journal, so a restart goes on with it."""

    def __init__(self, journal: Journal, on_awards: OnAwards = lambda *_: None) -> None:
        """`on_awards` is called once for each contest that is added, when its points are known."""
        self.ratings: dict[str, Ratings] = {}
        """By game. While a game's are counted anew, these are the last that were whole."""
        self._stored, self._members = journal.evenings, journal.members
        self._on_awards = on_awards
        self._unawarded: set[int] = set()
        self._unrated: dict[str, Ratings] = {}
        """By game: the ratings that have contests yet to add."""
        self._scorer: Scorer | None = None
        """Tonight's, once it has seen all of tonight's contests."""
        self._steps: Iterator[None] | None = None
        self.recount(self._stored.games())

    @property
    def up_to_date(self) -> bool:
        return not (self._steps or self._unrated)

    @property
    def points_up_to_date(self) -> bool:
        return self._steps is None

    def open_evening(self, now: int) -> StoredEvening:
        """Tonight, which is recorded with its rule and its season when it first has a result."""
        number, _ = self._stored.current()
        if not (evening := self._stored.with_number(number)):
            self._stored.save(
                evening := StoredEvening(number, self._stored.season(), BY_LENGTH, now)
            )
        return evening

    def add(self, contest: Contest) -> None:
        """It belongs to the open evening."""
        if self._scorer:
            awards = self._scorer.award(contest)
            self._stored.add(contest, _points_in(awards))
            self._on_awards(contest, awards)
        else:
            self._stored.add(contest, {each.player: 0 for each in contest.placings})
            self._stored.set_stale(contest.evening, True)
            self._unawarded.add(contest.id)
        if contest.game and contest.game not in self._unrated:
            self._unrated[contest.game] = self.ratings.get(contest.game) or Ratings()

    def recount(self, games: Iterable[str] = ()) -> None:
        """The past has changed: go through the stale evenings, and rate these games anew."""
        self._scorer, self._steps = None, self._recount_points()
        self._unrated |= {game: Ratings() for game in games if game}

    def step(self) -> None:
        """It takes about as long as the end of one match."""
        if self._steps:
            try:
                next(self._steps)
            except StopIteration:
                self._steps = None
        elif self._unrated:
            game, ratings = next(iter(self._unrated.items()))
            if found := self._stored.next_of_game(game, ratings.position):
                ratings.add(*found)
            else:
                self.ratings[game] = self._unrated.pop(game)

    def finish(self) -> None:
        while not self.up_to_date:
            self.step()

    def _recount_points(self) -> Iterator[None]:
        yield from self._members.rewrite()
        number, _ = self._stored.current()
        tonight = self._stored.with_number(number)
        scorer = Scorer(tonight.rule if tonight else BY_LENGTH)
        yield from self._count(number, scorer)
        self._scorer = scorer
        for evening in self._stored.stale():
            yield from self._count(evening.number, Scorer(evening.rule))
            yield

    def _count(self, evening: int, scorer: Scorer) -> Iterator[None]:
        position = 0
        while found := self._stored.next_in_evening(evening, position):
            position, contest = found
            awards = scorer.award(contest)
            self._stored.correct(contest, _points_in(awards))
            if contest.id in self._unawarded:
                self._unawarded.remove(contest.id)
                self._on_awards(contest, awards)
            yield
        self._stored.set_stale(evening, False)


def _points_in(awards: Mapping[int, Award]) -> dict[int, int]:
    return {player: award.points for player, award in awards.items()}
