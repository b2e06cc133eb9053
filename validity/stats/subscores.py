"""Haberman's (2008) test of whether a part's score predicts its own true score better than the
total does. Each predictor's merit is its proportional reduction in mean squared error (PRMSE).

True covariances come from pairs of items in different clusters, whose errors are independent. With
no clusters and no missing results, a part's reliability is then Cronbach's alpha. Systems are the
sample, and the intervals are those of a jackknife that leaves out one family at a time.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse, special

from validity.stats.arrays import Codes, Floats, Mask, combine, per_group, ratio, row_means
from validity.stats.effects import Effects, Limits
from validity.stats.families import degrees_of_freedom, jackknife_variance, means_without

# With fewer of either, nothing is concluded.
FEWEST_SYSTEMS, FEWEST_FAMILIES = 30, 10


class Parcels:
    """The items of one facet in one cluster. Without clusters, each item is a parcel."""

    def __init__(self, facet: Codes, cluster: Codes) -> None:
        parcel, count = combine([facet, cluster])
        self.facet, self._cluster = (per_group(parcel, own, count) for own in (facet, cluster))
        self._of_items, self._in_facets = _members(parcel), _members(self.facet)

    def sums(self, values: Floats) -> Floats:
        """Rows × items → rows × parcels."""
        return np.asarray(values @ self._of_items)

    def by_facet(self, sums: Floats) -> Floats:
        return np.asarray(sums @ self._in_facets)

    def products_apart(self, sums: Floats) -> Floats:
        """Rows × facets × facets: the sum of products over pairs from different clusters."""
        totals = self.by_facet(sums)
        products = totals[:, :, None] * totals[:, None, :]
        for facet in range(totals.shape[1]):
            own = np.flatnonzero(self.facet == facet)
            partner = np.full(self._cluster.max() + 1, -1)
            partner[self._cluster[own]] = own
            near = np.flatnonzero(partner[self._cluster] >= 0)
            together = sums[:, near] * sums[:, partner[self._cluster[near]]]
            products[:, facet] -= together @ self._in_facets[near]
        return products

    def measured(self, matrix: Floats) -> Mask:
        """Systems × facets: whether there are results in two clusters, as reliability needs."""
        return self.by_facet((self.sums(1.0 - np.isnan(matrix)) > 0).astype(float)) > 1


def _members(groups: Codes) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups)))


def _moments(parcels: Parcels, values: Floats, seen: Floats) -> list[Floats]:
    """For each row of centred values, the products whose means are the covariances needed.

    They are the true scores' with each other and with the total, the parts' own, and the total's.
    """
    sums, counts = parcels.sums(values), parcels.sums(seen)
    true = np.nan_to_num(
        ratio(parcels.products_apart(sums), parcels.products_apart(counts).round(9))
    )
    sums, counts = parcels.by_facet(sums), parcels.by_facet(counts)
    parts, shares = np.nan_to_num(ratio(sums, counts)), counts / counts.sum(axis=1, keepdims=True)
    total = (parts * shares).sum(axis=1, keepdims=True)
    return [true, (true @ shares[:, :, None])[:, :, 0], parts**2, total**2]


class Subscores:
    """Of systems × items. Each facet must be `measured` for every system, or for none."""

    def __init__(self, matrix: Floats, parcels: Parcels, families: Codes) -> None:
        self.systems, self.families = len(matrix), int(families.max()) + 1
        seen = 1.0 - np.isnan(matrix)
        centred = np.nan_to_num(matrix - row_means(matrix.T))
        centred = (centred / (np.abs(centred).max() or 1)).round(12)
        # Row 0 is for all the systems, and each further row leaves out a family.
        centres = _all_then_without(centred, families)
        about_zero = _moments(parcels, centred, seen)
        shifts = _moments(parcels, centres, seen.mean(axis=0, keepdims=True))
        true, with_total, observed, total = (
            (_all_then_without(own, families) - shift).round(14)
            for own, shift in zip(about_zero, shifts, strict=True)
        )
        variance = np.maximum(np.diagonal(true, axis1=1, axis2=2), 0)
        self._own = np.nan_to_num(ratio(variance, observed)).clip(0, 1)
        self._total = np.nan_to_num(ratio(with_total**2, variance * total), nan=1).clip(0, 1)
        self.reliable: Mask = variance[0] > 0  # the systems truly differ on the facet
        self.correlations = ratio(true[0], np.sqrt(np.outer(variance[0], variance[0]))).clip(-1, 1)
        self._df = degrees_of_freedom(families)
        # A little above 1, which the total's PRMSE can reach by chance.
        self._top = 1 + 0.1 * (1 - self._own[0]) + 1e-9

    @property
    def shortfall(self) -> float:
        """The multiple of the systems from which something can be concluded."""
        return max(FEWEST_SYSTEMS / self.systems, FEWEST_FAMILIES / self.families)

    @property
    def own(self) -> Effects:
        """The PRMSE of each facet's own score, which is its reliability."""
        return _Growing(self._own[0], partial(self._limits, self._own))

    @property
    def from_total(self) -> Effects:
        estimate = np.where(self.reliable, self._total[0], np.nan)
        return _Growing(estimate, partial(self._limits, self._total))

    def gains(self, facets: Mask) -> Effects:
        """The first minus the second, for these facets."""
        estimate = np.where(self.reliable, self._own[0] - self._total[0], 0)
        return _Growing(estimate[facets], lambda *at: self._gain_limits(*at)[:, facets])

    def carried_by(self, facet: int) -> tuple[int, float] | None:
        """The family without which most of a facet's gain is gone, if any, and what is left."""
        whole, *without = (self._own - self._total)[:, facet].round(12)
        family = int(np.argmin(without))
        return (family, without[family]) if without[family] < whole / 2 and whole > 0 else None

    def _known(self, growth: float) -> Mask:
        return self.reliable & (growth >= self.shortfall)

    def _logs(self, prmse: Floats) -> Floats:
        """Of the share of error that is left, whose spread grows with its size."""
        return np.asarray(np.log(self._top - prmse))

    def _limits(self, prmse: Floats, alpha: float, growth: float) -> Floats:
        logs = self._logs(prmse)
        t = special.stdtrit(self._df * growth, 1 - alpha / 2)
        reach = np.minimum(t * np.sqrt(jackknife_variance(logs[1:]) / growth), 50)
        limits = (self._top - np.exp([logs[0] + reach, logs[0] - reach])).clip(0, 1)
        return np.where(self._known(growth), limits, [[0.0], [1.0]])

    def _gain_limits(self, alpha: float, growth: float) -> Floats:
        """Zou's limits for the difference of two correlated estimates."""
        both = self._own, self._total
        own, total = (np.abs(self._limits(each, alpha, growth) - each[0]) for each in both)
        first, second = (logs - logs.mean(axis=0) for logs in (self._logs(p[1:]) for p in both))
        sizes = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=0)
        link = np.nan_to_num(ratio((first * second).sum(axis=0), sizes))
        reach = np.sqrt(np.maximum(own**2 + total[::-1] ** 2 - 2 * link * own * total[::-1], 0))
        limits = self._own[0] - self._total[0] + reach * [[-1], [1]]
        return np.where(self._known(growth), limits.clip(-1, 1), [[-1.0], [1.0]])


class _Growing(Effects):
    approximate = False

    def __init__(self, estimate: Floats, method: Callable[[float, float], Floats]) -> None:
        self.estimate, self._method = estimate, method

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        low, high = self._method(alpha, growth)
        return low, high


def _all_then_without(values: Floats, families: Codes) -> Floats:
    without = np.nan_to_num(means_without(values, families))
    return np.concatenate([values.mean(axis=0, keepdims=True), without])
