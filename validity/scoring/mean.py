"""The mean over items of each item's mean over its runs, judges and design columns."""

from functools import cached_property

import numpy as np

from validity.scoring.scores import Places, Scores
from validity.stats.arrays import Codes, Floats
from validity.stats.effects import Effects, added
from validity.stats.means import Means, differences
from validity.stats.ranks import Ranking, rank


class Mean(Scores):
    @cached_property
    def each(self) -> Means:
        scope = self.scope
        if not (scope.has_counts and scope.scale):
            return Means.of(scope.matrix, scope.scale, scope.sampling)
        counts = np.full(len(scope.systems), np.nan)
        np.fmin.at(counts, scope.rows.system, scope.rows.numbers("n"))
        return Means.of_rates(scope.matrix[:, 0], counts, scope.scale)

    @property
    def count(self) -> Floats:
        return self.each.count

    def leads(self, ahead: Places, behind: Places) -> Effects:
        scope, sign = self.scope, self.scope.sign
        if scope.has_counts and scope.scale:  # totals cannot be paired
            return added([(sign, self.each.take(ahead)), (-sign, self.each.take(behind))])
        by_item = scope.matrix[np.asarray(ahead)] - scope.matrix[np.asarray(behind)]
        return Means.of(sign * by_item, differences(scope.scale), scope.sampling)

    def rank(self, first: Codes, second: Codes, rivals: Scores | None = None) -> Ranking:
        """From matrix products, and by McNemar's exact test where every score passes or fails."""
        scope = self.scope
        merit = scope.sign * (
            np.vstack([scope.matrix, rivals.scope.matrix]) if rivals else scope.matrix
        )
        pairs = first, second + len(scope.systems) * bool(rivals)
        return rank(merit, scope.merit_scale, scope.sampling, pairs)
