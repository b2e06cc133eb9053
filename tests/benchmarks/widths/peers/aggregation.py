"""With two metrics and two contenders, the share of first places is a tail of a Beta law."""

import numpy as np
from scipy import special

from tests.benchmarks.accuracy.scenarios.aggregation import traded
from tests.benchmarks.widths import beside, bootstrap, matrix


def item_bootstrap(sample):
    leads = np.array([np.subtract(*matrix(sample, name)[:2]) for name in ("score", "safety")])

    def share(times):
        first, second = leads @ times.T
        below = special.betainc(12.5, 12.5, np.nan_to_num(second / (second - first)).clip(0, 1))
        return np.where(first > second, 1 - below, below)

    return bootstrap(share, leads.shape[1])[0]


NOTE = "a lead of 28 points against a shortfall of 20"
CASES = beside("item bootstrap", item_bootstrap, NOTE, traded(0.28, 0.2), ["small", "usual"])
