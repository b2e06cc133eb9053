"""How much of the spread between the systems' scores is real?"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import model_validator

from validity.argument import plans
from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.measurement import Bar, Measurement, Outlook, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.problems import InputError, Problem, counted, listed, quoted
from validity.record import Chart, figure
from validity.stats.anova import TooSparse
from validity.stats.arrays import Codes, Floats, combine, compact, group_means, per_group, ratio
from validity.stats.effects import Interval
from validity.stats.gstudy import REPEAT, GStudy, clustered_g, g_study
from validity.stats.planning import MOST_GROWTH, POWER, more_needed

_MOST_FACETS = 4
_TRIED_LEVELS = (1, 2, 3, 5, 10)


class DependabilityOptions(Options):
    over: Some[Column] | None = None
    """Columns to generalize over, beside items. By default those of run, judge, variant and
    `design` that vary."""
    crossed: Some[Column] = []
    """`[run]` where a run's label marks an occasion that all systems shared."""
    absolute: bool = False
    """Use Φ, for scores held to a standard, in place of G, for comparing systems."""

    @model_validator(mode="after")
    def _facets_only(self) -> Self:
        if "system" in (self.over or []):
            raise ValueError("Systems are what is measured. Remove `system` from `over`.")
        return self


@dataclass(frozen=True)
class Facts:
    study: GStudy
    sizes: dict[str, float]  # of the design that gives the scores
    sampled: str  # the factor that grows when items are added
    names: dict[str, str]  # what to call each factor
    absolute: bool

    def coefficient(self, **changed: Floats | float) -> Floats:
        return self.study.coefficient(absolute=self.absolute, sizes=self.sizes | changed)


def measure(scope: Scope, options: DependabilityOptions) -> Measurement[Facts]:
    if scope.item_count < 2:
        raise Untested("There is only one item.", "Run the systems on more items.")
    values, factors, facets = _observations(scope, options)
    try:
        study = g_study(values, factors)
    except TooSparse:
        raise Untested(
            "Too few combinations were run to separate the sources of variance.",
            "Run the systems on the same items, under the same conditions, or name fewer columns "
            "in `over`.",
        ) from None
    cluster = scope.dataset.spec.cluster
    clustered = cluster is not None and cluster in factors
    # Only the reference variant enters the score, however many were probed.
    probed = {"variant": 1.0} if "variant" in factors and scope.reference else {}
    names = {factor: factor for factor in study.sizes} | {REPEAT: "run"}
    facts = Facts(
        study, study.sizes | probed, str(cluster) if clustered else "item", names, options.absolute
    )
    statistic = study.interval(absolute=options.absolute, sizes=probed)
    clusters = scope.clustering.clusters
    method = (
        "Feldt's interval" if study.uses_feldt and not options.absolute else "a generalized pivot"
    )
    if clusters is not None and len(np.unique(clusters)) == 1:
        statistic = Interval(statistic.estimate, 0.0, 1.0)
    elif (
        clustered
        and clusters is not None
        and len(factors) == 3
        and not (study.squares.balanced or options.absolute)
    ):
        scored = (~np.isnan(scope.matrix)).any(axis=0)
        statistic = clustered_g(scope.matrix[:, scored], compact(clusters[scored])[0])
        method = "Feldt's interval on cluster totals, with Bell-McCaffrey degrees of freedom"

    if statistic.low == statistic.high:  # no width says that nothing is known, not everything
        statistic = replace(statistic, low=0.0, high=1.0)

    def project(growth: float, runs: int | None) -> Interval:
        if growth == 1 and runs in (None, present_runs):
            return statistic
        sizes = facts.sizes | {facts.sampled: facts.sizes[facts.sampled] * growth}
        return study.interval(
            absolute=options.absolute, sizes=sizes | ({run: runs} if run and runs else {})
        )

    run = next((factor for factor in (REPEAT, "run") if factor in study.sizes), None)
    present_runs = round(study.sizes[run]) if run else None
    reservations = []
    if "system" in study.parents["item"]:
        reservations.append(
            "The systems ran different items, which `dependability` takes to be drawn alike."
        )
    return Measurement(
        statistic,
        facts,
        _tables(scope, facts),
        [
            Chart(
                kind="bars",
                title="Where the variance of a single result comes from",
                table="components",
                x="share",
                y="source",
            ),
            Chart(
                kind="lines",
                title="The coefficient with other designs",
                table="d_study",
                x="items",
                y="coefficient",
                series="design",
            ),
        ],
        reservations=reservations,
        outlook=Outlook(project, present_runs),
        label="dependability coefficient Φ" if options.absolute else None,
        method=f"A G-study over {listed(['items', *facets])}, by {study.squares.method}, with "
        f"{method}. {_SCOPE}",
    )


