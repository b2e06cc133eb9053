"""Intervals for statistics that are not means, from each item's influence on them.

To first order, such a statistic is the mean over items of the estimate plus that item's influence.
These values get the bounded-mean interval, whose bounds are the worst and best that one more item
could do. So the interval keeps its width where no disagreement, say, has been seen yet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from validity.stats.arrays import Floats
from validity.stats.effects import Effects, Limits
from validity.stats.means import Bounds, Means, Sampling


@dataclass(frozen=True)
class Influenced(Effects):
    """Each effect is `start + span × mean`, so that unlike bounds can share one `Means`."""

    estimate: Floats
    means: Means
    start: Floats
    span: Floats
    floor: Floats  # of the statistic itself
    ceiling: Floats
    approximate: bool = False

    @classmethod
    def of(
        cls,
        estimate: Floats,
        influence: Floats,
        reach: Limits,
        bounds: Bounds,
        sampling: Sampling,
        *,
        approximate: bool = False,
    ) -> Self:
        """`influence` is effects × items, with a mean of zero and NaN where an item has no part.

        `reach` is the lowest and the highest influence that an item could have on each effect.
        """
        low = np.fmin(reach[0], np.fmin.reduce(influence, axis=1))
        span = np.fmax(reach[1], np.fmax.reduce(influence, axis=1)) - low
        means = Means.of((influence - low[:, None]) / span[:, None], (0, 1), sampling)
        approximate = approximate or means.approximate
        floor, ceiling = np.minimum(bounds[0], estimate), np.maximum(bounds[1], estimate)
        return cls(estimate, means, estimate + low, span, floor, ceiling, approximate)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in ("estimate", "start", "span", "floor", "ceiling")
        }
        means = Means.joined([part.means for part in parts])
        return cls(means=means, approximate=any(part.approximate for part in parts), **arrays)

    def between(self, low: float, high: float) -> Self:
        """In units that put `low` at 0 and `high` at 1."""
        moved = {
            name: (getattr(self, name) - low) / (high - low)
            for name in ("estimate", "start", "floor", "ceiling")
        }
        return replace(self, span=self.span / (high - low), **moved)

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        low, high = (self.start + self.span * end for end in self.means.limits(alpha, growth))
        return np.maximum(low, self.floor), np.minimum(high, self.ceiling)


def against_the_rest(values: Floats, reach: float, sampling: Sampling) -> Influenced:
    """Each row's mean minus the mean of the other rows' means.

    `values` is rows × items within ± `reach`, and NaN where a row lacks an item. Items that rows
    share are paired, and the others still count. Every row needs a value.
    """
    seen, others = ~np.isnan(values), len(values) - 1
    used = seen.any(axis=0)
    weights = seen * used.sum() / seen.sum(axis=1, keepdims=True)
    means = np.nansum(values, axis=1) / seen.sum(axis=1)
    own = weights * np.nan_to_num(values - means[:, None])
    influence = np.where(used, own - (own.sum(axis=0) - own) / others, np.nan)
    farthest = reach * (weights + (weights.sum(axis=0) - weights) / others).max(axis=1)
    estimate = means - (means.sum() - means) / others
    extremes = -farthest - estimate, farthest - estimate
    return Influenced.of(estimate, influence, extremes, (-2 * reach, 2 * reach), sampling)
