"""A least-squares slope whose rows come in groups that are not independent."""

import math
from dataclasses import dataclass

import numpy as np

from validity.stats.arrays import Codes, Floats, compact, ratio
from validity.stats.means import bell_mccaffrey_df


@dataclass(frozen=True)
class Slope:
    estimate: float  # NaN where x does not vary
    error: float  # NaN where it varies only thanks to one group
    df: float


def slope(x: Floats, y: Floats, groups: Codes) -> Slope:
    """The error is a jackknife over groups (CR3), which is HC3 where each has one row.

    Its df are Bell and McCaffrey's, on each group's share of the variation in x, so a slope that
    hangs on a few outlying groups gets a wide interval. statsmodels' `cluster-crv3` is the same
    error, but passes over all the rows for each group, which takes seconds at 10,000 groups.
    """
    # Slow to import.
    from statsmodels.regression.linear_model import OLS  # type: ignore[import-untyped]

    if not len(x) or np.ptp(x) == 0:
        return Slope(math.nan, math.nan, math.nan)
    groups, _ = compact(groups)
    x = x - x.mean()
    fit = OLS(y - y.mean(), x).fit()
    parts = None, x, fit.resid, x * x, x * fit.resid
    n, sx, se, sxx, sxe = (np.bincount(groups, part) for part in parts)
    rest = len(x) - n
    variation = sxx.sum() - sxx - ratio(sx * sx, rest)
    variation = np.where(variation > 1e-10 * sxx.sum(), variation, np.nan)
    change = (sxe + ratio(sx * se, rest)) / variation  # in the slope, on leaving each group out
    error = math.sqrt((change**2).sum())
    return Slope(float(fit.params[0]), error, float(bell_mccaffrey_df(sxx / sxx.sum())))
