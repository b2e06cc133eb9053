"""The words of `aggregation`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from validity.checks.core.measurement import Table, Untested
from validity.checks.core.wording import Found, Wording, Words, add_items
from validity.problems import listed
from validity.record import Verdict, figure
from validity.stats.aggregates import Contest, Flip

SYSTEMS = "Each system by each rule"
WINNERS = "The winner by each rule"
METRICS = "How each metric goes onto 0 to 1"
DOMINATED = "Systems that another beats on some metric and trails on none"
FLIPS = "The smallest change of weights at which each rival draws level"
FIRST_CHART = "How often each system comes first"
WEIGHTS = "Weight of each metric"
BY_SCALE, BY_RANGE = "its scale", "the systems' range"
SHOCKED = "Whole runs differ by more than chance, and `aggregation` does not allow for that."
ONLY_TOTALS = "`aggregation` read totals, so the lead may be within the items' noise."


@dataclass(frozen=True)
class Facts:
    contest: Contest
    metrics: list[str]
    winner: int
    first: list[int]  # by the stated weights
    flip: Flip | None  # the nearest
    # The multiple of the items that meets a threshold. None where their noise is unknown.
    growth: Callable[[float], float | None] | None

    @property
    def rival(self) -> int:
        """The best of the others."""
        totals = self.contest.totals.round(10)
        return int(np.argmax(np.where(np.arange(len(totals)) == self.winner, -1, totals)))


def tie_throughout(tables: Mapping[str, Table]) -> Untested:
    remedy = "Add a metric, or items, on which they differ."
    return Untested("The systems tie on every metric.", remedy, tables=tables)


def no_results(system: str) -> Untested:
    return Untested(f"There are no results for {system}.", f"Run {system}.")


def no_metric(metric: str, systems: list[str]) -> Untested:
    return Untested(
        f"There is no `{metric}` for {listed(systems)}.",
        f"Measure `{metric}` for {listed(systems)}, or narrow the claim with `about`.",
    )


def no_common_item(winner: str, rivals: list[str], metric: str) -> Untested:
    return Untested(
        f"{winner} and {listed(rivals)} have no item in common with a `{metric}`.",
        "Run the systems on the same items.",
    )


def leaves_out(metrics: list[str]) -> str:
    return f"`aggregation` leaves out {listed(f'`{name}`' for name in metrics)}."


def on_different_items(metrics: list[str]) -> str:
    return f"The systems have {listed(f'`{name}`' for name in metrics)} for different items."


def describe(result: Found[Facts]) -> Wording:
    facts, systems, contest = result.facts, result.scope.systems, result.facts.contest
    winner, rival = systems[facts.winner], systems[facts.rival]
    own, other = (figure(contest.totals[at], "points") for at in (facts.winner, facts.rival))
    behind, leads = facts.winner not in facts.first, facts.first == [facts.winner]
    place = "is behind" if behind else "leads" if leads else "ties with"
    varied = "the weights and the items are" if contest.resamples else "the weights are"
    summary = (
        f"By the stated weights, {winner} {place} {rival}, {own} to {other} out of 100. When "
        f"{varied} varied, its chance of coming first is {result.found}; at least {result.limit} "
        "is needed."
    )
    if leads and (flip := facts.flip):
        to = facts.metrics[int(np.argmax(flip.weights - contest.weights))]
        summary += (
            f" Moving {figure(flip.moved, 'share')} of the weight to {to} would bring "
            f"{systems[flip.rival]} level."
        )
    if result.supported:
        return Wording(summary)
    if behind:
        instead = f"By these weights, {winner} does not come first on the results at hand."
    elif result.also["lead"] is not Verdict.SUPPORTED:
        instead = f"By these weights, {winner} and {rival} cannot be told apart."
    else:
        instead = f"{winner} comes first by these weights, but not reliably by weights near them."
    if result.main is Verdict.SUPPORTED and leads:
        summary += " But its lead is within the noise of the items."
    if result.main is Verdict.REFUTED or facts.growth is None:
        remedy = (
            f"Drop these weights as a ground for {winner}, or say why others are right."
            if behind
            else "Agree on the weights with those who bear the choice, or decide by a "
            "`requirement` on each metric."
        )
        return Wording(summary, instead, remedy)
    growth, purpose = facts.growth(result.threshold), f"settle whether {winner} stays first"
    return Wording(summary, instead, add_items(result.scope, growth, purpose))


WORDS = Words(
    question="Does the choice hang on how the metrics are weighed?",
    assumes=lambda options: (
        f"{options.winner or 'The first system'} stays first when the weights of "
        "{metric} and the other metrics are varied a little."
    ),
    statistic="share of draws in which the winner stays first",
    method="Each metric goes onto 0 to 1 by its scale or, without one, by the range of the "
    "systems' means. Weights are drawn from Dirichlet(25 × weights), items or clusters are "
    "resampled with them, and ties share first place. The interval is the range of that share over "
    "the resamples. Support also needs the winner's weighted lead over every rival to be clear of "
    "zero, also with unscored and missing results at their worst.",
    describe=describe,
)