def _observations(
    scope: Scope, options: DependabilityOptions
) -> tuple[Floats, dict[str, Codes], list[str]]:
    """Scores, the factors of the design, and the columns that are generalized over."""
    keys = ["run", "judge", "variant", *scope.dataset.design]
    wanted = list(
        dict.fromkeys([*(keys if options.over is None else options.over), *options.crossed])
    )
    rows = (scope.all_rows if "variant" in wanted else scope.rows).scored().uncached()
    same_cell = rows.cell[1:] == rows.cell[:-1]  # rows are in key order
    codes = {
        name: rows.labels(name).codes for name in dict.fromkeys([*wanted, *keys]) if name != "item"
    }
    varying = [name for name, own in codes.items() if (same_cell & (own[1:] != own[:-1])).any()]
    facets = [name for name in wanted if name in varying]
    if lacking := [name for name in options.over or [] if name not in (*facets, "item")]:
        raise Untested(
            f"No system met an item under more than one {quoted(lacking)}.",
            "Collect results under a second one, or remove it from `over`. For groups of items, "
            "use the data set's `cluster`.",
            plan=plans.second(lacking[0]),
        )
    if len(facets) > _MOST_FACETS:
        cause = (
            f"A G-study takes at most {_MOST_FACETS} columns beside items, not {listed(facets)}."
        )
        raise InputError(Problem(cause, "Name fewer in `over`."))
    factors = {"system": rows.system, "item": rows.item}
    clusters = scope.clustering.clusters
    if clusters is not None and 1 < len(np.unique(clusters)) < len(clusters):
        factors = {
            "system": rows.system,
            str(scope.dataset.spec.cluster): clusters[rows.item],
            "item": rows.item,
        }
    factors |= {name: codes[name] for name in facets if name != "run" or "run" in options.crossed}
    if "run" in facets and "run" not in factors and shocked_runs(scope):
        # As mere repeats within items, a shock to a whole run would pass for real spread.
        factors["run"] = combine([rows.system, codes["run"]])[0]
    if set(facets) == set(varying):
        return rows.score, factors, facets
    # What varies but is not generalized over is part of what is measured, and is averaged.
    key, size = combine([*factors.values(), *(codes[name] for name in facets)])
    return (
        group_means(key, rows.score, size),
        {name: per_group(key, c, size) for name, c in factors.items()},
        facets,
    )


def _tables(scope: Scope, facts: Facts) -> dict[str, Table]:
    study, kept = facts.study, np.maximum(facts.study.components, 0)
    growths = np.array([0.25, 0.5, 1, 2, 4, 8])
    designs: dict[str, dict[str, float]] = {"as run": {}}
    for factor in _facets(facts):
        for levels in {1, 2 * round(facts.sizes[factor])} - {round(facts.sizes[factor])}:
            designs[f"{facts.names[factor]} × {levels}"] = {factor: levels}
    grown = {facts.sampled: facts.sizes[facts.sampled] * growths}
    return {
        "components": Table(
            "Variance components",
            {
                "source": study.names,
                "variance": study.components,
                "share": ratio(kept, kept.sum()),
                "df": study.squares.df,
            },
            {"share": "share"},
        ),
        "d_study": Table(
            "The coefficient with other designs",
            {
                "design": [name for name in designs for _ in growths],
                "items": np.tile(
                    np.maximum(scope.item_count * growths, 1).round().astype(int), len(designs)
                ),
                "coefficient": np.concatenate(
                    [facts.coefficient(**grown, **changed) for changed in designs.values()]
                ),
            },
        ),
    }


