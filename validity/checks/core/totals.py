"""What a check needs of totals: a figure with an interval, and like conditions to compare it."""

import numpy as np

from validity.checks.core import needs
from validity.checks.core import totals_text as text
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.scoring.suite_table import SuiteTable
from validity.scoring.totals import Totals


def table_of(scope: Scope) -> SuiteTable | None:
    scores = scores_of(scope)
    return scores.table if isinstance(scores, Totals) else None


def items_or_suite(scope: Scope) -> None:
    if not scope.dataset.spec.suite:
        needs.items(scope)


def bounded(scope: Scope) -> None:
    """Every system has every total, and each says how sure it is."""
    if (table := table_of(scope)) is None:
        return
    if scope.dataset.spec.suite and table.skipped.any():
        raise text.skipped(scope, table)
    if table.fractions.any():
        raise text.fractions(table)
    if (lacking := ~table.bounded & ~table.skipped).any():
        if not np.isnan(table.counts[lacking]).all():
            needs.scale(scope)
        raise text.unbounded(scope, table, lacking)


def comparable(scope: Scope) -> None:
    like_conditions(scope)
    bounded(scope)


def like_conditions(scope: Scope) -> None:
    """All the systems ran each benchmark in the same way. A skipped one is the greater lack."""
    if (table := table_of(scope)) and not table.skipped.any():
        for benchmark, settings in enumerate(table.settings.T):
            for other in np.flatnonzero(settings != settings[0]):
                if columns := table.differing(0, int(other), benchmark):
                    raise text.unlike(scope, table, benchmark, columns[0])


def reservations(scope: Scope) -> list[str]:
    """On comparing totals that are `comparable`."""
    if (table := table_of(scope)) is None or not scope.dataset.spec.suite:
        return []
    unstated = np.ones(len(table.benchmarks), dtype=bool)
    for column in table.conditions:
        unstated &= table.stated(column)[0] == ""
    unequal = np.fmax.reduce(table.counts) > np.fmin.reduce(table.counts)
    return [
        *([text.unstated(table.named(unstated))] if unstated.any() else []),
        *([text.unequal_counts(table.named(unequal))] if unequal.any() else []),
    ]
