"""For `requirement`: each system's mean, quantile, share below a level, pass^k or worst case."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from validity.checks.core import needs
from validity.checks.core.measurement import Untested
from validity.data.presence import Presence
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, combine, group_means, group_sums, per_group, ratio
from validity.stats.effects import Effects, Estimates, Limits
from validity.stats.means import Means
from validity.stats.quantiles import Quantile
from validity.stats.repeats import Repeats, pass_all

Statistic = Literal["mean", "quantile", "share-below", "pass^k", "worst-case"]


@dataclass(frozen=True)
class Attainment:
    """The statistics of some systems in a scope, with unknown results left out or given a score."""

    scope: Scope
    systems: list[int]
    unknown: float | None = None  # the score of unscored and missing results, if they count

    def of(self, statistic: Statistic, parameter: float) -> Effects:
        if statistic == "mean":
            return self._mean()
        needs.items(self.scope)
        if statistic == "quantile":
            return self._quantile(parameter)
        if statistic == "share-below":
            cell, values = self._results()
            below = group_means(cell, (values < parameter).astype(float), self.scope.matrix.size)
            return self._means(below, (0, 1))
        return self._pass_all(int(parameter)) if statistic == "pass^k" else self._worst_case()

    def _mean(self) -> Effects:
        scope = self.scope
        if self.unknown is not None:
            return self._means(scope.filled_throughout(self.unknown), scope.scale)
        return scores_of(scope).each.take(self.systems)

    def _quantile(self, q: float) -> Estimates:
        scope, (cell, values) = self.scope, self._results()
        system, item = np.divmod(cell, len(scope.items))
        quantiles = [
            Quantile(values[own], item[own], len(scope.items), q, scope.sampling)
            for own in (system == at for at in self.systems)
        ]

        def limits(alpha: float) -> Limits:
            bounds = scope.scale or (-np.inf, np.inf)
            low, high = np.array([quantile.limits(alpha, bounds) for quantile in quantiles]).T
            return low, high

        return Estimates(np.array([quantile.estimate() for quantile in quantiles]), limits)

    def _pass_all(self, k: int) -> Means:
        scope = self.scope
        needs.scale(scope)
        (worst, best), rows = scope.ends, scope.rows.uncached()
        cell, _, values = rows.by_run(self._scores(rows))
        as_run = self.unknown is None
        if as_run and not np.isin(values, scope.ends).all():
            raise Untested(
                "pass^k needs each run to pass or fail, and these scores lie in between.",
                "Use a pass/fail metric, or `statistic: share-below`.",
            )
        cell, values = self._with_missing(cell, values, scope.presence.runs)
        repeats = Repeats.of(cell, (values == best).astype(float), scope.matrix.shape)
        chances = pass_all(np.nan_to_num(repeats.mean * repeats.runs).round(), repeats.runs, k)
        if self.unknown is not None:  # items with too few runs are unknown too
            too_few = (repeats.runs > 0) & (repeats.runs < k)
            chances[too_few | (scope.presence.conditions < 1)] = self.unknown != worst
        means = self._means(chances, (0, 1))
        if as_run and np.isnan(means.estimate).any():
            raise Untested(
                f"pass^{k} needs {k} real runs of each item, and is never extrapolated.",
                f"Run every item at least {k} times (column `run`).",
            )
        return means

    def _worst_case(self) -> Means:
        scope, rows = self.scope, self.scope.all_rows
        needs.direction(scope)
        over = next((column for column in ("variant", "run") if rows.varies(column)), None)
        if over is None:
            raise Untested(
                "Each item was run in one form, once, so it has no worst case.",
                "Run the items in other forms (column `variant`), or several times (column `run`).",
            )
        level, size = combine([rows.cell, rows.labels(over).codes])
        worst = np.full(scope.matrix.size, np.nan)
        merit = scope.sign * group_means(level, self._scores(rows), size)
        np.fmin.at(worst, per_group(level, rows.cell, size), merit)
        if self.unknown is not None:
            lacking = Presence.of(scope, rows).share.ravel() < 1
            worst[lacking] = np.fmin(worst[lacking], scope.sign * self.unknown)
        return self._means(scope.sign * worst, scope.scale)

    def _means(self, cells: Floats, bounds: tuple[float, float] | None) -> Means:
        return Means.of(
            cells.reshape(self.scope.matrix.shape)[self.systems], bounds, self.scope.sampling
        )

    def _scores(self, rows: Rows) -> Floats:
        """NaN where a row is left out."""
        if self.unknown is not None:
            return np.where(np.isnan(rows.score), self.unknown, rows.score)
        return rows.score

    def _results(self) -> tuple[Codes, Floats]:
        """The cell and the score of each result that counts."""
        rows = self.scope.rows
        values = self._scores(rows)
        known = ~np.isnan(values)
        return self._with_missing(rows.cell[known], values[known], self.scope.presence.share)

    def _with_missing(self, cell: Codes, values: Floats, present: Floats) -> tuple[Codes, Floats]:
        """With a result for each that has no row. One stands for a whole cell."""
        if self.unknown is None:
            return cell, values
        held, present = group_sums(cell, None, present.size), present.ravel()
        lacking = np.nan_to_num(np.ceil(ratio(held, present) - held - 1e-9)) + (present == 0)
        added = np.repeat(np.arange(present.size), lacking.astype(int))
        return np.append(cell, added), np.append(values, np.full(len(added), self.unknown))
