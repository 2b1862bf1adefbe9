"""Ratings over time. Points are in per cent of a chart's width and height, from its top left."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Final

from gamenight_protocol.wording import date_in_words
from gamenight_server.core.club.ratings import FIRST_RATING
from gamenight_tools.history.club import Evening, Rated
from gamenight_tools.reporting.pages import Axis

MOST_GAPS: Final = 5
_STEPS: Final = (25, 50, 100, 200, 500, 1000, 5000)


class Chart:
    """One game. Its evenings are evenly spaced, and a line begins one evening before its first."""

    def __init__(self, rated: Sequence[Rated], evenings: Sequence[Evening]) -> None:
        played = sorted({evening for each in rated for evening, _ in each.over_time})
        self._places = {evening: place for place, evening in enumerate(played, 1)}
        began = {each.about.evening: each.about.began_at for each in evenings}
        self.first_day, self.last_day = (date_in_words(began.get(played[n], 0)) for n in (0, -1))

    def axis(self, rated: Sequence[Rated]) -> Axis:
        ratings = [FIRST_RATING, *(rating for each in rated for _, rating in each.over_time)]
        low, high = min(ratings) - 1, max(ratings) + 1
        step = next((each for each in _STEPS if high - low <= each * MOST_GAPS), _STEPS[-1])
        return Axis(range(floor(low / step) * step, ceil(high / step) * step + 1, step))

    def line(self, rated: Rated, axis: Axis, most: int) -> str:
        """About so many points at most. It runs on level through the evenings that they missed."""
        points = [(self._places[evening], rating) for evening, rating in rated.over_time]
        points = points[::-1][:: ceil(len(points) / most)][::-1]
        start = (self._places[rated.over_time[0][0]] - 1, FIRST_RATING)
        evenings = len(self._places)
        return " ".join(
            f"{100 * place / evenings:.3g},{100 * (1 - axis.share(rating)):.3g}"
            for place, rating in dict([start, *points, (evenings, points[-1][1])]).items()
        )
