"""What the checks that correlate scores over the whole field of systems share."""

import numpy as np

from validity.checks.core import needs
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Remedy, between
from validity.data.scope import Scope
from validity.problems import counted
from validity.record import figure
from validity.stats.arrays import Floats, Mask, row_means, varies
from validity.stats.correlations import MIN_SYSTEMS, spearman
from validity.stats.effects import Interval
from validity.stats.planning import more_needed

METHOD = (
    "Spearman's correlation over systems, with Bonett and Wright's interval on t, widened to the "
    "jackknife's and for unrelated systems that a small field may lack. Below 8 systems nothing is "
    "concluded. Systems count as independent, which versions of one model are not."
)


def merits(scope: Scope) -> Floats:
    """Each system's score, with more better."""
    return scope.sign * row_means(scope.matrix)


def direction_of(scope: Scope, column: str) -> int:
    declared = scope.dataset.declared.get(column)
    return -1 if declared and declared.higher_is_better is False else 1


def outside(scope: Scope, column: str, key: str) -> Floats:
    """Another measure of each system, with more better."""
    mend = "Name a column of the `systems` table that was measured apart from the benchmark."
    needs.no_outcome(scope, column, key, mend)
    return direction_of(scope, column) * scope.system_numbers(column)


def need_spread(scores: Floats, other: Floats, column: str) -> Mask:
    """The systems that have both, which must be enough to give a correlation."""
    both: Mask = ~np.isnan(scores + other)
    if (count := int(both.sum())) < 3:
        raise Untested(
            f"{counted(count, 'system has', 'systems have')} both a score and `{column}`.",
            f"Get both for at least {MIN_SYSTEMS} systems.",
        )
    if np.isnan(spearman(scores, other)):
        same = "score" if varies(other[both]) else f"`{column}`"
        raise Untested(f"Every system has the same {same}.", "Add systems that differ in it.")
    return both


def reservations(scope: Scope, used: Mask) -> list[str]:
    seen = ~np.isnan(scope.matrix[used])
    least, total = int(seen.sum(axis=1).min()), int(seen.any(axis=0).sum())
    if least >= 0.9 * total:
        return []
    return [f"The scores correlated rest on different items: one on {least:,} of {total:,}."]


def said(correlation: Interval, count: int) -> str:
    found = f"{figure(correlation.estimate, 'number')} over {count:,} systems"
    if count < MIN_SYSTEMS:
        return f"{found}, too few to judge by"
    return f"{found} (95% interval {between(correlation, 'number')})"


def add_systems(present: int, growth: float | None, purpose: str) -> Remedy:
    """`purpose` completes "Add about 12 systems to …"."""
    more = more_needed(present, growth)
    if more is None and present < MIN_SYSTEMS:
        more = MIN_SYSTEMS - present
        return Remedy(f"Add at least {counted(more, 'system')} to {purpose}.", {"systems": more})
    if more is None or more > 1000:
        return Remedy(f"Narrow the claim: no practical number of systems would {purpose}.")
    return Remedy(f"Add about {counted(more, 'system')} to {purpose}.", {"systems": more})
