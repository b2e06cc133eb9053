"""Do the scores agree with other measures of the ability, more than with measures of others?"""

from functools import partial
from itertools import product
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from validity.checks.common import system_correlations
from validity.checks.common.other_tests import OtherTest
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
from validity.checks.core.options import Measure, Options, setting_of
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.stats.arrays import Floats
from validity.stats.correlations import MIN_SYSTEMS, Correlations, Excesses, having, spearman
from validity.stats.planning import growth_to_settle

_AGREES = Bar("at_least", (0.5, 0.6, 0.7))
# Error in what is held fixed leaves a correlation behind, so one above zero would show little.
_REMAINS = Bar("at_least", (0.3, 0.4, 0.5))


class ConvergenceOptions(Options):
    same: Annotated[Some[Measure], Field(min_length=1)]
    """Columns of `systems` that measure the same ability. More is better, unless `metrics` declares
    otherwise. Here and below, the name of another data set stands for each system's score on it."""
    different: Some[Measure] = []
    """Columns of `systems` that measure something else, in either direction."""
    beyond: Some[Measure] = []
    """Columns of `systems` to hold fixed, such as general ability or size. The statistic is then
    the correlation that remains."""

    _tests: dict[str, OtherTest] = PrivateAttr(default_factory=dict)

    @property
    def tests(self) -> dict[str, OtherTest]:
        """The measures that are data sets."""
        return self._tests

    @model_validator(mode="after")
    def _each_once(self, info: ValidationInfo) -> Self:
        named = [*self.same, *self.different, *self.beyond]
        if twice := [name for name in named if named.count(name) > 1]:
            raise ValueError(f"`{twice[0]}` is named twice. Keep one.")
        setting = setting_of(info)
        for name in named:
            if (other := setting.others.get(name)) is not None and name not in setting.columns:
                self._tests[name] = OtherTest(name, other)
        return self


def measure(scope: Scope, options: ConvergenceOptions) -> Measurement[Facts]:
    scores, used = system_correlations.merits(scope), np.zeros(len(scope.systems), dtype=bool)
    columns = {
        name: options.tests[name].merits(scope, key)
        if name in options.tests
        else system_correlations.outside(scope, name, key)
        for key in ("same", "different", "beyond")
        for name in getattr(options, key)
    }
    held, families = [columns[name] for name in options.beyond], families_of(scope)
    known = np.where(having(scores, *held), scores, np.nan)
    for name in options.beyond:
        system_correlations.need_spread(scores, columns[name], name)
    for name in (*options.same, *options.different):
        both = system_correlations.need_spread(scores, columns[name], name) & having(known)
        if np.isnan(spearman(known, columns[name])):
            raise text.too_few_with_all([name, *options.beyond])
        if both.sum() >= MIN_SYSTEMS and np.isnan(spearman(known, columns[name], held)):
            raise text.nothing_left(name, options.beyond)
        used |= both
    pairs, triples = [], []
    for same, different in product(options.same, options.different):
        common = np.where(having(columns[same], columns[different]), known, np.nan)
        if any(np.isnan(spearman(common, columns[name])) for name in (same, different)):
            raise text.too_few_with_all([same, different, *options.beyond])
        # To fall as another measure rises is also to track it.
        pairs += [(same, different)] * 2
        triples += [(scores, columns[same], sign * columns[different]) for sign in (1, -1)]
    paired = [(scores, columns[name]) for name in options.same]
    alike = Correlations(paired, families, held)
    plain = Correlations(paired, families) if held else None
    excesses = Excesses(triples, families, held) if triples else None
    unrelated = {name: spearman(scores, columns[name], held) for name in options.different}
    also = {"distinct": Condition(excesses.smallest(), Bar.fixed("above", 0))} if excesses else {}
    tables = _tables(scope, scores, columns, options)
    charts = [
        intervals_chart(text.CORRELATIONS, "correlations", "correlation", "with", reference=0),
        heatmap_chart(text.MATRIX, "matrix", "with", "measure", "correlation"),
    ]
    if plain:
        # Holding something fixed must not be a way round the usual bar.
        also["plain"] = Condition(plain.smallest(), _AGREES, refutes=bool(alike.enough().all()))
        tables = {"remaining": _remaining(scope, scores, columns, options), **tables}
        title = tables["remaining"].title
        charts[0] = intervals_chart(title, "remaining", "correlation", "with", reference=0)
    growth = partial(_growth, alike, excesses)
    lacking = int((having(scores) & ~having(known)).sum())
    reservations = system_correlations.reservations(scope, used)
    for name, test in options.tests.items():
        reservations += test.reservations(scope, same=name in options.same)
    return Measurement(
        alike.smallest(),
        Facts(options.same, alike, excesses, pairs, unrelated, growth, plain, lacking),
        tables,
        charts,
        also,
        reservations=reservations,
        bar=_REMAINS if held else None,
        label=text.REMAINING if held else None,
    )


def _remaining(
    scope: Scope, scores: Floats, columns: dict[str, Floats], options: ConvergenceOptions
) -> Table:
    names, held = [*options.same, *options.different], [columns[name] for name in options.beyond]
    each = Correlations([(scores, columns[name]) for name in names], families_of(scope), held)
    return Table(text.remaining_title(options.beyond), _rows(names, each, options))


def _rows(names: list[str], each: Correlations, options: ConvergenceOptions) -> dict[str, Any]:
    roles = dict.fromkeys(options.same, "same") | dict.fromkeys(options.beyond, "held fixed")
    return {
        "with": names,
        "ability": [roles.get(name, "different") for name in names],
        "systems": each.count,
        **with_limits("correlation", each),
    }


def _tables(
    scope: Scope, scores: Floats, columns: dict[str, Floats], options: ConvergenceOptions
) -> dict[str, Table]:
    each = Correlations([(scores, values) for values in columns.values()], families_of(scope))
    measures = {scope.metric.name: scores, **columns}
    cells = list(product(measures, repeat=2))
    return {
        "correlations": Table(text.CORRELATIONS, _rows(list(columns), each, options)),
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
    bar=_AGREES,
    whole_field=True,
    outlasts_failures=True,
    **text.WORDS,
)
