"""How much of the spread between the systems' scores is real?"""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from pydantic import model_validator

from validity.checks.common.chance import rows_across
from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.measurement import Bar, Measurement, Outlook, Table
from validity.checks.core.options import Column, Options
from validity.checks.generalization import dependability_text as text
from validity.checks.generalization.dependability_alpha import Reliability, reliability_of
from validity.checks.generalization.dependability_text import Facts
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.record import Chart
from validity.stats.anova import TooSparse
from validity.stats.arrays import Codes, Floats, combine, compact, group_means, per_group, ratio
from validity.stats.effects import Interval
from validity.stats.families import degrees_of_freedom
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
class Design:
    """A G-study, and the sizes from which other designs are projected."""

    study: GStudy
    sizes: dict[str, float]  # of the design that gives the scores
    sampled: str  # the factor that grows when items are added
    absolute: bool

    @property
    def facets(self) -> list[str]:
        return [factor for factor in self.sizes if factor not in ("item", self.sampled)]

    def coefficient(self, **changed: Floats | float) -> Floats:
        return self.study.coefficient(absolute=self.absolute, sizes=self.sizes | changed)


def measure(scope: Scope, options: DependabilityOptions) -> Measurement[Facts]:
    if scope.item_count < 2:
        raise text.one_item()
    values, factors, facets = _observations(scope, options)
    try:
        study = g_study(values, factors)
    except TooSparse:
        raise text.too_sparse() from None
    families, systems_df = families_of(scope), math.inf
    if related := families.max() + 1 < len(families):
        systems_df = degrees_of_freedom(families)
        study = study.with_systems_df(systems_df)
    cluster = scope.dataset.spec.cluster
    clustered = cluster is not None and cluster in factors
    # Only the reference variant enters the score, however many were probed.
    probed = {"variant": 1.0} if "variant" in factors and scope.reference else {}
    sampled = str(cluster) if clustered else "item"
    design = Design(study, study.sizes | probed, sampled, options.absolute)
    statistic = study.interval(absolute=options.absolute, sizes=probed)
    clusters = scope.clustering.clusters
    interval = text.FELDT if study.uses_feldt and not options.absolute else text.PIVOT
    if clusters is not None and len(np.unique(clusters)) == 1:
        statistic = Interval(statistic.estimate, 0.0, 1.0)
    elif (
        clustered
        and clusters is not None
        and len(factors) == 3
        and not (study.squares.balanced or options.absolute)
    ):
        scored = (~np.isnan(scope.matrix)).any(axis=0)
        statistic = clustered_g(scope.matrix[:, scored], compact(clusters[scored])[0], systems_df)
        interval = text.CLUSTER_TOTALS

    if statistic.low == statistic.high:  # no width says that nothing is known, not everything
        statistic = replace(statistic, low=0.0, high=1.0)

    def project(growth: float, runs: int | None, grown: str = sampled) -> Interval:
        if growth == 1 and runs in (None, present_runs):
            return statistic
        sizes = design.sizes | {grown: design.sizes[grown] * growth}
        return study.forecast(
            absolute=options.absolute, sizes=sizes | ({run: runs} if run and runs else {})
        )

    run = next((factor for factor in (REPEAT, "run") if factor in study.sizes), None)
    present_runs = round(study.sizes[run]) if run else None
    more = partial(_cheapest_addition, design, scope.item_count)
    classical = reliability_of(scope) if len(factors) == 2 else None
    return Measurement(
        statistic,
        Facts(options.absolute, sampled, more, classical),
        _classical_table(scope, classical) | _tables(scope, design),
        [
            Chart(kind="bars", title=text.SOURCES, table="components", x="share", y="source"),
            Chart(
                kind="lines",
                title=text.designs(sampled),
                table="d_study",
                x="items",
                y="coefficient",
                series="design",
            ),
        ],
        reservations=[text.OWN_ITEMS] if "system" in study.parents["item"] else [],
        outlook=Outlook(project, present_runs, partial(project, grown="item")),
        label=text.PHI if options.absolute else None,
        method=text.method(facets, study.squares.method, interval, related=bool(related)),
    )


