"""Does the choice hang on how the metrics are weighed?"""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator
from scipy import special

from validity.checks.core import needs
from validity.checks.core.check import Check, measured_again
from validity.checks.core.measurement import Bar, Condition, Measurement, Untested, at_worst
from validity.checks.core.options import NumberColumn, Options, System, setting_of
from validity.checks.core.wording import SCORE_THE_MISSING, Remedy, Result, Wording, add_items
from validity.checks.decision import _composite, _orders
from validity.data.scope import Scope
from validity.problems import listed, quoted
from validity.record import Chart, Verdict, Weighting, figure
from validity.stats.aggregates import TIE, Contest, Resamples, merits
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


@dataclass(frozen=True)
class Facts:
    contest: Contest
    metrics: list[str]
    winner: int
    leads: Effects | Floats
    flip: tuple[float, int, Floats] | None  # the nearest

    @property
    def totals(self) -> Floats:
        return merits(self.contest.means, self.contest.ends) @ self.contest.weights


def measure(scope: Scope, options: AggregationOptions) -> Measurement[Facts]:
    metrics, systems = sorted(options.weights), scope.systems
    scopes = [scope.with_metric(name) for name in metrics]
    weights = np.array([options.weights[name] for name in metrics])
    contest = _contest(scopes, weights / weights.sum())
    merit, tables = merits(contest.means, contest.ends), _orders.tables(scopes, contest)
    if np.ptp(merit, axis=0).max() <= TIE:
        raise Untested(
            "The systems tie on every metric.",
            "Add a metric, or items, on which they differ.",
            tables=tables,
        )
    totals = merit @ contest.weights
    leading = totals >= totals.max() - TIE
    if options.winner is None:
        winner = int(np.argmax(np.where(leading, contest.shares, -1)))
    elif options.winner in systems:
        winner = systems.index(options.winner)
    else:
        raise Untested(f"There are no results for {options.winner}.", f"Run {options.winner}.")
    leads = _composite.leads(scopes, contest.weights, contest.means, winner)
    flips = _orders.flips(contest, winner) if leading[winner] else []
    if flips:
        tables["flips"] = _orders.flips_table(systems, metrics, flips)
    ahead = Bar.fixed("above", 0)
    also = {"lead": Condition(_smallest(leads), ahead, refutes=False)}
    if scope.has("item") and any(own.has_unknowns or np.isnan(own.matrix).any() for own in scopes):
        least = _composite.leads(scopes, contest.weights, contest.means, winner, at_worst=True)
        also["unknown"] = at_worst(_smallest(least), ahead)
    chart = Chart(
        kind="bars",
        title="How often each system comes first",
        table="systems",
        x="first in draws",
        y="system",
    )
    return Measurement(
        contest.share(winner),
        Facts(contest, metrics, winner, leads, flips[0] if flips else None),
        tables,
        [chart],
        also,
        Verdict.INCONCLUSIVE if _unbounded(scope, options) else Verdict.SUPPORTED,
        reservations=_reservations(scopes, isinstance(leads, Effects)),
        weighting=Weighting(
            title="Weight of each metric",
            unit="points",
            weights=dict(zip(metrics, contest.weights.round(12).tolist(), strict=True)),
            values={
                system: dict(zip(metrics, own.round(10).tolist(), strict=True))
                for system, own in zip(systems, merit, strict=True)
            },
        ),
    )


def _smallest(leads: Effects | Floats) -> Interval:
    return leads.smallest() if isinstance(leads, Effects) else Interval(float(leads.min()))


def _unbounded(scope: Scope, options: AggregationOptions) -> list[str]:
    weighed = (name for name, weight in sorted(options.weights.items()) if weight)
    return [name for name in weighed if _composite.lacks_bounds(scope.with_metric(name))]


def _contest(scopes: list[Scope], weights: Floats) -> Contest:
    for scope in scopes:
        needs.direction(scope)
    means = np.array([row_means(scope.matrix) for scope in scopes]).T
    for scope, column in zip(scopes, means.T, strict=True):
        if lacking := [scope.systems[at] for at in np.flatnonzero(np.isnan(column))]:
            name, who = scope.metric.name, listed(lacking)
            raise Untested(
                f"There is no `{name}` for {who}.",
                f"Measure `{name}` for {who}, or narrow the claim with `about`.",
            )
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
    if others := [f"`{name}`" for name in scopes[0].dataset.declared if name not in weighed]:
        found.append(f"`aggregation` leaves out {listed(others)}.")
    if not knows_noise:
        found.append("`aggregation` read totals, so the lead may be within the items' noise.")
    uneven = [
        f"`{scope.metric.name}`"
        for scope in scopes
        if (np.isnan(scope.matrix) != np.isnan(scope.matrix[0])).any()
    ]
    if uneven:
        found.append(f"The systems have {listed(uneven)} for different items.")
    return found


