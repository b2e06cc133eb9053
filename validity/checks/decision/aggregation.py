"""Does the choice hang on how the metrics are weighed?"""

from functools import partial
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator
from scipy import special

from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs, totals
from validity.checks.core.check import Check, measured_again
from validity.checks.core.measurement import Bar, Condition, Measurement
from validity.checks.core.options import NumberColumn, Options, System, setting_of
from validity.checks.core.unknowns import Exposure, against
from validity.checks.decision import aggregation_text as text
from validity.checks.decision.aggregation_leads import weighted_leads
from validity.checks.decision.aggregation_tables import flips_table, tables_of_rules
from validity.checks.decision.aggregation_text import Facts
from validity.data.scope import Scope
from validity.record import Chart, Weighting
from validity.stats.aggregates import TIE, Contest, Resamples, highest
from validity.stats.arrays import Floats, row_means
from validity.stats.effects import Effects, Interval, Z
from validity.stats.planning import POWER, growth_for_all, growth_to_settle, least_growth


class AggregationOptions(Options):
    weights: dict[NumberColumn, Annotated[float, Field(ge=0)]]
    """The weight of each metric. Only their ratios matter."""
    winner: System | None = None
    """The system said to come first. By default the chosen one, or else the weights' leader."""

    @model_validator(mode="before")
    @classmethod
    def _chosen_by_default(cls, written: Any, info: ValidationInfo) -> Any:
        return {**written, "winner": written.get("winner") or setting_of(info).chosen}

    @field_validator("winner")
    @classmethod
    def _is_chosen(cls, winner: str | None, info: ValidationInfo) -> str | None:
        if (chosen := setting_of(info).chosen) not in (None, winner):
            raise ValueError(f"The claim chooses `{chosen}`, so that must win. Remove `winner`.")
        return winner

    @model_validator(mode="after")
    def _several(self) -> Self:
        if len(self.weights) < 2 or not any(self.weights.values()):
            raise ValueError("`weights` needs at least two metrics, and a weight above zero.")
        return self


def measure(scope: Scope, options: AggregationOptions) -> Measurement[Facts]:
    metrics, systems = sorted(options.weights), scope.systems
    scopes = [scope.with_metric(name) for name in metrics]
    weights = np.array([options.weights[name] for name in metrics])
    contest = _contest(scopes, weights / weights.sum())
    tables = tables_of_rules(scopes, contest)
    if np.ptp(contest.merit, axis=0).max() <= TIE:
        raise text.tie_throughout(tables)
    first = highest(contest.totals)
    if options.winner is None:
        winner = first[int(np.argmax(contest.shares[first]))]
    elif options.winner in systems:
        winner = systems.index(options.winner)
    else:
        raise text.no_results(options.winner)
    leads = weighted_leads(scopes, contest.weights, winner)
    flips = contest.flips(winner) if winner in first else []
    if flips:
        tables["flips"] = flips_table(systems, metrics, flips)
    growth = partial(_growth, contest, winner, leads) if isinstance(leads, Effects) else None
    return Measurement(
        contest.share(winner),
        Facts(contest, metrics, winner, first, flips[0] if flips else None, growth),
        tables,
        [
            Chart(
                kind="bars", title=text.FIRST_CHART, table="systems", x="first in draws", y="system"
            )
        ],
        {"lead": _ahead(leads)},
        reservations=_reservations(scopes, isinstance(leads, Effects)),
        weighting=Weighting(
            title=text.WEIGHTS,
            unit="points",
            weights=dict(zip(metrics, contest.weights.round(12).tolist(), strict=True)),
            values={
                system: dict(zip(metrics, own.round(10).tolist(), strict=True))
                for system, own in zip(systems, contest.merit, strict=True)
            },
        ),
    )


def _ahead(leads: Effects | Floats) -> Condition:
    least = leads.smallest() if isinstance(leads, Effects) else Interval(float(leads.min()))
    return Condition(least, Bar.fixed("above", 0), refutes=False)


def _with_winner(
    scope: Scope, options: AggregationOptions, measured: Measurement[Facts]
) -> AggregationOptions:
    """Where none is named, a retest would otherwise take whoever then leads."""
    return options.model_copy(update={"winner": scope.systems[measured.facts.winner]})


def _contest(scopes: list[Scope], weights: Floats) -> Contest:
    for scope in scopes:
        needs.item_means(scope)
        needs.direction(scope)
    means = np.array([row_means(scope.matrix) for scope in scopes]).T
    for scope, column in zip(scopes, means.T, strict=True):
        if lacking := [scope.systems[at] for at in np.flatnonzero(np.isnan(column))]:
            raise text.no_metric(scope.metric.name, lacking)
    scope, resamples = scopes[0], []
    if scope.has("item"):
        needs.several_items(scope)
        matrices = [own.matrix for own in scopes]
        for units in (np.arange(len(scope.items)), scope.clustering.clusters):
            resamples += [] if units is None else [Resamples.of(matrices, units)]
    ends = [own.ends if own.scale else (-own.sign * np.inf, own.sign * np.inf) for own in scopes]
    return Contest(means, np.transpose(ends), weights, resamples)


def _reservations(scopes: list[Scope], knows_noise: bool) -> list[str]:
    found, weighed = [], [scope.metric.name for scope in scopes]
    if others := [name for name in scopes[0].dataset.declared if name not in weighed]:
        found.append(text.leaves_out(others))
    if not knows_noise:
        found.append(text.ONLY_TOTALS)
    if uneven := [
        scope.metric.name
        for scope in scopes
        if (np.isnan(scope.matrix) != np.isnan(scope.matrix[0])).any()
    ]:
        found.append(text.on_different_items(uneven))
    if any(map(shocked_runs, scopes)):
        found.append(text.SHOCKED)
    return found


def _growth(contest: Contest, winner: int, leads: Effects, limit: float) -> float | None:
    """The multiple of the items that would settle both the share of first places and the leads."""
    holds = contest.by_weights[winner] >= limit

    def enough(growth: float) -> bool:
        low, high = contest.limits(winner, (1 + special.ndtri(POWER) / Z) / growth**0.5)
        return low >= limit if holds else high < limit

    growths = [least_growth(enough)] if contest.resamples else []
    if holds:
        growths.append(growth_to_settle(leads, floor=0))
    return growth_for_all(growths)


CHECK = Check(
    name="aggregation",
    stage="decision",
    answers=["hidden-weights"],
    options=AggregationOptions,
    needs=[
        needs.rivals,
        needs.item_means,
        needs.sound_rows,
        needs.same_questions,
        totals.like_conditions,
    ],
    measure=measure,
    unit="share",
    bar=Bar("at_least", (0.50, 0.75, 0.90)),
    exposure=Exposure(
        against(lambda scope, options, measured: [scope.systems[measured.facts.winner]]),
        together=True,
        columns=lambda options: {name: None for name, weight in options.weights.items() if weight},
        only="lead",
    ),
    pinned=_with_winner,
    outlasts_failures=True,
    on_labels=measured_again(measure, "lead"),
    **text.WORDS,
)
