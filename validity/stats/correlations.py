"""Spearman correlations over a few systems, and differences between them.

Bonett and Wright's interval holds where scores and outcomes are roughly normal. Where most systems
line up and a few do not, as when some game the benchmark, it is too narrow. So it is taken on t,
widened to the jackknife's where that is wider, and lowered to what Clopper and Pearson allow for
the share of unrelated systems that the sample may have missed.

With families, the jackknife leaves out one at a time, and it is families that may have been missed.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, compact, ratio
from validity.stats.effects import Effects, Limits
from validity.stats.families import (
    degrees_of_freedom,
    effective_count,
    family_sums,
    jackknife_variance,
    likeness,
)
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


def spearman(x: Floats, y: Floats, held: Sequence[Floats] = ()) -> float:
    """Over the systems that have all. NaN where either is constant, or is once `held` are fixed."""
    whole = having(x, y, *held)
    return float(_partial([_order(column[whole]).sum(axis=1) for column in (x, y, *held)]))


def having(*columns: Floats) -> Mask:
    """The systems that have a value in every column."""
    return np.asarray(~np.isnan(columns).any(axis=0))


def _partial(ranks: list[Floats]) -> Floats:
    """The correlation of the first two along the last axis, with the others regressed out."""
    while len(ranks) > 2:
        *ranks, fixed = ranks
        ranks = [_residual(own, fixed) for own in ranks]
    return _cosine(*ranks)


def _residual(values: Floats, fixed: Floats) -> Floats:
    slope = ratio((values * fixed).sum(axis=-1), (fixed**2).sum(axis=-1))
    left = values - np.nan_to_num(slope)[..., None] * fixed
    return np.where(np.abs(left) < 1e-9, 0, left)


def _ranks_without(values: Floats, families: Codes) -> Floats:
    """Families × systems: the centred ranks with that family left out, and zero for its members."""
    order = _order(values)
    without: Floats = order.sum(axis=1) + family_sums(order, families)
    without[families, np.arange(len(values))] = 0
    return without


def _effective_systems(x: Floats, y: Floats, families: Codes) -> float:
    """How many independent systems these stand for, going by how alike a family's members are."""
    alike = np.prod([likeness(_order(own).sum(axis=1), families) for own in (x, y)])
    usual_size = len(x) / effective_count(np.bincount(families))
    return float(len(x) / (1 + (usual_size - 1) * alike))


class Correlations(Effects):
    """One for each pair of columns, on the systems that have both and all that is `held` fixed."""

    approximate = False

    def __init__(
        self,
        pairs: Sequence[tuple[Floats, Floats]],
        families: Codes | None = None,
        held: Sequence[Floats] = (),
        *,
        may_be_gamed: bool = True,  # some systems, perhaps none of these, may be unrelated
    ) -> None:
        self._may_be_gamed = may_be_gamed
        families = np.arange(len(pairs[0][0])) if families is None else families
        self.estimate = np.array([spearman(x, y, held) for x, y in pairs])
        self.least = MIN_SYSTEMS + len(held)  # of families: with fewer, the limits are -1 and 1
        self.jackknife, self._held, sizes = [], len(held), []
        for x, y in pairs:
            whole = having(x, y, *held)
            own = compact(families[whole])[0]
            ranks = [_ranks_without(column[whole], own) for column in (x, y, *held)]
            self.jackknife.append(np.nan_to_num(_partial(ranks)))
            worth = _effective_systems(x[whole], y[whole], own)
            sizes.append((len(own), worth, degrees_of_freedom(own)))
        self.count, self._worth, self._df = map(np.array, zip(*sizes, strict=True))
        self.families = np.array(list(map(len, self.jackknife)))
        self._variance = np.array(list(map(jackknife_variance, self.jackknife)))

    def enough(self, growth: float = 1.0) -> Mask:
        return np.asarray((self.families * growth >= self.least) & ~np.isnan(self.estimate))

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        n = np.maximum(self.families * growth - self._held, MIN_SYSTEMS)
        worth = np.maximum(self._worth * growth - self._held, 4)
        # Half a swap of neighbours short of perfect, so that Fisher's z is finite.
        most, estimate = 1 - 6 / (n**3 - n), np.nan_to_num(self.estimate)
        r = np.clip(estimate, -most, most)
        normal = (1 + r**2 / 2) / (worth - 3)
        variance = np.maximum(normal, self._variance / growth / (1 - r**2) ** 2)
        df = np.minimum(n - 3, self._df * growth)
        reach = special.stdtrit(df, 1 - alpha / 2) * np.sqrt(variance)
        low, high = np.tanh(np.arctanh(r) - reach), np.tanh(np.arctanh(r) + reach)
        trials = _TELLING * np.minimum(n, worth)
        diluted, _ = clopper_pearson(trials * np.maximum(np.abs(estimate), 1e-3), trials, alpha)
        diluted = diluted if self._may_be_gamed else np.ones(len(self))
        low = np.where(r > 0, np.minimum(low, diluted), np.minimum(low, estimate))
        high = np.where(r < 0, np.maximum(high, -diluted), np.maximum(high, estimate))
        enough = self.enough(growth)
        return np.where(enough, low, -1.0), np.where(enough, high, 1.0)

    @property
    def standard_error(self) -> Floats:
        """Never below that of a correlation of 0.95: a few systems in order prove no more."""
        r = np.minimum(np.abs(self.estimate), 0.95)
        normal = (1 - r**2) ** 2 * (1 + r**2 / 2) / self._worth
        return np.asarray(np.sqrt(np.maximum(normal, self._variance)))


class Excesses(Effects):
    """How far x's correlation with y exceeds that with z, for each (x, y, z), by Zou's method."""

    approximate = False

    def __init__(
        self,
        triples: Sequence[tuple[Floats, Floats, Floats]],
        families: Codes | None = None,
        held: Sequence[Floats] = (),
    ) -> None:
        whole = [(np.where(np.isnan(y + z), np.nan, x), y, z) for x, y, z in triples]
        self._first = Correlations([(x, y) for x, y, _ in whole], families, held)
        self._second = Correlations([(x, z) for x, _, z in whole], families, held)
        self.estimate = self._first.estimate - self._second.estimate
        both = zip(self._first.jackknife, self._second.jackknife, strict=True)
        self._link = np.nan_to_num([_cosine(a - a.mean(), b - b.mean()) for a, b in both])

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        (below, above), (other_below, other_above) = (
            np.abs(np.array(part.limits(alpha, growth)) - part.estimate)
            for part in (self._first, self._second)
        )
        enough = self._first.enough(growth) & self._second.enough(growth)
        return (
            np.where(enough, self.estimate - self._joint(below, other_above), -2.0),
            np.where(enough, self.estimate + self._joint(above, other_below), 2.0),
        )

    @property
    def standard_error(self) -> Floats:
        return self._joint(self._first.standard_error, self._second.standard_error)

    def _joint(self, first: Floats, second: Floats) -> Floats:
        return np.sqrt(np.maximum(first**2 + second**2 - 2 * self._link * first * second, 0))
