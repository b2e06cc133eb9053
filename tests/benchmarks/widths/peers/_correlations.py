"""The usual intervals of a rank correlation over systems."""

import numpy as np
from scipy import special, stats

from tests.benchmarks.widths import bootstrap
from tests.benchmarks.widths.usual import Usual


def _columns(sample, columns):
    known = sample.data["systems"][columns].to_numpy().T
    return np.vstack([sample.data["results"]["score"], known])


def bonett_wright(column, *held):
    def method(sample):
        values = _columns(sample, [column, *held])
        inverse = np.linalg.pinv(np.corrcoef(stats.rankdata(values, axis=1)))
        r = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
        r = r if held else stats.spearmanr(*values).statistic
        error = np.sqrt((1 + r**2 / 2) / (values.shape[1] - 3 - len(held)))
        z = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))
        return Usual(r, lambda a: np.tanh(z + special.ndtri([a / 2, 1 - a / 2]) * error))[0]

    return method


def by_families(column):
    def method(sample):
        values = _columns(sample, [column])

        def correlation(times):
            first, second = (times @ np.sign(own - own[:, None]) for own in values)
            squares = (times * first**2).sum(axis=1) * (times * second**2).sum(axis=1)
            return (times * first * second).sum(axis=1) / np.sqrt(squares)

        families = sample.data["systems"]["family"].to_numpy()
        return bootstrap(correlation, len(families), families)[0]

    return method
