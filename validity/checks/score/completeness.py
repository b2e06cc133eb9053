"""Did every system get a score on every item?"""

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Options
from validity.checks.score import completeness_text as text
from validity.checks.score.completeness_text import Facts
from validity.data.cells import names_of
from validity.data.dataset import Filter
from validity.data.scope import Scope, passing
from validity.problems import listed
from validity.record import Chart
from validity.stats.arrays import Mask, row_means
from validity.stats.effects import Interval


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    expected = sorted({*names_of(scope.rows.labels("item")), *(scope.listed_items or [])})
    runs = scope.runs
    cells, _, _ = scope.rows.by_run()
    starts = np.arange(len(scope.systems) + 1, dtype=cells.dtype) * len(scope.items)
    scored = np.diff(np.searchsorted(cells, starts))
    shares = scored / (runs * len(expected))
    lacking = runs * len(expected) - scored
    seen = ~np.isnan(scope.matrix)
    common = seen.all(axis=0)
    order = np.argsort(shares, kind="stable")
    names = np.array(scope.systems, dtype=object)
    identical = _identical(scope)
    tables = {
        "systems": Table(
            text.SYSTEMS,
            {
                "system": names[order],
                "complete": shares[order],
                "runs": runs[order],
                "results lacking": lacking[order],
                "items lacking": [listed(_lacks(scope, expected, seen[at])) for at in order],
                "score": row_means(scope.matrix)[order],
                "score on common items": row_means(scope.matrix[:, common])[order],
            },
            {"complete": "share", "score": "score", "score on common items": "score"},
        )
    }
    if identical:
        tables["identical"] = Table(text.IDENTICAL, {"systems": [listed(g, 20) for g in identical]})
    facts = Facts(
        worst=names[order[0]],
        items=len(expected),
        common=int(common.sum()),
        lacking={names[at]: int(lacking[at]) for at in order if lacking[at]},
        identical=identical,
    )
    chart = Chart(kind="bars", title=text.PRESENT, table="systems", x="complete", y="system")
    return Measurement(
        Interval(float(shares.min())),
        facts,
        tables,
        [chart] if lacking.any() else [],
        reservations=_reservations(scope),
    )


def _lacks(scope: Scope, expected: list[str], seen: Mask) -> list[str]:
    if seen.sum() == len(expected):
        return []
    has = {scope.items[at] for at in np.flatnonzero(seen)}
    return [item for item in expected if item not in has]


def _identical(scope: Scope) -> list[list[str]]:
    """Possibly one file saved under two names. Constant results can match by themselves."""
    groups: dict[bytes, list[str]] = {}
    for system, row in zip(scope.systems, scope.matrix, strict=True):
        scores = row[~np.isnan(row)]
        if len(scores) >= 20 and np.ptp(scores) > 0:
            groups.setdefault(np.nan_to_num(row, nan=np.inf).tobytes(), []).append(system)
    return [group for group in groups.values() if len(group) > 1]


def _reservations(scope: Scope) -> list[str]:
    if scope.listed_items is not None:
        return []
    if len(scope.dataset.systems) == 1:
        return [text.NO_LIST]
    any_system: list[Filter] = [
        f for f in scope.filters if scope.dataset.level(f.column) != "system"
    ]
    if len(any_system) < len(scope.filters):
        run_by_some = np.unique(
            scope.dataset.labels("item").codes[passing(scope.dataset, any_system)]
        )
        if (more := len(run_by_some) - len(scope.items)) > 0:
            return [text.run_by_others(more)]
    return []


CHECK = Check(
    name="completeness",
    stage="score",
    answers=["missing-results"],
    options=Options,
    needs=[needs.items],
    measure=measure,
    unit="share",
    bar=Bar("at_least", (0.90, 0.95, 0.99)),
    draft=as_it_is,
    **text.WORDS,
)
