"""What the checks that correlate scores over the whole field of systems share."""

import numpy as np

from validity.checks.common import system_correlations_text as text
from validity.checks.core import needs
from validity.data.families import undeclared_families
from validity.data.scope import Scope
from validity.stats.arrays import Floats, Mask, row_means, varies
from validity.stats.correlations import spearman


def merits(scope: Scope) -> Floats:
    """Each system's score, with more better."""
    return scope.sign * row_means(scope.matrix)


def direction_of(scope: Scope, column: str) -> int:
    declared = scope.dataset.declared.get(column)
    return -1 if declared and declared.higher_is_better is False else 1


def outside(scope: Scope, column: str, key: str) -> Floats:
    """Another measure of each system, with more better."""
    needs.no_outcome(scope, column, key, text.APART)
    return direction_of(scope, column) * scope.system_numbers(column)


def need_spread(scores: Floats, other: Floats, column: str) -> Mask:
    """The systems that have both, which must be enough to give a correlation."""
    both: Mask = ~np.isnan(scores + other)
    if (count := int(both.sum())) < 3:
        raise text.too_few(count, column)
    if np.isnan(spearman(scores, other)):
        raise text.all_alike(None if varies(other[both]) else column)
    return both


def reservations(scope: Scope, used: Mask) -> list[str]:
    seen = ~np.isnan(scope.matrix[used])
    least, total = int(seen.sum(axis=1).min()), int(seen.any(axis=0).sum())
    return [text.different_items(least, total)] * (least < 0.9 * total) + on_families(scope)


def on_families(scope: Scope) -> list[str]:
    """The reservation for a sample of systems that ignores their families."""
    column = undeclared_families(scope)
    return [text.families_ignored(column)] if column else []
