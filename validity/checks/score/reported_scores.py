"""Do the published scores follow from the results?"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table
from validity.checks.core.measurement import Bar, Measurement, Untested
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.usual_columns import named, numbers_in, squeezed
from validity.checks.core.wording import Result, Wording
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Chart, Verdict, figure
from validity.scoring import scores_of
from validity.stats.arrays import Floats, row_means
from validity.stats.effects import Interval
from validity.stats.order import descending

_USUAL = ("reported", "reported_score", "published_score")
_SOURCE = "(reported|published|official|leaderboard|claimed|paper)"
_BAR = Bar("at_most", (0.005, 0.005, 0.005), of_scale=True)
_REMEDY = "List each system's published score in the `systems` table (column `{}`)."


class ReportedOptions(Options):
    reported: NumberColumn | None = None
    """The column of `systems` that holds each published score. By default `reported`,
    `published_score` or the like."""


@dataclass(frozen=True)
class Facts:
    column: str
    systems: list[str]  # the largest gap first, as are the arrays
    reported: Floats
    recomputed: Floats
    at_worst: Floats  # with unscored rows and missing items counted as wrong
    lacking: list[str]
    readings: list[str]


def measure(scope: Scope, options: ReportedOptions) -> Measurement[Facts]:
    column = options.reported or next(iter(_usual(scope)), None)
    if column is None:
        raise Untested("No published scores are given.", _REMEDY.format(_USUAL[0]))
    needs.no_outcome(scope, column, "reported", _REMEDY.format(_USUAL[0]))
    scope.system_labels(column)  # there must be one value per system
    reported, readings = _on_scale(scope, scope.system_numbers(column))
    known = ~np.isnan(reported + row_means(scope.matrix))
    if not known.any():
        raise Untested(
            f"No system has both scored results and a value of `{column}`.", _REMEDY.format(column)
        )
    reading, recomputed = min(
        _recomputations(scope).items(),
        key=lambda way: np.nan_to_num(np.abs(reported - way[1])[known], nan=np.inf).max().round(12),
    )
    gaps = reported - recomputed
    order = np.flatnonzero(known)[descending(np.abs(gaps[known]))]
    names, worst = np.array(scope.systems, dtype=object), scope.ends[0]
    at_worst = np.nan_to_num(scope.filled(worst), nan=worst).mean(axis=1)
    table = ordered_table(
        "Published scores, and those that the results give",
        order,
        {"system": names},
        {"reported": reported, "recomputed": recomputed, "gap": gaps},
        most=2000,
    )
    chart = Chart(
        kind="scatter",
        title="Published against recomputed scores",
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
            at_worst[order],
            list(names[~known]),
            [*readings, *filter(None, [reading])],
        ),
        {"systems": table},
        [chart],
        at_best=Verdict.SUPPORTED if known.all() else Verdict.UNTESTED,
        read=[column],
    )


def _on_scale(scope: Scope, reported: Floats) -> tuple[Floats, list[str]]:
    given = reported[~np.isnan(reported)]
    if scope.scale == (0, 1) and len(given) and np.median(given) > 1 and given.max() <= 100:
        return reported / 100, ["The published figures are read as percentages."]
    return reported, []


def _recomputations(scope: Scope) -> dict[str, Floats]:
    """A published score need not follow a claim's `where`, nor the argument's `weights`."""
    dataset = scope.dataset
    by_system = [found for found in scope.filters if dataset.level(found.column) == "system"]
    whole = Scope.of(dataset, scope.metric.name, by_system)
    ways = {}
    for rows, which in {whole: "all the rows", scope: ""}.items():
        places = [rows.systems.index(system) for system in scope.systems]
        ways[which and f"Scores are recomputed on {which}."] = row_means(rows.matrix)[places]
        if dataset.spec.weights:
            weighted = f"Scores are recomputed {which and f'on {which}, '}with the `weights`."
            ways[weighted] = scores_of(rows).estimate[places]
    return dict(sorted(ways.items()))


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


def describe(result: Result[ReportedOptions, Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    gaps = np.abs(facts.reported - facts.recomputed)
    off = [
        name
        for name, gap in zip(facts.systems, gaps, strict=True)
        if not _BAR.passes(gap, result.threshold)
    ]
    asides = list(facts.readings)
    if facts.lacking:
        asides.append(f"There is nothing to compare for {listed(facts.lacking, 3)}.")
    if not off:
        whose = facts.systems[0] if len(gaps) == 1 else f"{len(gaps):,} systems"
        summary = (
            f"The results give the published score of {whose}, to within {result.limit}."
            if len(gaps) == 1
            else f"The results give the published scores of {whose}, to within {result.limit}."
        )
        return Wording(
            " ".join([summary, *asides]),
            f"The published figures follow from the results for {listed(facts.systems, 3)}.",
            f"Give the results and the published score (column `{facts.column}`) of "
            f"{listed(facts.lacking, 3)}, or narrow the claim with `about`.",
        )
    worst, ours = facts.systems[0], figure(facts.recomputed[0], unit)
    summary = (
        f"{worst} is listed at {figure(facts.reported[0], unit)}, but its results give {ours}: a "
        f"gap of {result.found}, where {result.limit} would pass for rounding."
    )
    if _BAR.passes(abs(facts.reported[0] - facts.at_worst[0]), result.threshold):
        summary += " The listed score is what comes of counting missing scores as wrong."
    if len(off) > 1:
        summary += f" In all, {len(off):,} of the {len(gaps):,} published scores differ."
    instead = f"On these results, {worst} scores {ours}."
    if sound := len(gaps) - len(off):
        instead += f" The published figures hold for {counted(sound, 'other system')}."
    return Wording(
        " ".join([summary, *asides]),
        instead,
        f"Ask which runs and items are behind the published figures of {listed(off, 3)}, and "
        "correct the figures or the results.",
    )


CHECK = Check(
    name="reported-scores",
    stage="score",
    question="Do the published scores follow from the results?",
    assumes="Each system's published score is the one that its results give.",
    answers=["misreporting"],
    options=ReportedOptions,
    needs=[needs.items, needs.second_item, needs.sound_rows, needs.scale],
    measure=measure,
    describe=describe,
    statistic="largest gap between a published score and the recomputed one",
    unit="score",
    bar=_BAR,
    method="A count. Each score is recomputed as the mean over items. Under a `where` or "
    "`weights`, it is recomputed both with and without them, and the way that comes nearest is "
    "used for every system.",
    weighted=True,
    draft=_draft,
)
