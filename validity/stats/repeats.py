"""The repeated runs of each cell, and pass rates over several runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.stats.arrays import Codes, Floats, combine, group_sums, per_group, ratio, row_means


@dataclass(frozen=True)
class Repeats:
    """Cell by cell: the number of scored runs, and their mean and variance (NaN below two runs)."""

    runs: Floats
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, cells: Codes, values: Floats, shape: tuple[int, ...]) -> "Repeats":
        """`values` has one score per run, none NaN. `cells` index the flattened `shape`."""
        size = math.prod(shape)
        runs = group_sums(cells, None, size)
        mean = ratio(group_sums(cells, values, size), runs)
        squares = mean[cells]
        squares -= values
        squares **= 2
        variance = ratio(group_sums(cells, squares, size), np.maximum(runs - 1, 0))
        variance[variance < 1e-24 * mean**2] = 0  # rounding error, where the runs are identical
        return cls(runs.reshape(shape), mean.reshape(shape), variance.reshape(shape))

    @cached_property
    def inverse_runs(self) -> Floats:
        """Each row's mean of one over the number of runs: the share of run noise that is left."""
        return row_means(ratio(np.ones(1), self.runs))


def pass_all(passes: Floats, runs: Floats, k: int) -> Floats:
    """pass^k: the unbiased chance that k runs all pass. NaN where there are fewer than k runs."""
    chance = np.where(runs >= k, 1.0, np.nan)
    for drawn in range(min(k, int(runs.max(initial=0)))):
        chance = chance * np.maximum(passes - drawn, 0) / np.maximum(runs - drawn, 1)
    return chance


def pass_any(passes: Floats, runs: Floats, k: int) -> Floats:
    """pass@k: the unbiased chance that at least one of k runs passes."""
    return 1 - pass_all(runs - passes, runs, k)


def mean_over_items(
    rate: Callable[[Floats, Floats, int], Floats], passes: Floats, runs: Floats, ks: range
) -> Floats:
    """`pass_any` or `pass_all` for each system and k, from counts that are systems × items."""
    # Cells with the same runs and passes have the same chances, so count each kind once.
    kind, kinds = combine([runs.ravel().astype(np.int32), passes.ravel().astype(np.int32)])
    counts = np.array([group_sums(own, None, kinds) for own in kind.reshape(runs.shape)])
    passes, runs = (per_group(kind, each.ravel(), kinds) for each in (passes, runs))
    chances = np.array([rate(passes, runs, k) for k in ks]).T
    return ratio(counts @ np.nan_to_num(chances), counts @ ~np.isnan(chances))