def describe(result: Result[AggregationOptions, Facts]) -> Wording:
    facts, systems, contest = result.facts, result.scope.systems, result.facts.contest
    winner, totals = systems[facts.winner], facts.totals
    first, own = _orders.first(systems, totals), figure(totals[facts.winner], "points")
    rival = int(np.argmax(np.where(np.arange(len(totals)) == facts.winner, -1, totals.round(10))))
    place = "is behind" if winner not in first else "ties with" if len(first) > 1 else "leads"
    varied = "the weights and the items are" if contest.resamples else "the weights are"
    summary = (
        f"By your weights, {winner} {place} {systems[rival]}, {own} to "
        f"{figure(totals[rival], 'points')} out of 100. When {varied} varied, its chance of coming "
        f"first is {result.found}; at least {result.limit} is needed."
    )
    if facts.flip and place == "leads":
        moved, level, weights = facts.flip
        to = facts.metrics[int(np.argmax(weights - contest.weights))]
        summary += (
            f" Moving {figure(moved, 'share')} of the weight to {to} would bring {systems[level]} "
            "level."
        )
    if result.supported:
        return Wording(summary)
    if result.main is result.also["lead"] is Verdict.SUPPORTED:
        return Wording(
            f"{summary} Unscored or missing results could overturn this.",
            f"{winner} comes first on the results that were scored.",
            f"Score the missing results, or declare the `scale` of {quoted(unbounded)}."
            if (unbounded := _unbounded(result.scope, result.options))
            else SCORE_THE_MISSING,
        )
    if place == "is behind":
        instead = f"By these weights, first place goes to {listed(first, 3)}."
    elif result.also["lead"] is not Verdict.SUPPORTED:
        instead = f"By these weights, {winner} and {systems[rival]} cannot be told apart."
    else:
        instead = f"{winner} comes first by these weights, but not reliably by weights near them."
    if result.main is Verdict.SUPPORTED and place == "leads":
        summary += " But its lead is within the noise of the items."
    if result.main is Verdict.REFUTED or not isinstance(facts.leads, Effects):
        remedy = (
            f"Choose {first[0]}, or say why other weights are right."
            if place == "is behind"
            else "Agree on the weights with those who bear the choice, or decide by a "
            "`requirement` on each metric."
        )
        return Wording(summary, instead, remedy)
    return Wording(summary, instead, _more_items(result, facts.leads))


def _more_items(result: Result[AggregationOptions, Facts], leads: Effects) -> Remedy:
    contest, winner, limit = result.facts.contest, result.facts.winner, result.threshold
    holds = contest.by_weights[winner] >= limit

    def enough(growth: float) -> bool:
        low, high = contest.limits(winner, (1 + special.ndtri(POWER) / Z) / growth**0.5)
        return low >= limit if holds else high < limit

    growths = [least_growth(enough)] if contest.resamples else []
    if holds:
        growths.append(growth_to_settle(leads, floor=0))
    purpose = f"settle whether {result.scope.systems[winner]} stays first"
    return add_items(result.scope, growth_for_all(growths), purpose)


CHECK = Check(
    name="aggregation",
    stage="decision",
    question="Does the choice hang on how the metrics are weighed?",
    assumes=lambda options: (
        f"{options.winner or 'The first system'} stays first when the weights of "
        "{metric} and the other metrics are varied a little."
    ),
    answers=["hidden-weights"],
    options=AggregationOptions,
    needs=[needs.rivals, needs.sound_rows, needs.same_questions],
    measure=measure,
    describe=describe,
    statistic="share of draws in which the winner stays first",
    unit="share",
    bar=Bar("at_least", (0.50, 0.75, 0.90)),
    method="Each metric goes onto 0 to 1 by its scale or, without one, by the range of the "
    "systems' means. Weights are drawn from Dirichlet(25 × weights), items or clusters are "
    "resampled with them, and ties share first place. The interval is the range of that share over "
    "the resamples. Support also needs the winner's weighted lead over every rival to be clear of "
    "zero, also with unscored rows and missing items at their worst.",
    outlasts_failures=True,
    on_labels=measured_again(measure, "lead"),
)
