"""Totals, with no row per item: one for each system, or its mean over the benchmarks of a suite."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from validity.data.scope import Scope
from validity.data.suites import has_errors
from validity.problems import listed
from validity.scoring.scores import Obstacle, Places, Scores
from validity.scoring.skipping import worst_score
from validity.scoring.suite_table import SuiteTable
from validity.stats.arrays import Floats
from validity.stats.effects import Effects, Estimates, Limits, added
from validity.stats.totals import averaged


class Totals(Scores):
    @staticmethod
    def fits(scope: Scope) -> bool:
        return bool(scope.dataset.spec.suite) or scope.has_counts or has_errors(scope.dataset)

    @cached_property
    def _weighed(self) -> tuple[SuiteTable, Floats]:
        table = SuiteTable.of(self.scope)
        field = self.scope.with_all_systems() if self.scope.dataset.spec.suite else self.scope
        shares = field.sampling.weights(np.ones((1, len(table.benchmarks)), dtype=bool))[0]
        # A claim on benchmarks that all lack a weight counts them alike.
        shares = shares if shares.any() else np.full(len(shares), 1 / len(shares))
        return table.part(None, np.flatnonzero(shares)), shares[shares > 0]

    @property
    def table(self) -> SuiteTable:
        """Of the benchmarks that count."""
        return self._weighed[0]

    @property
    def is_mean(self) -> bool:
        return len(self.table.benchmarks) == len(self.scope.items) <= 1

    @property
    def name(self) -> str:
        if len(names := self.table.benchmarks) > 1:
            return f"{'weighted ' * bool(self.scope.mix)}{len(names)}-benchmark average"
        return "mean" if self.is_mean else f"total on {names[0]}"

    @property
    def method(self) -> str:
        said = []
        if self.scope.dataset.spec.suite or has_errors(self.scope.dataset):
            said.append(
                "Here each total has Clopper-Pearson limits, from its `n` or from the number of "
                "items that its `se` implies, whichever is fewer."
                if self.table.bounds
                else "Here each total has normal limits, from its `se`."
            )
        if len(self.table.benchmarks) > 1:
            said.append(
                "Their average combines those limits by the MOVER method, and speaks of these "
                "benchmarks alone."
            )
        return " ".join(said)

    @property
    def notes(self) -> Sequence[str]:
        if self.table.assumed and self.table.bounds and self.table.bounded.any():
            return ["With no declared scale, the intervals take the scores to be out of 100."]
        return ()

    @property
    def as_means(self) -> Scope | None:
        return self.scope if self.is_mean else None

    @cached_property
    def each(self) -> Effects:
        table, shares = self._weighed
        return averaged(table.cells, shares) if len(shares) > 1 else table.cells

    @property
    def count(self) -> Floats:
        return np.asarray(self.table.counts.sum(axis=1))

    @property
    def merit(self) -> Floats:
        table, shares = self._weighed
        scores = np.where(table.skipped, worst_score(self.scope), table.scores)
        return self.scope.sign * (
            scores @ shares if self.scope.dataset.spec.suite else self.estimate
        )

    @cached_property
    def obstacles(self) -> Sequence[Obstacle]:
        table, gaps = self.table, dict[tuple[str, ...], list[str]]()
        for system, skipped in zip(table.systems, table.skipped, strict=True):
            if skipped.any() and self.scope.dataset.spec.suite:
                gaps.setdefault(tuple(table.named(skipped)), []).append(system)
        return [
            Obstacle(
                systems,
                f"{'over all the benchmarks ' * (len(table.benchmarks) > 1)}is unknown: it has no "
                f"figure for {listed(benchmarks, 3)}",
                f"Ask for the figure of {listed(systems, 3)} on {listed(benchmarks, 3)}.",
            )
            for benchmarks, systems in gaps.items()
        ]

    def leads(self, ahead: Places, behind: Places) -> Effects:
        """Totals cannot be paired. Those had under different conditions have no lead at all."""
        sign, ahead, behind = self.scope.sign, np.asarray(ahead), np.asarray(behind)
        leads = added([(sign, self.each.take(ahead)), (-sign, self.each.take(behind))])
        kin = np.unique(self.table.settings, axis=0, return_inverse=True)[1].ravel()
        if not (unlike := kin[ahead] != kin[behind]).any():
            return leads

        def limits(alpha: float) -> Limits:
            low, high = np.where(unlike, np.nan, leads.limits(alpha))
            return low, high

        estimate = np.where(unlike, np.nan, leads.estimate)
        return Estimates(estimate, limits, approximate=leads.approximate)
