"""Exact limits for a share of successes."""

import numpy as np

from validity.stats.arrays import Floats


def clopper_pearson(
    successes: Floats | float, trials: Floats | float, alpha: float
) -> tuple[Floats, Floats]:
    """The counts need not be whole. `Means` has the same limits for scores, without the import."""
    # Slow to import.
    from statsmodels.stats.proportion import proportion_confint  # type: ignore[import-untyped]

    low, high = proportion_confint(successes, trials, alpha, method="beta")
    return np.asarray(low, dtype=float), np.asarray(high, dtype=float)
