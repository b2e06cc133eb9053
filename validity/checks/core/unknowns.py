"""Results that are missing, unscored or failed. Support must not be owed to them.

A check only declares its `Exposure`. Where it would be supported, it is measured again on other
readings of the data, and must hold on each:

| Reading | For | If support is lost |
|---|---|---|
| `blank`: a blank row for each missing one | a check that declares no `favouring` | inconclusive |
| `worst`: missing and unscored results at the ends of the scale | one that does | inconclusive |
| `sound`: failed rows unscored | `outlasts_failures` | inconclusive |
| `sound_at_worst`: failed rows at the ends too | both | a reservation |
| `opposed`: unknown results best in one group, else worst | one with `groups` | a reservation |

And nothing is supported where most rows failed.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from validity.checks.core.measurement import Measurement, Outcome, Retests
from validity.data.cells import among, names_of
from validity.data.dataset import Filling
from validity.data.expected import Missing, missing_from
from validity.data.restoring import with_blank_rows
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.arrays import Floats, Mask, occurring
from validity.stats.means import Bounds

# For each retest, the systems whose unknown results get the best score. The rest get the worst.
Favouring = Callable[[Scope, Any, Measurement[Any]], Sequence[Collection[str]]]
# With no scale, an unknown result lies this many times beyond the known ones.
_FAR = 1e6
_MOST_GROUPS = 20


def either_end(scope: Scope, options: Any, measured: Measurement[Any]) -> list[Collection[str]]:
    """For a level, a gap or a change, which could be hidden at either end of the scale."""
    return [(), scope.systems]


def at_best(scope: Scope, options: Any, measured: Measurement[Any]) -> list[Collection[str]]:
    """For what should not succeed."""
    return [scope.systems]


def against(leaders: Callable[[Scope, Any, Measurement[Any]], Collection[str]]) -> Favouring:
    """For the lead of some systems over the rest."""
    return lambda scope, options, measured: [
        set(scope.systems).difference(leaders(scope, options, measured))
    ]


@dataclass(frozen=True)
class Exposure:
    """How unknown results could hurt a check. Every callable here is given the check's options."""

    favouring: Favouring | None = None
    together: bool = False  # the systems are compared, so each owes all that any of them ran
    probes: Callable[[Any], bool] = lambda options: False  # it reads the other variants too
    # What it reads in place of the scope's metric: metrics (None), or outcomes between these ends.
    columns: Callable[[Any], Mapping[str, Bounds | None]] | None = None
    groups: Callable[[Any], str] | None = None  # the column between whose values it seeks a gap
    only: str | None = None  # the one condition that must hold at worst, if not the whole check
    failed_are_unknown: bool = False  # for a check that a crash would help
    # In place of a measurement of each, one of all the readings that `favouring` gives.
    measure: Callable[[Sequence[Scope], Any, Measurement[Any]], Measurement[Any]] | None = None
    reads_outcomes: bool = True

    @classmethod
    def at_either_end(cls) -> "Exposure":
        """For a check in another package."""
        return cls(either_end)


# For a check of the items' texts, say, to which a blank row would add nothing.
NO_OUTCOMES = Exposure(reads_outcomes=False)


def retests(
    scope: Scope,
    options: Any,
    measured: Measurement[Any],
    exposure: Exposure,
    run: Callable[[Scope], Outcome],
    *,
    outlasts_failures: bool,
) -> Retests:
    """Each is worked out only when asked for, since it can cost as much again."""
    concerned = scope.among(measured.systems or scope.systems)
    columns = exposure.columns(options) if exposure.columns else {scope.metric.name: None}
    probes = exposure.probes(options)

    def missing() -> Missing:
        return missing_from(concerned, exposure.together, probes)

    def restored() -> Scope:
        return _restored(scope, missing(), columns, borrow=bool(exposure.favouring))

    def blank() -> list[Outcome] | None:
        if exposure.favouring or not (exposure.reads_outcomes and missing()):
            return []
        return None if missing().too_many else [run(restored())]

    def at_ends(failed: bool) -> list[Outcome] | None:
        if exposure.favouring is None:
            return []
        if not (missing() or _any_unknown(concerned, columns, probes, failed)):
            return []
        if missing().too_many:
            return None
        whole, favouring = restored(), exposure.favouring(scope, options, measured)
        readings = (_filled(whole, scope, columns, "system", some, failed) for some in favouring)
        if exposure.measure:
            return [exposure.measure(list(readings), options, measured)]
        return [_only(run(reading), exposure.only) for reading in readings]

    def opposed() -> list[Outcome]:
        if exposure.groups is None or not found.worst():
            return []
        whole, column = restored(), exposure.groups(options)
        unknown = whole.all_rows.select(np.isnan(whole.all_rows.score))
        groups = names_of(unknown.labels(column))[:_MOST_GROUPS]
        return [run(_filled(whole, scope, columns, column, [one], False)) for one in groups]

    def sound() -> list[Outcome]:
        again = without_failed(scope, columns) if outlasts_failures else scope
        return [] if again is scope else [run(again)]

    found = Retests(
        mostly_failed=bool(concerned.all_rows.failed.mean() > 0.5),
        blank=cache(blank),
        worst=cache(lambda: at_ends(exposure.failed_are_unknown)),
        sound=cache(sound),
        sound_at_worst=cache(lambda: at_ends(True) if found.sound() else []),
        opposed=cache(opposed),
        missing=missing,
        unbounded=[n for n, ends in columns.items() if not (ends or scope.dataset.metric(n).scale)],
    )
    return found


