"""Projections of mean scores and leads to other numbers of items and runs."""

from collections.abc import Callable

import numpy as np

from validity.checks.core.measurement import Outlook
from validity.data.scope import Scope
from validity.stats.arrays import Floats, row_means
from validity.stats.effects import Effects, Estimates, Interval
from validity.stats.means import Means


def outlook_of_means(
    scope: Scope,
    means: Effects,
    noise: Callable[[Floats], Floats],
    statistic: Callable[[Effects], Interval],
) -> Outlook | None:
    """`noise` turns a variance for each system into the variance of each of the means."""
    if not isinstance(means, Means):
        return None
    repeats = scope.repeats if scope.rows.varies("run") else None
    if repeats is not None and np.isnan(within := row_means(repeats.variance)).any():
        repeats = None

    def project(growth: float, runs: int | None) -> Interval:
        then = means
        if repeats is not None and runs is not None:
            then = means.with_variance(noise(within * (1 / runs - repeats.inverse_runs)))
        limits = Estimates(
            then.estimate, lambda alpha: then.limits(alpha, growth), approximate=then.approximate
        )
        return statistic(limits)

    return Outlook(project, None if repeats is None else round(1 / repeats.inverse_runs.mean()))