def _facets(facts: Facts) -> list[str]:
    return [factor for factor in facts.sizes if factor not in ("item", facts.sampled)]


def _remedy(result: Result[DependabilityOptions, Facts]) -> Remedy:
    """The design with the fewest results that keeps all there is, and would clear the threshold."""
    facts, facets = result.facts, _facets(result.facts)
    choices = [
        sorted({facts.sizes[f], *(n for n in (*_TRIED_LEVELS, 20, 50) if n > facts.sizes[f])})
        for f in facets
    ]
    growth, *levels = (
        grid.ravel() for grid in np.meshgrid(np.geomspace(1, MOST_GROWTH, 70), *choices)
    )
    sizes = {
        facts.sampled: facts.sizes[facts.sampled] * growth,
        **dict(zip(facets, levels, strict=True)),
    }
    cost = math.prod(levels, start=growth)
    enough = (
        facts.study.power(result.threshold, absolute=facts.absolute, sizes=sizes) >= POWER
    ) & (cost > cost.min())
    if not enough.any():
        return Remedy(
            "Narrow the claim: these systems are too alike for any practical design to separate "
            "them."
        )
    best = int(np.where(enough, cost, np.inf).argmin())
    more = {
        facts.names[f]: math.ceil(n[best] - facts.sizes[f] - 1e-9)
        for f, n in zip(facets, levels, strict=True)
        if n[best] > facts.sizes[f]
    }
    if growth[best] > 1:
        more = {"item": more_needed(result.scope.item_count, float(growth[best])) or 0, **more}
    source = (
        f", with the items from new values of `{facts.sampled}`"
        if facts.sampled != "item" and "item" in more
        else ""
    )
    wanted = listed(counted(count, name) for name, count in more.items())
    return Remedy(
        f"Add about {wanted} to make the differences dependable{source}.",
        {f"{name}s": count for name, count in more.items()},
    )


def describe(result: Result[DependabilityOptions, Facts]) -> Wording:
    name, share = (
        "Φ" if result.options.absolute else "G",
        figure(result.statistic.estimate, "share"),
    )
    what = (
        "variance in the scores, as measures against a standard,"
        if result.options.absolute
        else "spread between the systems' scores"
    )
    summary = (
        f"About {share} of the {what} is real: as a coefficient ({name}), that is "
        f"{result.found}, and {result.limit} is needed."
    )
    if result.supported:
        return Wording(summary)
    low = result.statistic.low or 0
    instead = (
        f"At least {figure(low, 'share')} of the {what} is real."
        if low >= 0.005
        else "The differences between these systems' scores may be mostly noise."
    )
    return Wording(summary, instead, _remedy(result))


_SCOPE = (
    "It speaks of the systems audited: one very weak system raises it without separating the "
    "leaders."
)

CHECK = Check(
    name="dependability",
    stage="generalization",
    question="How much of the spread between the systems' scores is real?",
    assumes="The differences between these systems would recur with other items, runs and judges "
    "like these.",
    answers=["item-sampling"],
    options=DependabilityOptions,
    needs=[needs.items, needs.rivals, needs.scores, needs.same_questions],
    measure=measure,
    describe=describe,
    statistic="generalizability coefficient G",
    unit="number",
    bar=Bar("at_least", (0.7, 0.8, 0.9)),
    method="A G-study of systems, items and the other facets, crossed or nested as the data show. "
    f"G gets Feldt's interval where that is exact, and otherwise a generalized pivot. {_SCOPE}",
    draft=as_it_is,
    outlasts_failures=True,
)
