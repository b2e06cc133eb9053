"""Cronbach's alpha and the standard error of measurement, of a table of systems × items."""

import math
from dataclasses import dataclass

import numpy as np

from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.anova import TooSparse
from validity.stats.gstudy import g_study


@dataclass(frozen=True)
class Reliability:
    alpha: float  # below zero where the items disagree, and NaN where all totals are equal
    sem: float  # of a score, in the metric's units
    marks: float | None  # the same of a total, where the scores are made of marks from zero up


def reliability_of(scope: Scope) -> Reliability | None:
    """None where more is sampled than items, and runs of them."""
    return scope.once(_reliability)


def _reliability(scope: Scope) -> Reliability | None:
    if min(scope.matrix.shape) < 2 or not scores_of(scope).is_mean:
        return None
    rows, seen = scope.rows, ~np.isnan(scope.matrix)
    if len(np.unique(scope.draws)) < len(scope.items) or scope.dataset.spec.weights:
        return None
    if any(map(rows.varies, ["judge", "variant", *scope.dataset.design])):
        return None
    if not (seen.any(axis=1).all() and (seen.sum(axis=0) > 1).sum() > 1):
        return None
    system, item = np.nonzero(seen)
    try:
        study = g_study(scope.matrix[seen], {"system": system, "item": item})
    except TooSparse:
        return None
    error = study.error_variance()
    observed = float(study.components[0]) + error
    alpha = 1 - error / observed if observed > 1e-12 * error else math.nan
    counts = scope.scale is not None and scope.ends[0] == 0 and scope.sign > 0
    return Reliability(alpha, error**0.5, error**0.5 * scope.item_count if counts else None)
