"""How many items a planned check needs, if the truth is a margin clear of its threshold."""

from functools import lru_cache

from validity.argument.rules import place_of_merit
from validity.checks.decision.requirement import RequirementOptions
from validity.checks.generalization.comparison import ComparisonOptions
from validity.engine.audit import plan_text as text
from validity.engine.audit.bound import BoundClaim, Link
from validity.engine.size.advice import Advice, advise
from validity.engine.size.guesses import Guess, guessed
from validity.engine.size.targets import MOST_SYSTEMS, Target
from validity.problems import InputError
from validity.record import PlannedSize

_CANDIDATES = 3  # where the argument does not list them


def size_of(claim: BoundClaim, link: Link, finding: str, margin: float) -> PlannedSize | None:
    """None for a check that is no lead, limit or precision. `margin` is a share of the scale."""
    dataset, metric = link.scope.dataset, link.scope.metric
    scale = metric.scale or (0.0, 1.0)
    if not (aim := _aim(claim, link, margin, round(margin * (scale[1] - scale[0]), 10))):
        return None
    target, rate, systems = aim
    unsized = PlannedSize(
        data=dataset.name, finding=finding, items=None, summary=text.needs_a_pilot(link)
    )
    spec, of_means = dataset.spec, getattr(link.options, "statistic", "mean") == "mean"
    plain = spec.scoring.method == "mean" and spec.layout != "battles" and not spec.suite
    # A cost is far from passing or failing, so its spread cannot be guessed from its scale.
    if not (plain and of_means and metric.name == dataset.headline):
        return unsized
    guess = Guess(rate, systems, scale, metric.higher_is_better is not False)
    try:
        advice = _advice(target, guess)
    except InputError:
        return unsized
    return PlannedSize(
        data=dataset.name,
        finding=finding,
        items=advice.best.design.items,
        power=advice.best.power,
        summary=text.size(advice, target, guess, link),
    )


@lru_cache(maxsize=64)
def _advice(target: Target, guess: Guess) -> Advice:
    return advise([guessed(target, guess)])


def _aim(
    claim: BoundClaim, link: Link, share: float, margin: float
) -> tuple[Target, float | None, int] | None:
    """What is to be shown, the true score where that matters, and the number of systems."""
    options, threshold = link.options, link.entry.threshold
    named = len(claim.about.values) if claim.about and not claim.about.negated else 0
    named = min(named, MOST_SYSTEMS)
    if link.is_rule:
        place = place_of_merit(claim.spec)
        if place is not None and (claim.spec.evidence[place].threshold or 0) > 0:
            return None
        return Target("lead", margin), None, named or _CANDIDATES
    if link.check.name == "precision":
        share = share if threshold is None else threshold * share / margin
        return Target("margin", share), None, named or 1
    if isinstance(options, ComparisonOptions):
        systems = len(options.than) + 1 if options.than else named or 2
        if options.equivalent:
            return Target("alike-within", margin if threshold is None else threshold), None, 2
        if slack := options.no_worse_by if threshold is None else max(-threshold, 0):
            return Target("no-worse-by", slack), None, systems
        # Sizes are for a lead over zero, which says nothing of one over a threshold.
        return None if threshold else (Target("lead", margin), None, systems)
    if isinstance(options, RequirementOptions):
        limit = options.limit if threshold is None else threshold
        low, high = link.scope.scale or (0.0, 1.0)
        systems = 1 if options.system or link.follows else named or 1
        if options.at_least is None:
            rate = limit - min(margin, (limit - low) / 2)
            return Target("at-most", limit), round(rate, 10), systems
        return (
            Target("at-least", limit),
            round(limit + min(margin, (high - limit) / 2), 10),
            systems,
        )
    return None
