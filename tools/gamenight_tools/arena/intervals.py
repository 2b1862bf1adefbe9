"""How far a score can be trusted.

Every pair plays the same deals, so one strategy's matches on one deal rise and fall together. The
independent samples are therefore the deals, not the matches.
"""

from collections.abc import Sequence
from math import fsum, sqrt
from statistics import NormalDist, fmean
from typing import Final

_Z: Final = NormalDist().inv_cdf(0.975)
MIN_SUM_OF_SQUARES: Final = 0.25
"""Deals that hardly differ prove little: the next might. So their spread is taken to be at least
what it would be had one of them come out half a point from the rest."""


def interval(shares: Sequence[float], score: float) -> tuple[float, float]:
    """Return a 95% interval for the true score, given the share of points won on each deal.

    It is Wilson's, which stays within 0 and 1, for the effective sample size: the number of
    coin tosses that would vary this much.
    """
    if len(shares) < 2:
        return 0.0, 1.0
    effective_size = max(len(shares), score * (1 - score) / _variance_of_mean(shares))
    weight = _t_critical(len(shares) - 1) ** 2 / effective_size
    middle = (score + weight / 2) / (1 + weight)
    margin = sqrt(weight * score * (1 - score) + weight**2 / 4) / (1 + weight)
    return max(0.0, min(score, middle - margin)), min(1.0, max(score, middle + margin))


def differ(leads: Sequence[float]) -> bool:
    """Run a paired t-test at 95% on one strategy's lead over another on each deal."""
    if len(leads) < 2:
        return False
    return abs(fmean(leads)) > _t_critical(len(leads) - 1) * sqrt(_variance_of_mean(leads))


def _variance_of_mean(samples: Sequence[float]) -> float:
    count, mean = len(samples), fmean(samples)
    squares = fsum((sample - mean) ** 2 for sample in samples)
    return max(squares, MIN_SUM_OF_SQUARES) / (count * (count - 1))


def _t_critical(freedom: int) -> float:
    """Return the 97.5th percentile of Student's t, by the Cornish-Fisher series.

    It is within 1% from two degrees of freedom up.
    """
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return fsum(term / freedom**power for power, term in enumerate(terms))
