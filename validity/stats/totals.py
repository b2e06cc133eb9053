"""Intervals for totals whose items are not given, and for their mean over benchmarks."""

from functools import cache

import numpy as np
from scipy import special

from validity.stats.arrays import Floats, Mask
from validity.stats.effects import Effects, Estimates, Limits
from validity.stats.means import Bounds, Means

# The usual least number of successes, and of failures, for a normal approximation.
_FEW_EVENTS = 10


def implied_count(totals: Floats, errors: Floats, bounds: Bounds) -> Floats:
    """The items on which a pass rate would have this standard error. NaN for an error of zero."""
    variance = np.where(errors > 0, errors, np.nan) ** 2
    counts: Floats = np.maximum((totals - bounds[0]) * (bounds[1] - totals) / variance, 1)
    return counts


def near_an_end(totals: Floats, errors: Floats, bounds: Bounds) -> Mask:
    """A few items make up the distance to the end of the scale, and its error says little.

    Taken on trust, such an error gave false support in a third of samples of ten skewed grades.
    """
    return np.asarray(
        np.minimum(totals - bounds[0], bounds[1] - totals) ** 2 < _FEW_EVENTS * errors**2
    )


def reported(
    totals: Floats, counts: Floats, errors: Floats, bounds: Bounds | None, *, approximate: bool
) -> Effects:
    """Clopper-Pearson's limits, from the count or the standard error, whichever gives the wider.

    A stated error may be that of reruns alone, so it never narrows what the count gives. Without
    bounds, only the error serves. A total with neither has infinite limits.
    """
    if bounds is None:

        def normal(alpha: float) -> Limits:
            reach = special.ndtri(1 - alpha / 2) * errors
            return totals - reach, totals + reach

        return Estimates(totals, normal, approximate=True)
    counts = np.fmin(counts, implied_count(totals, errors, bounds))
    rates, unknown = Means.of_rates(totals, counts, bounds), np.isnan(counts + totals)
    if not (approximate or unknown.any()):
        return rates

    def exact(alpha: float) -> Limits:
        low, high = np.where(unknown, np.nan, rates.limits(alpha))
        return low, high

    return Estimates(totals, exact, approximate=approximate)


def averaged(cells: Effects, shares: Floats) -> Estimates:
    """Each system's weighted mean of independent totals (Zou and Donner's MOVER).

    `cells` run through the benchmarks of one system, and then those of the next.
    """
    grid = cells.estimate.reshape(-1, len(shares))
    mean = grid @ shares

    @cache
    def method(alpha: float) -> Limits:
        reaches = (np.reshape(cells.limits(alpha), (2, *grid.shape)) - grid) * shares
        below, above = np.sqrt((reaches**2).sum(axis=-1))
        return mean - below, mean + above

    return Estimates(mean, method, approximate=cells.approximate)
