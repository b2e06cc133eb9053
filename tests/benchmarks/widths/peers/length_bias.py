"""The slope of judge minus people on length, times the span of the systems' mean lengths."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.length_bias import swayed
from tests.benchmarks.widths import beside, bootstrap, clusters, matrix


def item_bootstrap(sample):
    length, gap = matrix(sample, "length"), matrix(sample) - matrix(sample, "human")
    seen, x, y = ~np.isnan(gap), np.nan_to_num(length), np.nan_to_num(gap)
    parts = np.array([seen, x, y, x * x, x * y]).sum(axis=1)

    def gain(times):
        n, sx, sy, sxx, sxy = parts @ times.T
        span = np.ptp(x @ times.T / (seen @ times.T), axis=0)
        return (sxy - sx * sy / n) / (sxx - sx**2 / n) * span

    return bootstrap(gain, gap.shape[1], clusters(sample)).largest_absolute()


CASES = [
    *beside("item bootstrap", item_bootstrap, "30% of answers marked by length", swayed(0.3)),
    *beside("item bootstrap", item_bootstrap, "5% are, and no other slip", swayed(0.05, slips=0)),
]
