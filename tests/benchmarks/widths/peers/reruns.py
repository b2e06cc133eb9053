"""The usual figure is the standard deviation of a few runs' totals."""

import numpy as np
from scipy import special

from tests.benchmarks.accuracy.scenarios.reruns import all_shocked, steady, totals
from tests.benchmarks.widths import beside
from tests.benchmarks.widths.usual import Usual
from validity.stats.effects import Z


def chi_square(sample):
    runs = sample.data["results"].groupby(["system", "run"], observed=True)["score"].mean()
    runs = runs.unstack().to_numpy()
    df, size = runs.shape[1] - 1, Z * runs.std(axis=1, ddof=1) / runs.shape[1] ** 0.5

    def limits(alpha):
        return [size * np.sqrt(df / special.chdtri(df, p)) for p in (alpha / 2, 1 - alpha / 2)]

    return Usual(size, limits).largest()


METHOD = "χ² on the runs' totals"
CASES = [
    *beside(METHOD, chi_square, "three runs, no shocks", steady, ["small", "usual"]),
    *beside(METHOD, chi_square, "three runs, shocked by 3 points", all_shocked(0.03), ["usual"]),
    *beside(METHOD, chi_square, "five totals alone", totals, ["usual"]),
]
