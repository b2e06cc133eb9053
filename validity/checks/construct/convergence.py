"""Do the scores agree with other measures of the ability, more than with measures of others?"""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from validity.checks.common import system_correlations
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, with_limits
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.problems import listed
from validity.record import Chart, Verdict, figure
from validity.stats.arrays import Floats
from validity.stats.correlations import Correlations, Excesses, spearman
from validity.stats.effects import Effects
from validity.stats.order import lowest_at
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


@dataclass(frozen=True)
class Facts:
    same: Correlations
    excesses: Excesses | None
    pairs: list[tuple[str, str]]  # for each excess: the same and the different column
    unrelated: dict[str, float]  # the correlation with each different column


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
            raise Untested(
                f"Too few systems that differ have both `{same}` and `{different}`.",
                "Get every measure for the same systems.",
            )
        # To fall as another measure rises is also to track it.
        pairs += [(same, different)] * 2
        triples += [(scores, columns[same], sign * columns[different]) for sign in (1, -1)]
    facts = Facts(
        Correlations([(scores, columns[name]) for name in options.same]),
        Excesses(triples) if triples else None,
        pairs,
        {name: spearman(scores, columns[name]) for name in options.different},
    )
    also = {}
    if facts.excesses:
        also["distinct"] = Condition(facts.excesses.smallest(), Bar.fixed("above", 0))
    tables = _tables(scope, scores, columns, options)
    return Measurement(
        facts.same.smallest(),
        facts,
        tables,
        [
            intervals_chart(
                tables["correlations"].title, "correlations", "correlation", "with", reference=0
            ),
            Chart(
                kind="heatmap",
                title=tables["matrix"].title,
                table="matrix",
                x="with",
                y="measure",
                value="correlation",
            ),
        ],
        also,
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
            "Rank correlations with the scores",
            {
                "with": list(columns),
                "ability": ["same" if name in options.same else "different" for name in columns],
                "systems": each.count,
                **with_limits("correlation", each),
            },
        ),
        "matrix": Table(
            "Rank correlations between all the measures",
            {
                "measure": [first for first, _ in cells],
                "with": [second for _, second in cells],
                "correlation": [spearman(measures[a], measures[b]) for a, b in cells],
            },
        ),
    }


def describe(result: Result[ConvergenceOptions, Facts]) -> Wording:
    facts, options = result.facts, result.options
    at = _deciding(facts.same, result.main)
    weakest = f", the least convincing of {len(options.same)}," if len(options.same) > 1 else ""
    summary = (
        f"The scores' rank correlation with {options.same[at]}{weakest} is "
        f"{system_correlations.said(facts.same[at], int(facts.same.count[at]))}. At least {result.limit} is "
        "needed, where 1 is the same order."
    )
    distinct, same, different = result.also.get("distinct"), "", ""
    if facts.excesses and distinct:
        same, different = facts.pairs[_deciding(facts.excesses, distinct)]
        strength = {Verdict.SUPPORTED: "clearly weaker", Verdict.REFUTED: "clearly stronger"}
        summary += (
            f" With {different}, which measures something else, it is "
            f"{figure(facts.unrelated[different], 'number')}: "
            f"{strength.get(distinct, 'not clearly weaker')}"
            f"{f' than with {same}' if weakest else ''}."
        )
    if result.supported:
        return Wording(summary)
    agreeing = [
        name
        for name, low in zip(options.same, facts.same.adjusted[0], strict=True)
        if low >= result.threshold
    ]
    if distinct is Verdict.REFUTED:
        instead = f"The scores track {different} more closely than {same}."
    elif result.main is Verdict.SUPPORTED:
        instead = (
            f"The scores agree with {listed(options.same)}, but may owe as much to {different}."
        )
    elif agreeing:
        instead = f"The scores agree with {listed(agreeing)} only."
    else:
        instead = f"The scores are not shown to measure the same thing as {listed(options.same)}."
    if result.verdict is Verdict.REFUTED:
        remedy = (
            "Study the systems on which the measures disagree. Then mend the items, or rename "
            "the ability."
        )
        return Wording(summary, instead, remedy)
    return Wording(summary, instead, _remedy(result))


def _deciding(effects: Effects, verdict: Verdict) -> int:
    """The one whose limit settled the verdict."""
    limits = effects.adjusted[1] if verdict is Verdict.REFUTED else effects.plain[0]
    return lowest_at(limits)


def _remedy(result: Result[ConvergenceOptions, Facts]) -> Remedy:
    facts = result.facts
    parts = [(facts.same, result.threshold), *([(facts.excesses, 0.0)] if facts.excesses else [])]
    # One failure is enough to refute, but support needs both parts.
    failing = [(effects, floor) for effects, floor in parts if effects.estimate.min() < floor]
    growths = [growth_to_settle(effects, floor) or np.inf for effects, floor in failing or parts]
    growth = min(growths) if failing else max(growths)
    return system_correlations.add_systems(
        int(facts.same.count.min()),
        growth if np.isfinite(growth) else None,
        "settle what the scores agree with",
    )


def _assumes(options: ConvergenceOptions) -> str:
    more = f", and more than with {listed(options.different)}" if options.different else ""
    return f"Over systems like these, the {{metric}} agrees with {listed(options.same)}{more}."


CHECK = Check(
    name="convergence",
    stage="construct",
    question="Do the scores agree with other measures of the same ability, and less with others?",
    assumes=_assumes,
    answers=["wrong-construct"],
    options=ConvergenceOptions,
    needs=[needs.rivals, needs.direction, needs.sound_rows],
    measure=measure,
    describe=describe,
    statistic="smallest rank correlation with a measure of the same ability",
    unit="number",
    bar=Bar("at_least", (0.5, 0.6, 0.7)),
    method=f"{system_correlations.METHOD} Each correlation with a `same` column must also clearly exceed the "
    "size of each with a `different` one, on the systems that have all three, by Zou's interval.",
    whole_field=True,
    outlasts_failures=True,
)
