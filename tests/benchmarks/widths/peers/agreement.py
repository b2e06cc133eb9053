"""κ and α are both 1 − observed ÷ expected squared distance, which resamples as a few sums."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.agreement import PILOT, against_ratings, slips, two_graders
from tests.benchmarks.widths import beside, bootstrap, clusters, matrix


def item_bootstrap(sample):
    if sample.options.get("against"):
        a, b = matrix(sample), matrix(sample, "human")
    else:
        a, b = (matrix(sample, judge=judge) for judge in ("first", "second"))
    binary = "metrics" not in sample.data
    parts = [np.nansum(part, axis=0) for part in (~np.isnan(a), a, b, a**2 + b**2, (a - b) ** 2)]

    def coefficient(times):
        count, *sums = np.array(parts) @ times.T
        first, second, squares, observed = sums / count
        expected = squares - (2 * first * second if binary else (first + second) ** 2 / 2)
        return 1 - observed / expected

    return bootstrap(coefficient, a.shape[1], clusters(sample))[0]


def despite_slips(measured):
    return measured.also["slips"].statistic


BUNCHED = "α, two graders, marks bunched near the top"
PILOTS = {"pilot": PILOT, "large": PILOT.but(items=1000)}
CASES = [
    *beside("item bootstrap", item_bootstrap, "κ, the judge reverses 5% of results", slips(0.05)),
    *beside("item bootstrap", item_bootstrap, "α, ratings from 1 to 5", against_ratings),
    *beside("item bootstrap", item_bootstrap, BUNCHED, two_graders(), PILOTS),
    *beside(
        "item bootstrap",
        item_bootstrap,
        "the same, the limits that allow for gross slips",
        two_graders(),
        PILOTS,
        despite_slips,
    ),
]
