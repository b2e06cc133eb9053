"""A quantile of single results, with the item as the sampling unit."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from validity.stats.arrays import Codes, Floats, group_means
from validity.stats.means import Bounds, Means, Sampling


class Quantile:
    """Inverts the bounded-mean interval of the share of results at or below each value.

    With one result per item, that gives the exact interval from order statistics.
    """

    def __init__(
        self, values: Floats, item: Codes, items: int, q: float, sampling: Sampling
    ) -> None:
        self._values, self._item, self._items = values, item, items
        self._q, self._sampling = q, sampling
        self._candidates = np.unique(values)

    def estimate(self) -> float:
        return self._first(lambda share: share.estimate[0], np.nan)

    def limits(self, alpha: float, bounds: Bounds) -> Bounds:
        none_below = self._share(-np.inf).limits(alpha)[1][0] >= self._q
        low = (
            bounds[0]
            if none_below
            else self._first(lambda share: share.limits(alpha)[1][0], bounds[1])
        )
        return low, self._first(lambda share: share.limits(alpha)[0][0], bounds[1])

    def _share(self, value: float) -> Means:
        below = self._values <= value
        return Means.of(
            group_means(self._item, below.astype(float), self._items), (0, 1), self._sampling
        )

    def _first(self, level: Callable[[Means], float], otherwise: float) -> float:
        at = bisect_left(
            self._candidates,
            True,
            key=lambda value: bool(level(self._share(value)) >= self._q - 1e-12),
        )
        return float(self._candidates[at]) if at < len(self._candidates) else otherwise
