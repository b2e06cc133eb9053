"""Benchmarks that a system skipped. A mean over the rest would reward it for leaving them out."""

import numpy as np

from validity.data.scope import Scope
from validity.data.suites import items_are_benchmarks
from validity.stats.arrays import Floats, Mask

# With no worst score, a skipped benchmark lies this many times beyond the known ones.
_FAR = 1e6


def skipped(scope: Scope) -> Mask:
    """Systems × items: the gaps, where the items are whole benchmarks and some system ran them."""
    if not scope.once(_of_benchmarks):
        return np.zeros((len(scope.systems), 1), dtype=bool)
    gaps = np.isnan(scope.matrix)
    return np.asarray(gaps & ~gaps.all(axis=0))


def _of_benchmarks(scope: Scope) -> bool:
    return items_are_benchmarks(scope.dataset)


def worst_score(scope: Scope) -> float:
    if scope.scale:
        return scope.ends[0]
    scores: Floats = np.nan_to_num(scope.metric.values)
    if scope.sign > 0 and (scores >= 0).all():
        return 0.0
    return -scope.sign * _FAR * (float(np.abs(scores).max()) or 1)
