"""Forecasts of a finding with other numbers of items and runs."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from validity.checks.core.measurement import Outlook
from validity.checks.core.recording import limits_of
from validity.data.scope import Scope
from validity.record import STAKES, Clusters, Projection, Stakes, Verdict
from validity.stats.arrays import Floats, row_means
from validity.stats.effects import Effects, Estimates, Interval
from validity.stats.means import Means

_GROWTHS = (0.5, 1, 2, 4, 8, 16)
_RUNS = (1, 2, 3, 5, 10)


def forecasts(
    scope: Scope, outlook: Outlook | None, judge: Callable[[Stakes, Interval], Verdict]
) -> dict[str, Any]:
    """A finding's `projections` and `clusters`."""
    present = scope.item_count
    if outlook is None or present < 4:
        return {}

    def projections(project: Callable[[float, int | None], Interval]) -> list[Projection]:
        return [
            Projection(
                items=items,
                runs=runs,
                as_run=(items, runs) == (present, outlook.runs),
                verdicts={stakes: judge(stakes, statistic) for stakes in STAKES},
                **limits_of(statistic),
            )
            for items in (round(present * growth) for growth in _GROWTHS)
            for runs in (sorted({*_RUNS, outlook.runs}) if outlook.runs else [None])
            if math.isfinite((statistic := project(items / present, runs)).estimate)
        ]

    found: dict[str, Any] = {"projections": projections(outlook.project)}
    if (column := scope.dataset.spec.cluster) and len(shares := _cluster_shares(scope)) < present:
        same = outlook.in_same_clusters
        found["clusters"] = Clusters(
            column=column, count=len(shares), projections=projections(same) if same else []
        )
    return found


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

    def project(growth: float, runs: int | None, *, same_clusters: bool = False) -> Interval:
        then = means
        if repeats is not None and runs is not None:
            then = means.with_variance(noise(within * (1 / runs - repeats.inverse_runs)))
        if same_clusters:
            then, growth = _denser(then, _cluster_shares(scope), growth), 1
        limits = Estimates(
            then.estimate, lambda alpha: then.limits(alpha, growth), approximate=then.approximate
        )
        return statistic(limits)

    return Outlook(
        project,
        None if repeats is None else round(1 / repeats.inverse_runs.mean()),
        None if means.cluster_error is None else partial(project, same_clusters=True),
    )


def _cluster_shares(scope: Scope) -> Floats:
    scored = (~np.isnan(scope.matrix)).any(axis=0)
    sizes = np.unique(scope.draws[scored], return_counts=True)[1]
    shares: Floats = sizes / sizes.sum()
    return shares


def _denser(means: Means, shares: Floats, growth: float) -> Means:
    """With a multiple of each cluster's items, which shrinks only the variance within clusters."""
    assert means.cluster_error is not None
    total, overlap, each = means.cluster_error**2, shares @ shares, means.concentration
    # In expectation, with variances b between clusters and w within them:
    # total = overlap × b + each × w, and spread = each × ((1 − overlap) × b + w).
    between = (total - means.spread) / np.maximum(overlap - each * (1 - overlap), 1e-12)
    within = np.clip(total - overlap * between, 0, total)
    return replace(
        means,
        count=means.count * growth,
        spread=means.spread / growth,
        tilt=means.tilt / growth,
        concentration=each / growth,
        heaviest=means.heaviest / growth,
        cluster_error=np.sqrt(total - within + within / growth),
    )
