"""How often a draw from one group beats a draw from another, with Newcombe's score interval."""

import math

import numpy as np
from scipy import special

from validity.stats.arrays import Floats
from validity.stats.effects import Interval, Z
from validity.stats.planning import POWER

_MOST_DRAWS = 10_000


def auroc(higher: Floats, lower: Floats, worth: tuple[float, float] = (1, 1)) -> Interval:
    """Ties count half. The interval keeps its width where the groups do not overlap at all.

    In each group, a draw counts for this `worth` of an independent one.
    """
    ordered = np.sort(lower)
    wins = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    m, n = len(higher), len(lower)
    estimate = float(wins.sum()) / (2 * m * n)
    low, high = (_limit(estimate, end, m * worth[0], n * worth[1]) for end in (0.0, 1.0))
    return Interval(estimate, low, high)


def draws_to_settle(truth: float, threshold: float) -> int | None:
    """The size of each group at which the interval clears the threshold with 80% power."""
    if not 0 < threshold < 1:
        return None
    sizes = np.arange(2.0, _MOST_DRAWS)
    needed = Z * _error(threshold, sizes, sizes)
    luck = special.ndtri(POWER) * _error(truth, sizes, sizes)
    enough = abs(truth - threshold) >= needed + luck
    return int(sizes[enough.argmax()]) if enough.any() else None


def _error(area: float, m: Floats | float, n: Floats | float) -> Floats:
    shape = (1 - area) / (2 - area) + area / (1 + area)
    return np.asarray(np.sqrt(area * (1 - area) / (m * n) * (1 + ((m + n) / 2 - 1) * shape)))


def _limit(estimate: float, end: float, m: float, n: float) -> float:
    """The value farthest towards `end` from which the estimate lies within 1.96 errors."""
    inside, outside = estimate, end
    while not math.isclose(inside, outside, abs_tol=1e-12, rel_tol=0):
        middle = (inside + outside) / 2
        if abs(estimate - middle) <= Z * _error(middle, m, n):
            inside = middle
        else:
            outside = middle
    return inside