def _observations(
    scope: Scope, options: DependabilityOptions
) -> tuple[Floats, dict[str, Codes], list[str]]:
    """Scores, the factors of the design, and the columns that are generalized over."""
    keys = ["run", "judge", "variant", *scope.dataset.design]
    wanted = list(
        dict.fromkeys([*(keys if options.over is None else options.over), *options.crossed])
    )
    rows = rows_across(scope, *wanted).scored().uncached()
    same_cell = rows.cell[1:] == rows.cell[:-1]  # rows are in key order
    codes = {
        name: rows.labels(name).codes for name in dict.fromkeys([*wanted, *keys]) if name != "item"
    }
    varying = [name for name, own in codes.items() if (same_cell & (own[1:] != own[:-1])).any()]
    facets = [name for name in wanted if name in varying]
    if lacking := [name for name in options.over or [] if name not in (*facets, "item")]:
        raise text.no_second_level(lacking)
    if len(facets) > _MOST_FACETS:
        raise text.too_many_facets(facets, _MOST_FACETS)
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


def _name(factor: str) -> str:
    return "run" if factor == REPEAT else factor


def _classical_table(scope: Scope, found: Reliability | None) -> dict[str, Table]:
    if found is None:
        return {}
    columns = {
        "systems": [len(scope.systems)],
        "items": [scope.item_count],
        "alpha": [found.alpha],
        "sem": [found.sem / scope.width if scope.scale else None],
        "sem of a score": [found.sem],
        "sem in marks": [found.marks],
    }
    if scope.scale == (0, 1):  # it would only repeat `sem`
        del columns["sem of a score"]
    return {"reliability": Table(text.RELIABILITY, columns, {"sem": "share"})}


def _tables(scope: Scope, design: Design) -> dict[str, Table]:
    study, kept = design.study, np.maximum(design.study.components, 0)
    growths = np.array([0.25, 0.5, 1, 2, 4, 8])
    designs: dict[str, dict[str, float]] = {text.AS_RUN: {}}
    for factor in design.facets:
        for levels in {1, 2 * round(design.sizes[factor])} - {round(design.sizes[factor])}:
            designs[text.design(_name(factor), levels)] = {factor: levels}
    grown = {design.sampled: design.sizes[design.sampled] * growths}
    return {
        "components": Table(
            text.COMPONENTS,
            {
                "source": study.names,
                "variance": study.components,
                "share": ratio(kept, kept.sum()),
                "df": study.squares.df,
            },
            {"share": "share"},
        ),
        "d_study": Table(
            text.designs(design.sampled),
            {
                "design": [name for name in designs for _ in growths],
                "items": np.tile(
                    np.maximum(scope.item_count * growths, 1).round().astype(int), len(designs)
                ),
                "coefficient": np.concatenate(
                    [design.coefficient(**grown, **changed) for changed in designs.values()]
                ),
            },
        ),
    }


def _cheapest_addition(design: Design, items: int, threshold: float) -> dict[str, int] | None:
    """To the design with the fewest results that keeps all there is, and would clear the bar."""
    facets = design.facets
    choices = [
        sorted({design.sizes[f], *(n for n in (*_TRIED_LEVELS, 20, 50) if n > design.sizes[f])})
        for f in facets
    ]
    growth, *levels = (
        grid.ravel() for grid in np.meshgrid(np.geomspace(1, MOST_GROWTH, 70), *choices)
    )
    sizes = {
        design.sampled: design.sizes[design.sampled] * growth,
        **dict(zip(facets, levels, strict=True)),
    }
    cost = math.prod(levels, start=growth)
    enough = (design.study.power(threshold, absolute=design.absolute, sizes=sizes) >= POWER) & (
        cost > cost.min()
    )
    if not enough.any():
        return None
    best = int(np.where(enough, cost, np.inf).argmin())
    more = {
        _name(f): math.ceil(n[best] - design.sizes[f] - 1e-9)
        for f, n in zip(facets, levels, strict=True)
        if n[best] > design.sizes[f]
    }
    if growth[best] > 1:
        more = {"item": more_needed(items, float(growth[best])) or 0, **more}
    return more


CHECK = Check(
    name="dependability",
    stage="generalization",
    answers=["item-sampling"],
    options=DependabilityOptions,
    needs=[needs.items, needs.item_means, needs.rivals, needs.scores, needs.same_questions],
    measure=measure,
    unit="number",
    bar=Bar("at_least", (0.7, 0.8, 0.9)),
    draft=as_it_is,
    outlasts_failures=True,
    **text.WORDS,
)
