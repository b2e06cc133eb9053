"""The parts of a pilot's variance that more runs or more graders would dilute."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from validity.data.scope import Scope
from validity.stats.arrays import Floats, combine, row_means

_MOST_GRADERS = 20


@dataclass(frozen=True)
class Noise:
    runs: int
    graders: int
    between_runs: Floats | None  # each system's variance, or None where every system ran once
    inverse_runs: Floats
    by_grader: Floats | None  # graders × systems × items, where each marked nearly everything

    @classmethod
    def of(cls, scope: Scope) -> "Noise":
        rows = scope.rows.scored()
        within, inverse = row_means(scope.repeats.variance), scope.repeats.inverse_runs
        judge = rows.labels("judge")
        answers = combine([rows.cell, rows.labels("run").codes])
        graders = round(combine([answers[0], judge.codes])[1] / answers[1])
        crossed = 1 < graders == len(judge.categories) <= _MOST_GRADERS
        marks = (np.where(judge.codes == code, rows.score, np.nan) for code in range(graders))
        repeated = ~np.isnan(within)
        return cls(
            round(float(np.median(1 / inverse[repeated]))) if repeated.any() else 1,
            graders,
            # Where a system ran once, no gain from more runs is counted on.
            np.nan_to_num(within) if repeated.any() else None,
            inverse,
            np.array([rows.matrix(own) for own in marks]) if crossed else None,
        )

    def of_one_mark(self, quantities: Callable[[Floats], Floats]) -> Floats | None:
        """`quantities` turns systems × items into scores or leads × items."""
        if self.by_grader is None:
            return None
        values = np.array([quantities(matrix) for matrix in self.by_grader])
        values = values - row_means(values)[..., None]  # a grader's severity is no noise
        squares = ((values - values.mean(axis=0)) ** 2).sum(axis=0) / (self.graders - 1)
        return np.asarray(np.nan_to_num(row_means(squares)) * self.runs)
