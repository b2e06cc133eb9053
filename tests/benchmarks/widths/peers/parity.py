"""The largest of the systems' gaps between two groups of items."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.parity import GROUPS, all_fall, first_falls
from tests.benchmarks.widths import beside, clusters, matrix
from tests.benchmarks.widths.usual import welch


def welch_t(sample):
    scores, facet = matrix(sample), sample.data["items"]["facet"].to_numpy()
    sides = (np.where(facet == group, scores, np.nan) for group in GROUPS)
    return welch(*sides, [clusters(sample)] * 2).largest_absolute()


CASES = [
    *beside("Welch's t", welch_t, "one system has a gap of 45 points", first_falls(0.45)),
    *beside("Welch's t", welch_t, "every system has a gap of 5", all_fall, ["small", "usual"]),
]
