"""Running scores in a game for a whole room, and showing them without listing everyone."""

from collections.abc import Collection, Sequence
from typing import Any, Final

from msgspec import Struct

from gamenight_protocol.scenes.scene import Answer, Answers
from gamenight_protocol.terms import Seat
from gamenight_protocol.wording import counted, listed
from gamenight_server.games.facts import Facts
from gamenight_server.games.verdict import Verdict

MOST_LEADERS: Final = 5


class Standing(Struct, frozen=True):
    seat: Seat
    place: int = 1
    score: int = 0
    gain: int = 0
    """The points that the latest scoring added."""
    climb: int = 0
    """The places that it rose by then. A fall is negative."""


class Leaderboard(Struct, frozen=True):
    """Keep it in the state. It is ranked when points are given, so that views cost little."""

    scores: tuple[int, ...]
    standings: tuple[Standing, ...]
    """By seat."""
    leaders: tuple[Standing, ...] = ()
    """The first few, best first."""

    @classmethod
    def of(cls, seats: int) -> "Leaderboard":
        return cls((0,) * seats, tuple(map(Standing, range(seats))))

    def after(self, gains: Sequence[int], without: Collection[Seat] = ()) -> "Leaderboard":
        """With these points added, by seat. The seats `without` come last."""
        scores = tuple(score + gain for score, gain in zip(self.scores, gains, strict=True))
        places, had_begun = Verdict.by_score(scores, without=without).places, any(self.scores)
        standings = tuple(
            Standing(was.seat, place, score, gain, was.place - place if had_begun else 0)
            for was, place, score, gain in zip(self.standings, places, scores, gains, strict=True)
        )
        playing = (each for each in standings if each.seat not in without)
        leaders = sorted(playing, key=lambda each: each.place)[:MOST_LEADERS]
        return Leaderboard(scores, standings, tuple(leaders))


def leaders_table(leaders: Sequence[Standing], facts: Facts[Any], caption: str) -> Answers:
    best = max((each.score for each in leaders), default=0)
    rows = [
        Answer(
            facts.names[each.seat],
            note=_change(each),
            figure=f"{each.score:,}",
            share=max(each.score, 0) / best if best > 0 else 0,
            chosen=each.seat == facts.seat,
            emphasis="win" if facts.outcomes and facts.outcomes[each.seat] == "win" else None,
        )
        for each in leaders
    ]
    return Answers(rows, "leaders", caption)


def standing_in_words(standing: Standing, facts: Facts[Any]) -> str:
    who = "You are" if standing.seat == facts.seat else f"{facts.names[standing.seat]} is"
    return f"{who} {_ordinal(standing.place)} with {counted(standing.score, 'point')}."


def winner_in_words(facts: Facts[Any], unit: str = "point") -> str:
    """A headline that stays short, however many have tied."""
    best = [seat for seat, outcome in enumerate(facts.outcomes) if outcome != "loss"]
    if not best:
        return "Nobody wins."
    points = counted(facts.scores[best[0]], unit)
    if len(best) == 1:
        return f"{facts.names[best[0]]} wins with {points}."
    few = len(best) <= MOST_LEADERS
    who = listed(facts.names[seat] for seat in best) if few else f"{len(best)} players"
    return f"{who} tie with {points}."


def _change(standing: Standing) -> str:
    gain = f"{standing.gain:+,}" if standing.gain else ""
    way = "up" if standing.climb > 0 else "down"
    climb = f"{way} {abs(standing.climb)}" if standing.climb else ""
    return ", ".join(filter(None, [gain, climb]))


def _ordinal(place: int) -> str:
    ending = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
