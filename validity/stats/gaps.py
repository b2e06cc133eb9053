"""Gaps between means over different items: between groups, and between two mixes of them."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from validity.stats.arrays import Codes, Floats
from validity.stats.effects import Effects, Limits
from validity.stats.means import Bounds, Means, Sampling


class Gaps(Effects):
    """`factor` × (mean `first` − mean `second`), by Newcombe's method for independent means."""

    def __init__(
        self, means: Effects, first: Codes, second: Codes, factor: Floats | float = 1.0
    ) -> None:
        self.means, self.first, self.second, self.factor = means, first, second, factor
        self.estimate = factor * (means.estimate[first] - means.estimate[second])
        self.approximate = means.approximate

    @classmethod
    def of_weights(
        cls, matrix: Floats, shifts: Floats, strata: Codes, bounds: Bounds, clusters: Codes | None
    ) -> Self:
        """How each row's mean moves when its items' weights change by `shifts`, which sum to zero.

        The weight leaves some strata and goes to others, so the move is the gap between two
        weighted means of different items, times the weight that moved.
        """
        sides, moved = [], []
        for row, shift in zip(matrix, shifts, strict=True):
            change = np.bincount(strata, shift).round(12)
            moved.append(np.abs(change).sum() / 2)
            for side in (np.maximum(change, 0), np.maximum(-change, 0)):
                mix = side / side.sum() if side.any() else None
                sides.append(Means.of(row, bounds, Sampling(clusters, strata, mix)))
        gaining = 2 * np.arange(len(matrix))
        return cls(Means.joined(sides), gaining, gaining + 1, np.array(moved))

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        low, high = self.means.limits(alpha, growth)
        below, above = self.means.estimate - low, high - self.means.estimate
        return (
            self.estimate - self.factor * np.hypot(below[self.first], above[self.second]),
            self.estimate + self.factor * np.hypot(above[self.first], below[self.second]),
        )

    @property
    def standard_error(self) -> Floats:
        error = self.means.standard_error
        return self.factor * np.hypot(error[self.first], error[self.second])


class Sums(Effects):
    """Sums of effects whose dependence is unknown, so that their limits simply add."""

    def __init__(self, parts: Sequence[Effects], known: Floats) -> None:
        self._parts, self._known = parts, known
        self.estimate = known + sum(part.estimate for part in parts)
        self.approximate = any(part.approximate for part in parts)

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        low, high = np.sum([part.limits(alpha, growth) for part in self._parts], axis=0)
        return self._known + low, self._known + high
