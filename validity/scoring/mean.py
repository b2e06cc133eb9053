"""The mean over items of each item's mean over its runs, judges and design columns."""

from functools import cached_property
from typing import Self

import numpy as np

from validity.data.scope import Scope
from validity.scoring.scores import Places, Scores
from validity.scoring.skipping import skipped, worst_score
from validity.stats.arrays import Codes, Floats
from validity.stats.effects import Effects
from validity.stats.means import Means, differences
from validity.stats.pairs import paired
from validity.stats.ranks import Ranking, rank


class Mean(Scores):
    @property
    def name(self) -> str:
        return "mean"

    @property
    def is_mean(self) -> bool:
        return True

    @property
    def as_means(self) -> Scope | None:
        return self.scope

    @cached_property
    def each(self) -> Means:
        return Means.of(self.matrix, self.scope.scale, self.sampling)

    @property
    def merit(self) -> Floats:
        scope = self.scope
        if self._part or not (gaps := skipped(scope)).any():
            return scope.sign * self.estimate
        filled = np.where(gaps, worst_score(scope), self.matrix)
        return scope.sign * Means.of(filled, None, self.sampling).estimate

    @property
    def count(self) -> Floats:
        return self.each.count

    def leads(self, ahead: Places, behind: Places) -> Effects:
        scope, sign = self.scope, self.scope.sign
        matrix = self.matrix
        by_item = matrix[np.asarray(ahead)] - matrix[np.asarray(behind)]
        return Means.of(sign * by_item, differences(scope.scale), self.sampling)

    def changes(self, before: Self) -> Effects:
        return Means.of(self.matrix - before.matrix, differences(self.scope.scale), self.sampling)

    def lead_changes(self, before: Self, first: Codes, second: Codes) -> Effects:
        bounds = differences(self.scope.scale)
        return paired(self.matrix - before.matrix, first, second, bounds, self.sampling)

    def rank(self, first: Codes, second: Codes, rivals: Self | None = None) -> Ranking:
        """From matrix products, and by McNemar's exact test where every score passes or fails."""
        scope = self.scope
        merit = scope.sign * (np.vstack([self.matrix, rivals.matrix]) if rivals else self.matrix)
        pairs = first, second + len(scope.systems) * bool(rivals)
        return rank(merit, scope.merit_scale, self.sampling, pairs)
