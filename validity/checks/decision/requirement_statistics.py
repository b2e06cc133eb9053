"""For `requirement`: each system's score, quantile, share below a level, pass^k or worst case."""

from typing import Literal

import numpy as np

from validity.checks.common.chance import rows_across
from validity.checks.core import needs
from validity.checks.decision import requirement_text as text
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.scoring.pass_at_k import PassAtK
from validity.stats.arrays import combine, group_means, per_group
from validity.stats.effects import Effects, Estimates, Limits
from validity.stats.means import Means
from validity.stats.quantiles import Quantile
from validity.stats.repeats import Repeats, pass_all

Statistic = Literal["mean", "quantile", "share-below", "pass^k", "worst-case"]


def attained(scope: Scope, statistic: Statistic, parameter: float) -> Effects:
    if statistic == "mean":
        return scores_of(scope).each
    needs.items(scope)
    if statistic != "pass^k" or not isinstance(scores_of(scope), PassAtK):
        needs.item_means(scope)
    if statistic == "quantile":
        return _quantile(scope, parameter)
    if statistic == "share-below":
        rows = scope.rows.scored()
        return Means.of(rows.matrix((rows.score < parameter).astype(float)), (0, 1), scope.sampling)
    return pass_in_all(scope, int(parameter)) if statistic == "pass^k" else _worst_case(scope)


def pass_in_all(scope: Scope, k: int, too_few: float = np.nan) -> Means:
    """An item with under `k` runs counts as `too_few`."""
    needs.scale(scope)
    cell, _, values = scope.rows.uncached().by_run()
    if not np.isin(values, scope.ends).all():
        raise text.neither_pass_nor_fail()
    repeats = Repeats.of(cell, (values == scope.ends[1]).astype(float), scope.matrix.shape)
    chances = pass_all(np.nan_to_num(repeats.mean * repeats.runs).round(), repeats.runs, k)
    chances[(repeats.runs > 0) & (repeats.runs < k)] = too_few
    means = Means.of(chances, (0, 1), scope.sampling)
    if np.isnan(means.estimate).any():
        raise text.too_few_runs(k)
    return means


def _quantile(scope: Scope, q: float) -> Estimates:
    rows = scope.rows.scored()
    quantiles = [
        Quantile(rows.score[own], rows.item[own], len(scope.items), q, scope.sampling)
        for own in (rows.system == at for at in range(len(scope.systems)))
    ]

    def limits(alpha: float) -> Limits:
        bounds = scope.scale or (-np.inf, np.inf)
        low, high = np.array([quantile.limits(alpha, bounds) for quantile in quantiles]).T
        return low, high

    return Estimates(np.array([quantile.estimate() for quantile in quantiles]), limits)


def _worst_case(scope: Scope) -> Means:
    rows = rows_across(scope, "variant")
    needs.direction(scope)
    over = next((column for column in ("variant", "run") if rows.varies(column)), None)
    if over is None:
        raise text.no_worst_case()
    level, size = combine([rows.cell, rows.labels(over).codes])
    worst = np.full(scope.matrix.size, np.nan)
    merit = scope.sign * group_means(level, rows.score, size)
    np.fmin.at(worst, per_group(level, rows.cell, size), merit)
    return Means.of(scope.sign * worst.reshape(scope.matrix.shape), scope.scale, scope.sampling)
