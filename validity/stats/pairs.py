"""Paired differences for many pairs of rows, without forming them where that can be avoided."""

from dataclasses import replace

import numpy as np

from validity.stats.arrays import Codes, Floats, ratio
from validity.stats.means import Bounds, Means, Sampling, bell_mccaffrey_df, differences

# Differences are formed this many at a time: few enough to stay in the processor's cache.
_BLOCK = 60_000
# Below this many in all, forming them is quick anyway.
_FEW = 1_000_000


def paired(
    matrix: Floats, first: Codes, second: Codes, bounds: Bounds | None, sampling: Sampling
) -> Means:
    """Row `first` minus row `second`, for each pair, on the items that both have."""
    if sampling.strata is None and len(first) * matrix.shape[1] > _FEW:
        means = from_products(matrix, first, second, bounds)
        if sampling.clusters is None:
            return means
        error, df = cluster_errors(matrix, first, second, means, sampling.clusters)
        return replace(means, cluster_error=error, cluster_df=df)
    return from_differences(matrix, first, second, bounds, sampling)


def from_differences(
    matrix: Floats, first: Codes, second: Codes, bounds: Bounds | None, sampling: Sampling
) -> Means:
    step = max(_FEW // max(matrix.shape[1], 1), 1)
    blocks = [slice(start, start + step) for start in range(0, len(first), step)]
    span = differences(bounds)
    return Means.joined(
        [Means.of(matrix[first[b]] - matrix[second[b]], span, sampling) for b in blocks]
    )


def from_products(matrix: Floats, first: Codes, second: Codes, bounds: Bounds | None) -> Means:
    """The same for items that are taken as neither clustered nor weighted, by products."""
    seen = ~np.isnan(matrix)
    # Taking out what an item gives every row leaves the differences, and keeps the sums small.
    centred = matrix - np.nan_to_num(np.fmax.reduce(matrix, axis=0))
    if seen.all():
        count = np.full(len(first), float(matrix.shape[1]))
        sums, products = centred.sum(axis=1), centred @ centred.T
        total, scale = sums[first] - sums[second], products[first, first] + products[second, second]
    else:
        centred[~seen], has = 0, seen.astype(float)
        sums, squares, products = centred @ has.T, centred**2 @ has.T, centred @ centred.T
        count = (has @ has.T)[first, second]
        total = sums[first, second] - sums[second, first]
        scale = squares[first, second] + squares[second, first]
    mean, share = ratio(total, count), np.nan_to_num(ratio(np.ones(1), count))
    deviations = np.nan_to_num(scale - 2 * products[first, second] - total * mean)
    least, most = _extremes(matrix, first, second)
    spread = deviations * share**2
    # Where two rows all but match, that subtraction loses its digits.
    if len(close := np.flatnonzero(deviations < 1e-5 * scale)):
        exact = from_differences(matrix, first[close], second[close], bounds, Sampling())
        mean[close], spread[close] = exact.estimate, exact.spread
    return Means(
        estimate=mean,
        count=count,
        spread=spread,
        tilt=np.zeros(len(first)),
        concentration=share,
        heaviest=share,
        least=least,
        most=most,
        cluster_error=None,
        cluster_df=None,
        bounds=differences(bounds),
    )


def cluster_errors(
    matrix: Floats, first: Codes, second: Codes, means: Means, clusters: Codes
) -> tuple[Floats, Floats]:
    """Each pair's CR2 error and df. Two whole rows need only their sums over each cluster."""
    sizes, whole = np.bincount(clusters), np.asarray(~np.isnan(matrix).any(axis=1))
    shares = sizes / len(clusters)
    centred = np.where(whole[:, None], matrix - np.nan_to_num(np.fmax.reduce(matrix, axis=0)), 0)
    centred -= centred.mean(axis=1, keepdims=True)
    sums = np.array([np.bincount(clusters, row) for row in centred]) / len(clusters)
    sums /= np.sqrt(np.where(shares < 1 - 1e-9, 1 - shares, np.nan))
    products = sums @ sums.T
    scale = products[first, first] + products[second, second]
    squares = scale - 2 * products[first, second]
    error, df = np.sqrt(np.maximum(squares, 0)), np.full(len(first), bell_mccaffrey_df(shares))
    # Where the subtraction loses its digits, as where a row has a hole, the differences are formed.
    lost = squares <= 1e-5 * np.maximum(scale, means.spread)
    if len(rest := np.flatnonzero(lost | ~(whole[first] & whole[second]))):
        exact = from_differences(matrix, first[rest], second[rest], None, Sampling(clusters))
        error[rest], df[rest] = exact.cluster_error, exact.cluster_df
    return error, df


def _extremes(matrix: Floats, first: Codes, second: Codes) -> tuple[Floats, Floats]:
    """Each pair's smallest and largest difference."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    wanted = np.zeros((len(matrix), len(matrix)), dtype=bool)
    wanted[low, high] = True
    least, most = np.full(wanted.shape, np.inf), np.full(wanted.shape, -np.inf)
    width = min(matrix.shape[1], _BLOCK)
    step = _BLOCK // width
    room = np.empty((step, width))
    for top in range(0, len(matrix), step):
        rows = slice(top, top + step)
        for row in np.flatnonzero(wanted[:, rows].any(axis=1)):
            for start in range(0, matrix.shape[1], width):
                others = matrix[rows, start : start + width]
                gaps = room[: others.shape[0], : others.shape[1]]
                np.subtract(matrix[row, start : start + width], others, out=gaps)
                np.fmin(least[row, rows], np.fmin.reduce(gaps, axis=1), out=least[row, rows])
                np.fmax(most[row, rows], np.fmax.reduce(gaps, axis=1), out=most[row, rows])
    smallest, largest, as_given = least[low, high], most[low, high], first == low
    return np.where(as_given, smallest, -largest), np.where(as_given, largest, -smallest)
