"""Which pairs of systems can be told apart, and the ranks that each could hold."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask
from validity.stats.effects import ALPHA, Effects
from validity.stats.means import Bounds, Sampling
from validity.stats.pairs import paired


def mcnemar(first_only: Floats, second_only: Floats) -> Floats:
    """Exact two-sided p-values from the counts of items that only one of a pair passed."""
    fewer, more = np.minimum(first_only, second_only), np.maximum(first_only, second_only)
    tail = special.betainc(np.maximum(more, 1), fewer + 1, 0.5)
    return np.where(more > 0, np.minimum(2 * tail, 1.0), 1.0)


# statsmodels has both corrections, but nearly every audit needs them, and its `multitest` imports
# `scipy.stats`, which would add half a second to each.
def holm(p_values: Floats) -> Floats:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def benjamini_hochberg(p_values: Floats) -> Floats:
    order, adjusted = np.argsort(-p_values), np.empty(len(p_values))
    shares = np.arange(len(order), 0, -1) / len(order)
    adjusted[order] = np.minimum.accumulate(p_values[order] / shares)
    return adjusted


@dataclass(frozen=True)
class Ranking:
    """Every pair of systems, tested together with Holm's correction."""

    systems: int
    first: Codes
    second: Codes
    leads: Effects  # of `first` over `second`
    p_values: Floats  # adjusted
    exact: bool = False  # McNemar's test applied

    @property
    def apart(self) -> Mask:
        return self.p_values < ALPHA

    def ranges(self) -> tuple[Codes, Codes]:
        """The best and worst rank of each system, which hold for all systems at once."""
        ahead = self.leads.estimate > 0
        winners = np.where(ahead, self.first, self.second)[self.apart]
        losers = np.where(ahead, self.second, self.first)[self.apart]
        return (
            1 + np.bincount(losers, minlength=self.systems),
            self.systems - np.bincount(winners, minlength=self.systems),
        )


def rank(
    matrix: Floats,
    bounds: Bounds | None,
    sampling: Sampling,
    pairs: tuple[Codes, Codes] | None = None,
) -> Ranking:
    """`matrix` is systems × items, with higher better. By default every pair is tested."""
    first, second = pairs or np.triu_indices(len(matrix), k=1)
    leads = paired(matrix, first, second, bounds, sampling)
    if bounds is not None and sampling.clusters is None and sampling.strata is None:
        failed, passed = matrix == bounds[0], matrix == bounds[1]
        if (failed | passed | np.isnan(matrix)).all():
            only = passed.astype(float) @ failed.T.astype(float)
            exact = mcnemar(only[first, second], only[second, first])
            return Ranking(len(matrix), first, second, leads, holm(exact), exact=True)
    return Ranking(len(matrix), first, second, leads, holm(leads.p_values()), exact=False)
