"""Spearman correlations over a few systems, and differences between them.

Bonett and Wright's interval holds where scores and outcomes are roughly normal. Where most systems
line up and a few do not, as when some game the benchmark, it is too narrow. So it is taken on t,
widened to the jackknife's where that is wider, and lowered to what Clopper and Pearson allow for
the share of unrelated systems that the sample may have missed.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from validity.stats.arrays import Floats, ratio
from validity.stats.effects import Effects, Limits
from validity.stats.proportions import clopper_pearson

# With fewer, the limits are -1 and 1.
MIN_SYSTEMS = 8
# An unrelated system can land near its place by luck, so each counts as less than one trial.
_TELLING = 0.8


def _order(values: Floats) -> Floats:
    """The sign of each difference. A row's sum is twice that value's rank, centred."""
    largest = np.abs(values).max(initial=0) or 1
    rounded = (values / largest).round(12)
    return np.asarray(np.sign(rounded[:, None] - rounded))


def _cosine(first: Floats, second: Floats) -> Floats:
    sizes = np.sqrt((first**2).sum(axis=-1) * (second**2).sum(axis=-1))
    return np.clip(ratio((first * second).sum(axis=-1), sizes), -1, 1)


def spearman(x: Floats, y: Floats) -> float:
    """Over the systems that have both. NaN where either is constant."""
    both = ~np.isnan(x + y)
    return float(_cosine(_order(x[both]).sum(axis=1), _order(y[both]).sum(axis=1)))


def _leave_one_out(x: Floats, y: Floats) -> Floats:
    ranks = []
    for order in (_order(x), _order(y)):
        without = order.sum(axis=1) - order.T
        np.fill_diagonal(without, 0)
        ranks.append(without)
    return np.nan_to_num(_cosine(*ranks))


class Correlations(Effects):
    """One for each pair of columns. Neither may be constant on the systems that have both."""

    approximate = False

    def __init__(self, pairs: Sequence[tuple[Floats, Floats]]) -> None:
        whole = [(x[~np.isnan(x + y)], y[~np.isnan(x + y)]) for x, y in pairs]
        self.estimate = np.array([spearman(x, y) for x, y in whole])
        self.count = np.array([len(x) for x, _ in whole])
        self.jackknife = [_leave_one_out(x, y) for x, y in whole]
        self._variance = (self.count - 1) * np.array([each.var() for each in self.jackknife])

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        n = np.maximum(self.count * growth, MIN_SYSTEMS)
        # Half a swap of neighbours short of perfect, so that Fisher's z is finite.
        most = 1 - 6 / (n**3 - n)
        r = np.clip(self.estimate, -most, most)
        variance = np.maximum((1 + r**2 / 2) / (n - 3), self._variance / growth / (1 - r**2) ** 2)
        reach = special.stdtrit(n - 3, 1 - alpha / 2) * np.sqrt(variance)
        low, high = np.tanh(np.arctanh(r) - reach), np.tanh(np.arctanh(r) + reach)
        related = _TELLING * n * np.maximum(np.abs(self.estimate), 1e-3)
        diluted, _ = clopper_pearson(related, _TELLING * n, alpha)
        low = np.where(r > 0, np.minimum(low, diluted), np.minimum(low, self.estimate))
        high = np.where(r < 0, np.maximum(high, -diluted), np.maximum(high, self.estimate))
        enough = self.count * growth >= MIN_SYSTEMS
        return np.where(enough, low, -1.0), np.where(enough, high, 1.0)

    @property
    def standard_error(self) -> Floats:
        """Never below that of a correlation of 0.95: a few systems in order prove no more."""
        r = np.minimum(np.abs(self.estimate), 0.95)
        normal = (1 - r**2) ** 2 * (1 + r**2 / 2) / self.count
        return np.asarray(np.sqrt(np.maximum(normal, self._variance)))


class Excesses(Effects):
    """How far x's correlation with y exceeds that with z, for each (x, y, z), by Zou's method."""

    approximate = False

    def __init__(self, triples: Sequence[tuple[Floats, Floats, Floats]]) -> None:
        whole = [(np.where(np.isnan(y + z), np.nan, x), y, z) for x, y, z in triples]
        self._first = Correlations([(x, y) for x, y, _ in whole])
        self._second = Correlations([(x, z) for x, _, z in whole])
        self.estimate = self._first.estimate - self._second.estimate
        both = zip(self._first.jackknife, self._second.jackknife, strict=True)
        self._link = np.nan_to_num([_cosine(a - a.mean(), b - b.mean()) for a, b in both])

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        (below, above), (other_below, other_above) = (
            np.abs(np.array(part.limits(alpha, growth)) - part.estimate)
            for part in (self._first, self._second)
        )
        enough = self._first.count * growth >= MIN_SYSTEMS
        return (
            np.where(enough, self.estimate - self._joint(below, other_above), -2.0),
            np.where(enough, self.estimate + self._joint(above, other_below), 2.0),
        )

    @property
    def standard_error(self) -> Floats:
        return self._joint(self._first.standard_error, self._second.standard_error)

    def _joint(self, first: Floats, second: Floats) -> Floats:
        return np.sqrt(np.maximum(first**2 + second**2 - 2 * self._link * first * second, 0))
