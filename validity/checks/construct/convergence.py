"""Do the scores agree with other measures of the ability, more than with measures of others?"""

from functools import partial
from itertools import product
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from validity.checks.common import system_correlations
from validity.checks.construct import convergence_text as text
from validity.checks.construct.convergence_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import (
    heatmap_chart,
    intervals_chart,
    with_limits,
)
from validity.checks.core.measurement import Bar, Condition, Measurement, Table
from validity.checks.core.options import NumberColumn, Options
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.stats.arrays import Floats
from validity.stats.correlations import Correlations, Excesses, spearman
from validity.stats.planning import growth_to_settle


class ConvergenceOptions(Options):
    same: Annotated[Some[NumberColumn], Field(min_length=1)]
    """Columns of `systems` that measure the same ability. More is better, unless `metrics` declares
    otherwise."""
    different: Some[NumberColumn] = []
    """Columns of `systems` that measure something else, in either direction."""

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        named = [*self.same, *self.different]
        if twice := [name for name in named if named.count(name) > 1]:
            raise ValueError(f"`{twice[0]}` is named twice. Keep one.")
        return self


def measure(scope: Scope, options: ConvergenceOptions) -> Measurement[Facts]:
    scores, used = system_correlations.merits(scope), np.zeros(len(scope.systems), dtype=bool)
    columns = {
        name: system_correlations.outside(scope, name, key)
        for key, names in (("same", options.same), ("different", options.different))
        for name in names
    }
    for name, values in columns.items():
        used |= system_correlations.need_spread(scores, values, name)
    pairs, triples = [], []
    for same, different in product(options.same, options.different):
        common = np.where(np.isnan(columns[same] + columns[different]), np.nan, scores)
        if any(np.isnan(spearman(common, columns[name])) for name in (same, different)):
            raise text.too_few_with_both(same, different)
        # To fall as another measure rises is also to track it.
        pairs += [(same, different)] * 2
        triples += [(scores, columns[same], sign * columns[different]) for sign in (1, -1)]
    alike = Correlations([(scores, columns[name]) for name in options.same])
    excesses = Excesses(triples) if triples else None
    unrelated = {name: spearman(scores, columns[name]) for name in options.different}
    return Measurement(
        alike.smallest(),
        Facts(options.same, alike, excesses, pairs, unrelated, partial(_growth, alike, excesses)),
        _tables(scope, scores, columns, options),
        [
            intervals_chart(text.CORRELATIONS, "correlations", "correlation", "with", reference=0),
            heatmap_chart(text.MATRIX, "matrix", "with", "measure", "correlation"),
        ],
        {"distinct": Condition(excesses.smallest(), Bar.fixed("above", 0))} if excesses else {},
        reservations=system_correlations.reservations(scope, used),
    )


def _tables(
    scope: Scope, scores: Floats, columns: dict[str, Floats], options: ConvergenceOptions
) -> dict[str, Table]:
    each = Correlations([(scores, values) for values in columns.values()])
    measures = {scope.metric.name: scores, **columns}
    cells = list(product(measures, repeat=2))
    return {
        "correlations": Table(
            text.CORRELATIONS,
            {
                "with": list(columns),
                "ability": ["same" if name in options.same else "different" for name in columns],
                "systems": each.count,
                **with_limits("correlation", each),
            },
        ),
        "matrix": Table(
            text.MATRIX,
            {
                "measure": [first for first, _ in cells],
                "with": [second for _, second in cells],
                "correlation": [spearman(measures[a], measures[b]) for a, b in cells],
            },
        ),
    }


def _growth(same: Correlations, excesses: Excesses | None, threshold: float) -> float | None:
    parts = [(same, threshold), *([(excesses, 0.0)] if excesses else [])]
    # One failure is enough to refute, but support needs both parts.
    failing = [(effects, floor) for effects, floor in parts if effects.estimate.min() < floor]
    growths = [growth_to_settle(effects, floor) or np.inf for effects, floor in failing or parts]
    growth = min(growths) if failing else max(growths)
    return growth if np.isfinite(growth) else None


CHECK = Check(
    name="convergence",
    stage="construct",
    answers=["wrong-construct"],
    options=ConvergenceOptions,
    needs=[needs.item_means, needs.rivals, needs.direction, needs.sound_rows],
    measure=measure,
    unit="number",
    bar=Bar("at_least", (0.5, 0.6, 0.7)),
    whole_field=True,
    outlasts_failures=True,
    **text.WORDS,
)
