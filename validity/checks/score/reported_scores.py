"""Do the published scores follow from the results?"""

import re
from typing import Any

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table
from validity.checks.core.measurement import Bar, Measurement
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.unknowns import completed
from validity.checks.core.usual_columns import named, numbers_in, squeezed
from validity.checks.score import reported_scores_text as text
from validity.checks.score.reported_scores_text import Facts, Way
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Floats, row_means
from validity.stats.effects import Interval
from validity.stats.order import descending

_USUAL = ("reported", "reported_score", "published_score")
_SOURCE = "(reported|published|official|leaderboard|claimed|paper)"
# Of ways that come equally near, the first is taken.
_WAYS = Way(False, False), Way(True, True), Way(True, False), Way(False, True)


class ReportedOptions(Options):
    reported: NumberColumn | None = None
    """The column of `systems` that holds each published score. By default `reported`,
    `published_score` or the like."""


def measure(scope: Scope, options: ReportedOptions) -> Measurement[Facts]:
    column = options.reported or next(iter(_usual(scope)), None)
    if column is None:
        raise text.none_published(_USUAL[0])
    needs.no_outcome(scope, column, "reported", text.list_scores(_USUAL[0]))
    scope.system_labels(column)  # there must be one value per system
    reported = scope.system_numbers(column)
    if percentages := _in_percent(scope, reported):
        reported = reported / 100
    known = ~np.isnan(reported + row_means(scope.matrix))
    if not known.any():
        raise text.nothing_to_compare(column)
    way, recomputed = min(
        _recomputations(scope).items(),
        key=lambda way: np.nan_to_num(np.abs(reported - way[1])[known], nan=np.inf).max().round(12),
    )
    gaps = reported - recomputed
    order = np.flatnonzero(known)[descending(np.abs(gaps[known]))]
    names, worst = np.array(scope.systems, dtype=object), scope.ends[0]
    at_worst = np.nan_to_num(completed(scope).matrix, nan=worst).mean(axis=1)
    table = ordered_table(
        text.SYSTEMS,
        order,
        {"system": names},
        {"reported": reported, "recomputed": recomputed, "gap": gaps},
        most=2000,
    )
    chart = Chart(
        kind="scatter",
        title=text.SCATTER,
        table="systems",
        x="recomputed",
        y="reported",
        series="system",
    )
    return Measurement(
        Interval(float(abs(gaps[order[0]]))),
        Facts(
            column,
            list(names[order]),
            reported[order],
            recomputed[order],
            np.abs(gaps[order]),
            abs(reported - at_worst)[order[0]],
            list(names[~known]),
            percentages,
            way,
        ),
        {"systems": table},
        [chart],
        at_best=Verdict.SUPPORTED if known.all() else Verdict.UNTESTED,
        read=[column],
    )


def _in_percent(scope: Scope, reported: Floats) -> bool:
    given = reported[~np.isnan(reported)]
    return bool(
        scope.scale == (0, 1) and len(given) and np.median(given) > 1 and given.max() <= 100
    )


def _recomputations(scope: Scope) -> dict[Way, Floats]:
    """A published score need not follow a claim's `where`, nor the argument's `weights`."""
    dataset = scope.dataset
    by_system = [found for found in scope.filters if dataset.level(found.column) == "system"]
    whole = Scope.of(dataset, scope.metric.name, by_system)
    ways = {}
    for rows, all_rows in {whole: True, scope: False}.items():
        places = [rows.systems.index(system) for system in scope.systems]
        ways[Way(all_rows, weighted=False)] = row_means(rows.matrix)[places]
        if dataset.spec.weights:
            ways[Way(all_rows, weighted=True)] = scores_of(rows).estimate[places]
    return {way: ways[way] for way in _WAYS if way in ways}


def _usual(scope: Scope) -> list[str]:
    """Such a column speaks of the headline metric alone."""
    if scope.metric.name != scope.dataset.headline:
        return []
    what = f"(score|acc|accuracy|passrate|result|{re.escape(squeezed(scope.dataset.score_name))})"
    others = [
        name
        for name in named(scope, f"{_SOURCE}{what}?|{what}{_SOURCE}")
        for values in [numbers_in(scope.rows, name)]
        # `published` may be a flag or a year.
        if scope.dataset.level(name) == "system"
        and ((values > 0) & (values != 1) & (values <= 100)).any()
    ]
    return list(dict.fromkeys([*filter(scope.has, _USUAL), *others]))


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{"reported": name} for name in _usual(scope)]


CHECK = Check(
    name="reported-scores",
    stage="score",
    answers=["misreporting"],
    options=ReportedOptions,
    needs=[needs.items, needs.item_means, needs.second_item, needs.sound_rows, needs.scale],
    measure=measure,
    unit="score",
    bar=Bar("at_most", (0.005, 0.005, 0.005), of_scale=True),
    weighted=True,
    draft=_draft,
    **text.WORDS,
)
