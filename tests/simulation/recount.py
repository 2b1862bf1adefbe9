"""The points and the ratings, worked out from the rule's words with none of the server's code."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from openskill.models import PlackettLuce


class Finish(NamedTuple):
    player: int
    rank: tuple
    """Less is better."""
    outcome: str | None
    team: int | None = None
    gave_up: bool = False


class Event(NamedTuple):
    """A match, or with no game a tournament, whose ranks are then its places."""

    evening: int
    game: str | None
    seconds: int
    finishes: list[Finish]

    def after(self, heirs):
        """As it counts once these players have been merged into others."""
        finishes = self.finishes
        for player, into in heirs.items():
            both = [each for each in finishes if each.player in (player, into)]
            best = sorted(both, key=lambda each: (each.rank, each.player != into))[:1]
            finishes = [each for each in finishes if each not in both]
            finishes += [each._replace(player=into) for each in best]
        return self._replace(finishes=finishes if len(finishes) > 1 else [])


def finishes_in(spec, result, people, moves):
    withdrawn = {move.seat for move in moves if move.withdrew}
    finishes = []
    for seat, player in people.items():
        outcome, score = result.outcomes[seat], result.scores[seat]
        if gave_up := seat in withdrawn and outcome == "loss":
            rank = (10**9,)
        elif result.places:
            rank = (result.places[seat],)
        else:
            by_score = spec.name == "2048" or (spec.name == "simple21" and score <= 21)
            rank = (["win", "draw", "loss"].index(outcome), -score if by_score else 1)
        team = result.teams[seat] if result.teams else None
        finishes.append(Finish(player, rank, outcome, team, gave_up))
    return finishes


def points(events):
    """By evening and player."""
    totals, easy, wins = Counter(), Counter(), defaultdict(list)

    def worth(stakes):
        best_first = sorted(stakes, reverse=True)[:25]
        return sum(stake * Fraction(2, 3) ** n for n, stake in enumerate(best_first))

    def beat(event, own, rival, stake):
        earlier = wins[event.evening, event.game is None, own.player, rival.player]
        earlier.append(ceil(stake))
        return (worth(earlier) - worth(earlier[:-1])) * stake / ceil(stake)

    def up_to_600(key, amount):
        easy[key] += (amount := min(amount, 600 - easy[key]))
        return amount

    def share(event, own):
        others = [each for each in event.finishes if each is not own]
        if event.game is None:
            prize = {1: 60, 2: 40, 3: 20}.get(own.rank[0], 0)
            behind = [each for each in others if prize and each.rank > own.rank]
            return int(min(10 * prize, sum(beat(event, own, each, prize) for each in behind)))
        rivals = [each for each in others if own.team is None or each.team != own.team]
        earned = 0
        for rival in () if own.gave_up else rivals:
            drew = rival.rank == own.rank and own.outcome != "loss"
            if drew or rival.rank > own.rank:
                gain = beat(event, own, rival, Fraction(event.seconds, len(rivals) * (1 + drew)))
                key = event.evening, own.player, rival.player
                earned += up_to_600(key, gain) if rival.gave_up else gain
        return int(earned + Fraction(1, 10**6))

    for event in events:
        shares = {own: share(event, own) for own in event.finishes}
        for own, earned in shares.items():
            if own.team is not None and not own.gave_up:
                team = [shares[e] for e in shares if (e.team, e.rank) == (own.team, own.rank)]
                earned = sum(team) // len(team)
            if event.game and event.seconds < 300:
                earned = up_to_600((event.evening, own.player, event.game), earned)
            totals[event.evening, own.player] += earned
    return totals


def ratings(events):
    """By game and player, for the games that have no teams."""
    model = PlackettLuce()
    rated = defaultdict(model.rating)
    in_teams = {event.game for event in events for each in event.finishes if each.team is not None}
    for event in events:
        if event.game and event.finishes and event.game not in in_teams:
            keys = [(event.game, each.player) for each in event.finishes]
            ranks = [sum(o.rank < each.rank for o in event.finishes) for each in event.finishes]
            after = model.rate([[rated[key]] for key in keys], ranks=ranks)
            rated.update({key: rating for key, (rating,) in zip(keys, after, strict=True)})
    return {key: 1500 + 40 * (rating.mu - 25) for key, rating in rated.items()}
