"""The intervals that a textbook or a harness would give."""

import numpy as np
import pandas as pd
from scipy import special

from validity.stats.effects import Effects

RESAMPLES = 1000


class Usual(Effects):
    """Limits as a method gives them, though they have no width."""

    approximate = False

    def __init__(self, estimate, method):
        self.estimate, self._method = np.atleast_1d(estimate), method

    def limits(self, alpha, growth=1.0):
        return tuple(np.atleast_1d(limit) for limit in self._method(alpha))


def matrix(sample, column="score", **where):
    """Systems × items, of the rows that have these values."""
    results = sample.data["results"]
    system, item = (results[key].astype("category").cat for key in ("system", "item"))
    shape, kept = (len(system.categories), len(item.categories)), results[column].notna()
    for key, value in where.items():
        kept &= results[key] == value
    cell = np.ravel_multi_index((system.codes[kept], item.codes[kept]), shape)
    sums, counts = (np.bincount(cell, w, np.prod(shape)) for w in (results[column][kept], None))
    return (sums / np.where(counts, counts, np.nan)).reshape(shape)


def clusters(sample):
    """A code for each item, or None."""
    column = sample.data.get("cluster")
    return pd.factorize(sample.data["items"][column])[0] if column else None


def normal(estimate, error, df=np.inf):
    def limits(alpha):
        reach = special.stdtrit(df, 1 - alpha / 2) * error
        return estimate - reach, estimate + reach

    return Usual(estimate, limits)


def mean_and_error(values, groups=None):
    """Of each row, and the df. With groups, the error is the usual clustered one (CR1)."""
    values = np.atleast_2d(values)
    seen, mean = ~np.isnan(values), np.nanmean(values, axis=1)
    sums, present = np.nan_to_num(values - mean[:, None]), seen
    if groups is not None:
        member = np.eye(groups.max() + 1)[groups]
        sums, present = sums @ member, seen @ member > 0
    count = present.sum(axis=1)
    return mean, np.sqrt((sums**2).sum(axis=1) * count / (count - 1)) / seen.sum(axis=1), count - 1


def t_interval(values, groups=None):
    return normal(*mean_and_error(values, groups))


def welch(first, second, groups=(None, None)):
    """The difference of the rows' means, over separate items."""
    (a, a_error, a_df), (b, b_error, b_df) = map(mean_and_error, (first, second), groups)
    error = np.hypot(a_error, b_error)
    df = error**4 / np.maximum(a_error**4 / a_df + b_error**4 / b_df, 1e-300)
    return normal(a - b, error, np.maximum(df, 1))


def bootstrap(statistic, items, groups=None):
    """Percentiles over resampled items, or groups of them.

    `statistic` turns the times that each item is drawn, resamples × items, into a value or a row of
    values for each resample.
    """
    groups = np.arange(items) if groups is None else groups
    count = groups.max() + 1
    drawn = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    cells = drawn + count * np.arange(RESAMPLES)[:, None]
    times = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)[:, groups]
    with np.errstate(invalid="ignore", divide="ignore"):
        estimate, values = statistic(np.ones((1, items)))[0], statistic(times.astype(float))
    return Usual(estimate, lambda alpha: np.nanquantile(values, [alpha / 2, 1 - alpha / 2], axis=0))
