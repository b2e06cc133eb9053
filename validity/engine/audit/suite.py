"""Totals on several benchmarks, as the record keeps them: each figure, and each pair of them."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from validity.checks.core.recording import number
from validity.data.scope import Scope
from validity.record import Suite, Total, TotalsPair
from validity.scoring import scores_of
from validity.scoring.suite_table import SuiteTable
from validity.stats.effects import ALPHA, added
from validity.stats.order import descending

_COMPARED = 12  # on each benchmark, the best so many


def suite_of(scope: Scope) -> Suite | None:
    if not (column := scope.dataset.spec.suite):
        return None
    table = SuiteTable.of(scope).part(np.array(scores_of(scope).order))
    # The data chose the best, so the correction covers every pair that could be compared.
    tests = 0
    for settings, bounded in zip(table.settings.T, table.bounded.T, strict=True):
        alike = np.unique(settings[bounded], return_counts=True)[1]
        tests += int((alike * (alike - 1)).sum()) // 2
    directed = scope.metric.higher_is_better is not None
    pairs = list(_pairs(table, scope.sign, ALPHA / max(tests, 1))) if directed else []
    given = (~table.skipped).sum(axis=0)
    return Suite(
        column=column,
        benchmarks=table.benchmarks,
        conditions=list(table.conditions),
        totals=list(_totals(table)),
        pairs=pairs,
        pairs_omitted=int((given * (given - 1)).sum()) // 2 - len(pairs),
        tests=tests,
    )


def _totals(table: SuiteTable) -> Iterator[Total]:
    low, high = table.cells.plain
    conditions = {name: table.stated(name).ravel() for name in table.conditions}
    for cell, (system, benchmark) in enumerate(np.ndindex(table.scores.shape)):
        count = table.counts.flat[cell]
        yield Total(
            system=table.systems[system],
            benchmark=table.benchmarks[benchmark],
            estimate=number(table.scores.flat[cell]),
            low=number(low[cell]),
            high=number(high[cell]),
            approximate=bool(table.bounded.flat[cell] and (table.assumed or np.isnan(count))),
            items=None if np.isnan(count) else int(count),
            se=number(table.errors.flat[cell]),
            conditions={name: own[cell] for name, own in conditions.items() if own[cell]},
        )


def _pairs(table: SuiteTable, sign: int, alpha: float) -> Iterator[TotalsPair]:
    for at, benchmark in enumerate(table.benchmarks):
        given = np.flatnonzero(~table.skipped[:, at])
        best = given[descending(sign * table.scores[given, at])][:_COMPARED]
        if len(best) < 2:
            continue
        own = table.part(best, np.array([at]))
        first, second = np.array(list(combinations(range(len(best)), 2))).T
        leads = added([(sign, own.cells.take(first)), (-sign, own.cells.take(second))])
        for one, other, lead, low, high in zip(
            first, second, leads.estimate, *leads.limits(alpha), strict=True
        ):
            differing = own.differing(one, other, 0)
            unstated = [name for name in differing if "" in own.stated(name)[[one, other], 0]]
            unbounded = [own.systems[place] for place in (one, other) if not own.bounded[place, 0]]
            compared = not (differing or unbounded)
            yield TotalsPair(
                benchmark=benchmark,
                system=own.systems[one],
                rival=own.systems[other],
                lead=number(lead) if compared else None,
                low=number(low) if compared else None,
                high=number(high) if compared else None,
                apart=bool(compared and low > 0),
                differing=[name for name in differing if name not in unstated],
                unstated=unstated,
                unbounded=unbounded,
            )
