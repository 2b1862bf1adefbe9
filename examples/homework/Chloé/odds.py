"""The chance of winning, against a rival who is thought to stop at 15."""

from functools import cache
from statistics import fmean

CARDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]
RIVAL_STOPS_AT = 15


@cache
def chance_against(total, rival_total):
    if rival_total < RIVAL_STOPS_AT:
        return fmean(chance_against(total, rival_total + card) for card in CARDS)
    if total == rival_total:
        return 0.5
    return 1 if rival_total > 21 or total > rival_total else 0


@cache
def chance_by_passing(total, rival_shows, rival_passed):
    if total > 21:
        return 0
    totals = [rival_shows + hidden for hidden in CARDS]
    likely = [each for each in totals if each >= RIVAL_STOPS_AT or not rival_passed]
    return fmean(chance_against(total, each) for each in likely or totals)


@cache
def chance_by_taking(total, *rival):
    if total >= 21:
        return 0
    return fmean(
        max(chance_by_passing(total + card, *rival), chance_by_taking(total + card, *rival))
        for card in CARDS
    )
