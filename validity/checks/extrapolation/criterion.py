"""Do systems that score well here do well at the real work?"""

import math
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from validity.checks.common import system_correlations
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.wording import Remedy, Result, Wording, between
from validity.data.scope import Scope
from validity.problems import counted
from validity.record import Chart, Verdict, figure
from validity.stats.arrays import Floats, Mask
from validity.stats.correlations import MIN_SYSTEMS, Correlations, spearman
from validity.stats.order import descending
from validity.stats.planning import growth_to_settle

_LEADERS = 10


class CriterionOptions(Options):
    outcome: NumberColumn
    """A column of `systems` with each one's result in real use. More is better, unless `metrics`
    declares otherwise."""
    top: int | None = Field(None, ge=3)
    """Only the best so many on the benchmark, of those with an outcome. Ties are all kept."""


@dataclass(frozen=True)
class Facts:
    correlation: Correlations
    leaders: Correlations | None  # where the statistic is of the whole field
    lacking: int  # systems with a score and no outcome


def measure(scope: Scope, options: CriterionOptions) -> Measurement[Facts]:
    scores, column = system_correlations.merits(scope), options.outcome
    outcome = system_correlations.outside(scope, column, "outcome")
    both = system_correlations.need_spread(scores, outcome, column)
    best = _best(scores, both, options.top or min(_LEADERS, max(int(both.sum()) // 2, 3)))
    if options.top:
        system_correlations.need_spread(scores[best], outcome[best], column)
    whole, leaders = Correlations([(scores, outcome)]), None
    if best.sum() < both.sum() and not math.isnan(spearman(scores[best], outcome[best])):
        leaders = Correlations([(scores[best], outcome[best])])
    main = leaders if options.top and leaders else whole
    found = {"all": whole} | ({f"the best {best.sum()}": leaders} if leaders else {})
    order = [at for at in descending(scores) if both[at]]
    tables = {
        "correlations": Table(
            f"Rank correlation with {column}",
            {
                "among": list(found),
                "systems": [own.count[0] for own in found.values()],
                "correlation": [own.estimate[0] for own in found.values()],
                "low": [own[0].low for own in found.values()],
                "high": [own[0].high for own in found.values()],
            },
        ),
        "systems": Table(
            f"Scores and {column}",
            {
                "system": [scope.systems[at] for at in order],
                "score": scope.sign * scores[order],
                "outcome": system_correlations.direction_of(scope, column) * outcome[order],
            },
            {"score": "score"},
        ),
    }
    charts = [
        Chart(
            kind="scatter",
            title=tables["systems"].title,
            table="systems",
            x="score",
            y="outcome",
            series="system",
        ),
        intervals_chart(
            tables["correlations"].title, "correlations", "correlation", "among", reference=0
        ),
    ]
    lacking = int((~np.isnan(scores) & ~both).sum())
    return Measurement(
        main[0],
        Facts(main, None if options.top else leaders, lacking),
        tables,
        charts,
        reservations=system_correlations.reservations(scope, best if options.top else both),
    )


def _best(scores: Floats, among: Mask, count: int) -> Mask:
    rounded = scores.round(12)
    best: Mask = among & (rounded >= np.sort(rounded[among])[-count:][0])
    return best


def describe(result: Result[CriterionOptions, Facts]) -> Wording:
    facts, options, found = result.facts, result.options, result.statistic
    count, column = int(facts.correlation.count[0]), options.outcome
    summary = (
        f"{'Among the leaders, the' if options.top else 'The'} scores and {column} have a rank "
        f"correlation of {system_correlations.said(found, count)}. At least {result.limit} is needed, where 1 "
        "is the same order."
    )
    if facts.leaders and facts.leaders.count[0] >= MIN_SYSTEMS:
        leaders = facts.leaders[0]
        summary += (
            f" Among the best {facts.leaders.count[0]}, where choices are made, it is "
            f"{figure(leaders.estimate, 'number')} ({between(leaders, 'number')})."
        )
    if facts.lacking:
        summary += f" This leaves out {counted(facts.lacking, 'system')} with no {column}."
    if result.supported:
        return Wording(summary)
    assert found.low is not None and found.high is not None
    whom = "the leaders" if options.top else "these systems"
    instead = (
        f"Among {whom}, better scores go with better {column}: the rank correlation lies in the "
        f"range {between(found, 'number')}."
        if found.low > 0
        else f"The scores rank {whom} on this benchmark, and are not shown to predict {column}."
    )
    if result.main is Verdict.REFUTED:
        remedy = "Try the candidates on the real work, or build items that are closer to it."
        if found.high < 0:
            remedy += (
                f" If less is better, declare `metrics: {{{column}: {{higher_is_better: false}}}}`."
            )
        return Wording(summary, instead, remedy)
    more = system_correlations.add_systems(
        count,
        growth_to_settle(facts.correlation, floor=result.threshold),
        f"settle whether the scores predict {column}",
    )
    if options.top and more.more:
        more = Remedy(f"{more.text} They must be as good as the leaders: raise `top`.", more.more)
    return Wording(summary, instead, more)


CHECK = Check(
    name="criterion",
    stage="extrapolation",
    question="Do systems that score well here do well at the real work?",
    assumes=lambda options: (
        f"Among {f'the best {options.top} systems' if options.top else 'systems like these'}, a "
        f"better {{metric}} goes with a better {options.outcome}."
    ),
    answers=["transfer"],
    options=CriterionOptions,
    needs=[needs.rivals, needs.direction, needs.sound_rows],
    measure=measure,
    describe=describe,
    statistic="rank correlation with the outcome",
    unit="number",
    bar=Bar("at_least", (0.5, 0.7, 0.8)),
    method=f"{system_correlations.METHOD} A wide field can correlate well while its leaders do not: `top` asks "
    "about them.",
    whole_field=True,
    outlasts_failures=True,
)
