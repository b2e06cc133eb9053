"""Do systems that score well here do well at the real work?"""

import math
from functools import partial

import numpy as np
from pydantic import Field

from validity.checks.common import system_correlations
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, systems_scatter
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import NumberColumn, Options
from validity.checks.extrapolation import criterion_text as text
from validity.checks.extrapolation.criterion_text import Facts
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.stats.arrays import Floats, Mask
from validity.stats.correlations import Correlations, spearman
from validity.stats.order import descending
from validity.stats.planning import growth_to_settle

_LEADERS = 10


class CriterionOptions(Options):
    outcome: NumberColumn
    """A column of `systems` with each one's result in real use. More is better, unless `metrics`
    declares otherwise."""
    top: int | None = Field(None, ge=3)
    """Only the best so many on the benchmark, of those with an outcome. Ties are all kept."""


def measure(scope: Scope, options: CriterionOptions) -> Measurement[Facts]:
    scores, column = system_correlations.merits(scope), options.outcome
    outcome = system_correlations.outside(scope, column, "outcome")
    both = system_correlations.need_spread(scores, outcome, column)
    best = _best(scores, both, options.top or min(_LEADERS, max(int(both.sum()) // 2, 3)))
    if options.top:
        system_correlations.need_spread(scores[best], outcome[best], column)
    families = families_of(scope)
    whole, leaders = Correlations([(scores, outcome)], families), None
    if best.sum() < both.sum() and not math.isnan(spearman(scores[best], outcome[best])):
        leaders = Correlations([(scores[best], outcome[best])], families[best])
    main = leaders if options.top and leaders else whole
    found = [whole, leaders] if leaders else [whole]
    order = [at for at in descending(scores) if both[at]]
    tables = {
        "correlations": Table(
            text.correlations_title(column),
            {
                "among": [text.ALL, text.the_best(int(best.sum()))][: len(found)],
                "systems": [own.count[0] for own in found],
                "correlation": [own.estimate[0] for own in found],
                "low": [own[0].low for own in found],
                "high": [own[0].high for own in found],
            },
        ),
        "systems": Table(
            text.systems_title(column),
            {
                "system": [scope.systems[at] for at in order],
                "score": scope.sign * scores[order],
                "outcome": system_correlations.direction_of(scope, column) * outcome[order],
            },
            {"score": "score"},
        ),
    }
    charts = [
        systems_scatter(tables["systems"].title, "systems", "score", "outcome"),
        intervals_chart(
            tables["correlations"].title, "correlations", "correlation", "among", reference=0
        ),
    ]
    lacking = int((~np.isnan(scores) & ~both).sum())
    growth = partial(growth_to_settle, main)
    return Measurement(
        main[0],
        Facts(column, bool(options.top), main, None if options.top else leaders, lacking, growth),
        tables,
        charts,
        reservations=system_correlations.reservations(scope, best if options.top else both),
    )


def _best(scores: Floats, among: Mask, count: int) -> Mask:
    rounded = scores.round(12)
    best: Mask = among & (rounded >= np.sort(rounded[among])[-count:][0])
    return best


CHECK = Check(
    name="criterion",
    stage="extrapolation",
    answers=["transfer"],
    options=CriterionOptions,
    needs=[needs.item_means, needs.rivals, needs.direction, needs.sound_rows],
    measure=measure,
    unit="number",
    bar=Bar("at_least", (0.5, 0.7, 0.8)),
    whole_field=True,
    outlasts_failures=True,
    **text.WORDS,
)
