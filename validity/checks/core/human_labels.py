"""People's labels beside a judge's scores. A lead or a level must hold on them too.

Where only some answers are labelled, they are taken to be a random sample. Each figure then has
two estimates: from the labels alone, and from the scores plus their gap from the labels. The one
with the narrower interval is used.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.checks.core.label_columns import LabelColumn, label_column
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, Mask, row_means
from validity.stats.effects import Effects, added, narrower
from validity.stats.means import Means, differences


@dataclass(frozen=True)
class HumanLabels:
    scope: Scope
    source: LabelColumn

    @property
    def column(self) -> str:
        return self.source.name

    @property
    def on_scale(self) -> bool:
        """No label of one answer is on the scale of a corpus's BLEU, say."""
        return self.source.on_scale and self.scope.dataset.spec.scoring.reads_scores

    @cached_property
    def values(self) -> Floats:
        return self.scope.rows.of(self.source.values)

    @cached_property
    def matrix(self) -> Floats:
        return self.scope.rows.matrix(self.values)

    @cached_property
    def labelled(self) -> Mask:
        """The systems that have labels."""
        return np.asarray((~np.isnan(self.matrix)).any(axis=1))

    @cached_property
    def complete(self) -> bool:
        return not (np.isnan(self.values) & ~np.isnan(self.scope.rows.score)).any()

    @property
    def _by_own_method(self) -> bool:
        """Only a mean can be corrected by a mean gap. Other methods score the labels afresh."""
        return self.on_scale and not scores_of(self.scope).is_mean

    @cached_property
    def gaps(self) -> Effects:
        """For each system, its labels less its scores, on the answers that have both."""
        if self._by_own_method:
            return added([(1, scores_of(self.as_scores).each), (-1, scores_of(self.scope).each)])
        by_item = self.scope.rows.matrix(self.values - self.scope.rows.score)
        return Means.of(by_item, differences(self.scope.scale), self.scope.sampling)

    @cached_property
    def as_scores(self) -> Scope:
        """The scope with the labels in place of its scores. They must be on its scale."""
        return self.scope.on(
            self.scope.dataset.revised({self.scope.metric.name: self.source.values})
        )

    @property
    def means(self) -> Floats:
        """What people would give each system, on all its answers."""
        if not self.on_scale:
            return row_means(self.matrix)
        return np.asarray(scores_of(self.scope).estimate + self.gaps.estimate)

    def levels(self, systems: Sequence[int]) -> Effects:
        alone = scores_of(self.as_scores).each.take(systems)
        corrected = added(
            [(1, scores_of(self.scope).each.take(systems)), (1, self.gaps.take(systems))]
        )
        return alone if self.complete or self._by_own_method else narrower(alone, corrected)

    def leads(self, ahead: Codes | Sequence[int], behind: Codes | Sequence[int]) -> Effects:
        if self._by_own_method:
            return scores_of(self.as_scores).leads(ahead, behind)
        scope, first, second = self.scope, np.asarray(ahead), np.asarray(behind)
        sign, bounds = self.source.sign, differences(scope.scale) if self.on_scale else None
        alone = Means.of(sign * (self.matrix[first] - self.matrix[second]), bounds, scope.sampling)
        if self.complete or not self.on_scale:
            return alone
        judged = Means.of(scope.matrix[first] - scope.matrix[second], bounds, scope.sampling)
        parts = [(sign, judged), (sign, self.gaps.take(first)), (-sign, self.gaps.take(second))]
        return narrower(alone, added(parts))


def human_labels(scope: Scope) -> HumanLabels | None:
    """Labels speak of the data set's first metric only, unless its scores already rest on them."""
    if scope.dataset.spec.scoring.against:
        return None
    source = label_column(scope.dataset) if scope.metric.name == scope.dataset.headline else None
    if source is None or np.isnan(scope.rows.of(source.values) + scope.rows.score).all():
        return None
    return HumanLabels(scope, source)
