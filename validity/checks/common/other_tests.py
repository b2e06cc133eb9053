"""Another data set of the argument, taken as a measure of each system."""

from dataclasses import dataclass, field

import numpy as np

from validity.checks.common import other_tests_text as text
from validity.checks.core import needs
from validity.checks.core.unknowns import has_unknowns
from validity.data.dataset import Dataset
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.arrays import Floats

# Two tests may number their items alike, but then their results differ.
_SAME_RESULTS = 0.999


@dataclass(frozen=True)
class OtherTest:
    name: str
    dataset: Dataset = field(repr=False, compare=False)

    def merits(self, scope: Scope, key: str) -> Floats:
        """Its score for each of the scope's systems, with more better, or NaN."""
        other = Scope.of(self.dataset)
        if not len(other.all_rows):
            return np.full(len(scope.systems), np.nan)
        needs.direction(other)
        if _overlap(scope, other):
            raise text.not_apart(self.name, key)
        known = dict(zip(other.systems, other.sign * scores_of(other).estimate, strict=True))
        return np.array([known.get(system, np.nan) for system in scope.systems])

    def reservations(self, scope: Scope, *, same: bool) -> list[str]:
        other, found = Scope.of(self.dataset), []
        if same and _files(scope.dataset) == _files(self.dataset) != set():
            found.append(text.one_benchmark(self.name))
        if has_unknowns(other) or other.rows.failed.any():
            found.append(text.incomplete(self.name))
        return found


def _files(dataset: Dataset) -> set[object]:
    return set(map(str, dataset.spec.results or []))


def _overlap(scope: Scope, other: Scope) -> bool:
    """Whether some results are counted in both."""
    (_, rows, their_rows), (_, items, their_items) = (
        np.intersect1d(own, theirs, return_indices=True)
        for own, theirs in ((scope.systems, other.systems), (scope.items, other.items))
    )
    apart = scope.matrix[np.ix_(rows, items)] - other.matrix[np.ix_(their_rows, their_items)]
    apart = apart[~np.isnan(apart)]
    return bool(len(apart) and (apart == 0).mean() >= _SAME_RESULTS)
