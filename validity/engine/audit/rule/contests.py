"""The single tests of a rule: one candidate against a limit, or against rivals.

Each is a usual check at another level of confidence, so it must pass the same retests on unknown
results, failed runs and people's labels.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from validity.checks.core.assessment import Assessment
from validity.checks.core.check import AnyCheck, measured_again
from validity.checks.core.measurement import Bar, Measurement
from validity.checks.core.options import Options
from validity.checks.core.unknowns import against
from validity.checks.decision.aggregation import AggregationOptions
from validity.checks.decision.aggregation_leads import weighted_leads
from validity.checks.decision.requirement import RequirementOptions
from validity.data.scope import Scope
from validity.engine.audit.bound import Link
from validity.engine.audit.rule import rule_text as text
from validity.problems import Problems
from validity.stats.effects import ALPHA, Effects, Interval


def limit_of(screen: Link) -> float:
    assert isinstance(screen.options, RequirementOptions)
    return screen.options.limit if screen.entry.threshold is None else screen.entry.threshold


def meets(screen: Link, candidate: str, alpha: float, *, opposite: bool = False) -> Assessment:
    """With `opposite`, it is supported where the candidate is shown to fail the requirement."""
    options, limit = screen.options.model_copy(update={"system": candidate}), limit_of(screen)
    assert isinstance(options, RequirementOptions)
    if opposite:
        swapped = {"at_least": options.at_most, "at_most": options.at_least}
        options = options.model_copy(update=swapped)
        # A quantile's interval can end on the limit itself, which is no failure.
        limit += (1e-6 * abs(limit) + 1e-10) * (-1 if options.at_least is None else 1)
    bar = Bar.fixed("at_most" if options.at_least is None else "at_least", limit)

    def measure(scope: Scope, options: Options) -> Measurement[Any]:
        found = screen.check.measure(scope, options)
        return replace(
            found, statistic=_least(found.facts.effects, alpha), bar=bar, reservations=()
        )

    return assessed(replace(screen.check, measure=measure), options, screen.scope, screen)


def leads(merit: Link, leader: str, rivals: Sequence[str], alpha: float = ALPHA) -> Assessment:
    """Over each of the rivals, by a `comparison` or by the weights of an `aggregation`."""
    if isinstance(merit.options, AggregationOptions):
        options: Options = merit.options.model_copy(update={"winner": leader})
        return assessed(_by_weights(merit.check, rivals, alpha), options, merit.scope, merit)

    def measure(scope: Scope, options: Options) -> Measurement[Any]:
        found = merit.check.measure(scope, options)
        if alpha == ALPHA:
            return found
        return replace(found, statistic=_least(found.facts.leads, alpha))

    options = merit.options.model_copy(update={"better": leader, "than": list(rivals)})
    check = replace(merit.check, measure=measure, refutes=False)
    lead = assessed(check, options, merit.scope, merit)
    return replace(lead, own_threshold=merit.entry.threshold)


def assessed(check: AnyCheck, options: Options, scope: Scope, link: Link) -> Assessment:
    """Bad input is laid at the link's entry."""
    problems = Problems()
    with problems.gather(*link.key):
        outcome = check.run(scope, options)
    problems.raise_any()
    return Assessment(check, options, scope, outcome)


def _by_weights(aggregation: AnyCheck, rivals: Sequence[str], alpha: float) -> AnyCheck:
    """The scope keeps the whole field, whose range stands in for a scale that is not declared."""

    def measure(scope: Scope, options: AggregationOptions) -> Measurement[text.WeightedLeads]:
        leader, weights = str(options.winner), np.array(list(options.weights.values()))
        scopes = [scope.with_metric(name) for name in options.weights]
        found = weighted_leads(scopes, weights / weights.sum(), scope.systems.index(leader))
        if not isinstance(found, Effects):
            raise text.only_totals()
        others = [system for system in scope.systems if system != leader]
        found = found.take([others.index(rival) for rival in rivals])
        facts = text.WeightedLeads(leader, rivals, found)
        return Measurement(_least(found, alpha), facts, systems=[leader, *rivals])

    return replace(
        aggregation,
        measure=measure,
        describe=text.describe_weighted_leads,
        unit="points",
        bar=Bar.fixed("above", 0),
        refutes=False,
        pinned=None,
        on_labels=measured_again(measure),
        exposure=replace(
            aggregation.exposure, favouring=against(lambda _, o, __: [o.winner]), only=None
        ),
    )


def _least(effects: Effects, alpha: float) -> Interval:
    low, high = effects.limits(alpha)
    least = (float(part.min(initial=math.inf)) for part in (effects.estimate, low, high))
    return Interval(next(least), next(least), next(least), effects.approximate)