def without_failed(scope: Scope, columns: Collection[str] = ()) -> Scope:
    """With every failed row unscored. Itself, if none of them has a score."""
    return scope.once(_without_failed, frozenset({scope.metric.name, *columns}))


def completed(scope: Scope, *, best: bool = False) -> Scope:
    """With every unknown result at one end of the scale, and all systems held to the same items."""
    columns, missing = {scope.metric.name: None}, missing_from(scope, True)
    if not (missing or _any_unknown(scope, columns, False, False)):
        return scope
    whole = scope if missing.too_many else _restored(scope, missing, columns, borrow=True)
    return _filled(whole, scope, columns, "system", scope.systems if best else (), False)


def at_either_end(scope: Scope) -> tuple[Scope, Scope]:
    """With the unscored and failed rows at the worst end of the scale, and at the best."""
    columns = {scope.metric.name: None}
    worst, best = (_filled(scope, scope, columns, "system", s, True) for s in ((), scope.systems))
    return worst, best


def has_unknowns(scope: Scope) -> bool:
    """Some result that enters these systems' scores is unscored or missing."""
    return _any_unknown(scope, {scope.metric.name: None}, False, False) or bool(
        missing_from(scope, True)
    )


def _without_failed(scope: Scope, columns: frozenset[str]) -> Scope:
    dataset = scope.dataset
    if not scope.all_rows.failed.any():
        return scope
    outcomes = _of_rows(scope, {*columns, *dataset.declared})
    values = {name: dataset.metric(name).values for name in outcomes}
    if all(np.isnan(numbers[dataset.failed & scope.mask]).all() for numbers in values.values()):
        return scope
    return scope.on(
        dataset.revised({n: np.where(dataset.failed, np.nan, v) for n, v in values.items()})
    )


def _of_rows(scope: Scope, columns: Collection[str]) -> list[str]:
    """A system's list price, say, is known whatever it ran."""
    return sorted(name for name in columns if scope.dataset.level(name) == "row")


def _restored(scope: Scope, missing: Missing, columns: Collection[str], *, borrow: bool) -> Scope:
    """Rows that will get a score `borrow` their other cells, or a check might pass over them."""
    if not missing:
        return scope
    outcomes = _of_rows(scope, columns)
    return scope.on(
        with_blank_rows(scope.dataset, missing, scope.metric.name, outcomes, borrow=borrow)
    )


def _unknown(scope: Scope, column: str, ends: Bounds | None, failed: bool) -> Mask:
    """Of all the data set's rows."""
    dataset = scope.dataset
    blank: Mask = np.isnan(dataset.metric(column).values)
    if ends:  # on a row that ran and was scored, a blank says that the column does not apply
        blank &= dataset.failed | np.isnan(scope.metric.values)
    elif column != scope.metric.name:  # such a metric may apply to only some items
        item = dataset.labels("item")
        blank &= occurring(item.codes[~blank], len(item.categories))[item.codes]
    return blank | dataset.failed if failed else blank


def _any_unknown(
    scope: Scope, columns: Mapping[str, Bounds | None], probes: bool, failed: bool
) -> bool:
    rows = scope.all_rows if probes else scope.rows
    if scope.metric.name in columns and scores_of(scope).has_unknowns:
        return True
    return any(rows.of(_unknown(scope, *column, failed)).any() for column in columns.items())


def _filled(
    scope: Scope,
    recorded: Scope,
    columns: Mapping[str, Bounds | None],
    by: str,
    favoured: Collection[str],
    failed: bool,
) -> Scope:
    """Unknown results are best where the column `by` has a `favoured` value, and else worst."""
    dataset, values = scope.dataset, dict[str, Floats]()
    lucky, filling = among(dataset.labels(by), favoured), None
    for name in _of_rows(scope, columns):
        metric, unknown = dataset.metric(name), _unknown(scope, name, columns[name], failed)
        ends = columns[name] or metric.scale or _far_beyond(metric.values)
        worst, best = ends[::-1] if metric.higher_is_better is False else ends
        values[name] = metric.values.copy()
        values[name][unknown] = np.where(lucky[unknown], best, worst)
        filling = Filling(unknown, lucky) if name == dataset.headline else filling
    return scope.on(dataset.revised(values, filling=filling), recorded.dataset)


def _far_beyond(values: Floats) -> Bounds:
    far = _FAR * (float(np.fmax.reduce(np.abs(values), initial=0)) or 1)
    return -far, far


def _only(outcome: Outcome, condition: str | None) -> Outcome:
    return replace(outcome, decided_by=condition) if isinstance(outcome, Measurement) else outcome
