"""Is one system really better than the others, or are two really alike?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.checks.common.run_shocks import ADD_RUNS, WHOLE_RUNS_DIFFER, shocked_runs
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import (
    intervals_chart,
    many_tests_table,
    ordered_table,
    with_limits,
)
from validity.checks.core.human_labels import HumanLabels, human_labels
from validity.checks.core.measurement import (
    WITHIN_MARGIN,
    Bar,
    Condition,
    Measurement,
    Table,
    at_worst,
)
from validity.checks.core.options import Column, Options, System, setting_of
from validity.checks.core.outlook import outlook_of_means
from validity.checks.core.unknowns import after_scoring, overturned
from validity.checks.core.wording import (
    Remedy,
    Result,
    Wording,
    between,
    items_to_settle,
)
from validity.checks.generalization import _leads
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, amount
from validity.scoring import scores_of
from validity.stats import effects
from validity.stats.arrays import Floats, Mask
from validity.stats.effects import Effects
from validity.stats.means import Means
from validity.stats.order import ascending, lowest_at
from validity.stats.ranks import benjamini_hochberg, holm


class ComparisonOptions(Options):
    better: System | None = None
    """The system said to lead. On a decision, by default the chosen one."""
    than: Some[System] = []
    """Its rivals. By default, all the others."""
    no_worse_by: float = Field(0, ge=0)
    """Claim only that it trails by less than this, in the metric's units."""
    by: Column | None = None
    """The lead must hold in every category of this column."""
    equivalent: Annotated[list[System], Field(min_length=2, max_length=2)] | None = None
    """In place of `better`: two systems said to differ by less than the margin."""

    @model_validator(mode="before")
    @classmethod
    def _chosen_by_default(cls, written: Any, info: ValidationInfo) -> Any:
        chosen = setting_of(info).chosen
        return {"better": chosen, **written} if chosen and "equivalent" not in written else written

    @model_validator(mode="after")
    def _one_claim(self) -> Self:
        if self.equivalent and (self.better or self.than or self.no_worse_by):
            raise ValueError("`equivalent` goes without `better`, `than` and `no_worse_by`.")
        if not (self.equivalent or self.better):
            raise ValueError("A comparison needs `better: SYSTEM`, or `equivalent: [A, B]`.")
        if self.better in self.than or (self.equivalent and len(set(self.equivalent)) < 2):
            raise ValueError("A system cannot be compared with itself.")
        return self

    @property
    def subject(self) -> str:
        return self.equivalent[0] if self.equivalent else str(self.better)


@dataclass(frozen=True)
class Facts:
    leads: Effects
    rivals: list[str]  # for each lead, as are `categories` and `dropped`
    categories: list[str | None]
    dropped: list[int]  # items that only one of the two has
    shocked: bool
    trails: Mask  # the rival's lead would survive unknown and failed results
    at_worst: float  # the smallest lead, with the unknown results against it


def measure(scope: Scope, options: ComparisonOptions) -> Measurement[Facts]:
    subject, rivals = options.subject, _rivals(scope, options)
    needs.same_questions(scope.among([subject, *rivals]))
    parts = _leads.categories(scope, options.by)
    found = [_leads.of(part, subject, rivals, category) for category, part in parts.items()]
    own, others = scope.systems.index(subject), [scope.systems.index(r) for r in rivals]
    runs = shocked_runs(scope, [subject, *rivals])

    def joined(each: Sequence[Effects]) -> Effects:
        means = [leads for leads in each if isinstance(leads, Means)]
        leads = Means.joined(means) if means else each[0]
        return runs.widen(leads, [own] * len(leads), others * len(each)) if runs else leads

    def at_end(compared: Scope, *sides: int) -> Effects:
        each = _leads.categories(compared, options.by).values()
        return joined([_leads.at_worst(p, subject, rivals, side) for side in sides for p in each])

    leads, dropped = joined([leads for leads, _ in found]), [n for _, some in found for n in some]
    extreme = Effects.largest_absolute if options.equivalent else Effects.smallest
    compared, bounded = scope.among([subject, *rivals]), bool(scope.scale) and not scope.has_counts
    unknown = any(dropped) or any(
        part.has_unknowns for part in _leads.categories(compared, options.by).values()
    )
    also = {}
    if unknown and bounded:
        sides = (1, -1) if options.equivalent else (1,)
        also["unknown"] = at_worst(extreme(at_end(compared, *sides)))
    trails = leads.estimate < 0
    if trails.any() and (unknown or compared.without_failed is not compared):
        trails &= bounded and at_end(compared.without_failed, -1).plain[1] < 0
    least = also["unknown"].statistic.estimate if also else np.inf
    categories = [category for category in parts for _ in rivals]
    facts = Facts(leads, rivals * len(parts), categories, dropped, runs is not None, trails, least)
    outlook = None
    if isinstance(leads, Means) and not options.by:
        outlook = outlook_of_means(scope, leads, lambda each: each[own] + each[others], extreme)
    chart = intervals_chart(f"Lead of {options.subject}", "leads", "lead", "over", reference=0)
    return Measurement(
        extreme(leads),
        facts,
        _tables(facts, options),
        [chart],
        also,
        Verdict.INCONCLUSIVE if unknown and not bounded else Verdict.SUPPORTED,
        slack=options.no_worse_by,
        systems=[options.subject, *rivals],
        outlook=outlook,
        bar=WITHIN_MARGIN if options.equivalent else Bar.fixed("above", 0.0 - options.no_worse_by),
        label=_label(options, len(leads)),
        method=_UNPAIRED if scope.has_counts else None,
    )


def _on_labels(
    labels: HumanLabels, options: ComparisonOptions, measured: Measurement[Facts]
) -> Condition | None:
    if not labels.on_scale and (options.equivalent or options.no_worse_by):
        return None
    found = []
    for part in _leads.categories(labels.scope, options.by).values():
        some = human_labels(part)
        has = [s for at, s in enumerate(part.systems) if some and some.labelled[at]]
        rivals = [part.systems.index(s) for s in dict.fromkeys(measured.facts.rivals) if s in has]
        if some and options.subject in has and rivals:
            found.append(some.leads([part.systems.index(options.subject)] * len(rivals), rivals))
    extreme = Effects.largest_absolute if options.equivalent else Effects.smallest
    return Condition(extreme(effects.joined(found))) if found else None


def _label(options: ComparisonOptions, comparisons: int) -> str:
    label, side = (
        ("size of the difference", "lower") if options.equivalent else ("smallest lead", "upper")
    )
    return (
        f"{label}, whose {side} limit allows for {comparisons:,} comparisons"
        if comparisons > 1
        else label
    )


def _rivals(scope: Scope, options: ComparisonOptions) -> list[str]:
    if options.equivalent:
        needs.scale(scope)
        return options.equivalent[1:]
    needs.direction(scope)
    if scope.scale and options.no_worse_by >= scope.width:
        cause = f"`no_worse_by` is {options.no_worse_by:g}, which spans the whole scale."
        raise InputError(
            Problem(cause, "On a scale of 0 to 1, two points are 0.02.", key=("no_worse_by",))
        )
    return list(dict.fromkeys(options.than)) or [s for s in scope.systems if s != options.better]


def _tables(facts: Facts, options: ComparisonOptions) -> dict[str, Table]:
    leads, rest = facts.leads, dict[str, Floats]()
    if isinstance(leads, Means):
        rest |= {"items": leads.count, "items dropped": np.array(facts.dropped)}
        if leads.cluster_df is not None:
            rest["df"] = leads.cluster_df
        rest["p"] = p_values = leads.p_values(-options.no_worse_by)
        if len(leads) > 1:
            rest |= {"p (Holm)": holm(p_values), "p (BH)": benjamini_hochberg(p_values)}
    rivals = zip(facts.rivals, facts.categories, strict=True)
    tables = {
        "leads": ordered_table(
            f"Lead of {options.subject}, the smallest first",
            ascending(leads.estimate),
            {"over": [f"{rival}, in {place}" if place else rival for rival, place in rivals]},
            with_limits("lead", leads),
            rest,
        )
    }
    if len(leads) > 1:
        title = "If these were independent tests, each read without correction"
        tables["tests"] = many_tests_table(title, len(leads))
    return tables


def describe(result: Result[ComparisonOptions, Facts]) -> Wording:
    facts, options, unit = result.facts, result.options, result.unit
    leads, subject = facts.leads, options.subject
    at = lowest_at(-np.abs(leads.estimate) if options.equivalent else leads.estimate)
    lead, rival = leads[at], facts.rivals[at]
    place = _leads.place_of(facts.categories[at])
    ahead, behind = subject, rival
    if lead.estimate < 0 and lead.low is not None and lead.high is not None:
        ahead, behind = rival, subject
        lead = replace(lead, estimate=-lead.estimate, low=-lead.high, high=-lead.low)
    gap = (
        f"{ahead} leads {behind}{place} by {amount(lead.estimate, unit)}"
        if lead.estimate > 1e-12
        else f"{subject} and {rival} tie{place}"
    )
    summary = (
        f"{gap} ({'approximate ' if lead.approximate else ''}95% interval {between(lead, unit)})."
    )
    if len(leads) > 1:
        summary += f" That is the least favourable of {len(leads):,} comparisons."
    if options.equivalent or options.no_worse_by:
        summary += f" The difference allowed is {amount(abs(result.threshold), unit)}."
    if facts.dropped[at]:
        summary += f" It leaves out {counted(facts.dropped[at], 'item')} that only one of them has."
    if facts.shocked:
        summary += f" {WHOLE_RUNS_DIFFER}"
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        compared = result.scope.among([subject, *facts.rivals])
        words = overturned(compared, summary, f"{gap} on the items that both have a score for.")
        bound = "Score the missing results, or declare the `scale` that bounds them."
        return words if result.scope.scale else replace(words, remedy=bound)
    if result.main is Verdict.REFUTED:
        instead = (
            f"{ahead} is better than {behind}{place} on items like these."
            if lead.estimate > 0
            else f"{gap}."
        )
        if ahead == rival and not facts.trails[at]:
            instead = f"{gap} on the results at hand, though others are missing or failed."
        return Wording(summary, instead, "Change the claim: more items would only confirm this.")
    return Wording(summary, _undecided(result, rival, place), _remedy(result, rival))


def _undecided(result: Result[ComparisonOptions, Facts], rival: str, place: str) -> str:
    facts, subject = result.facts, result.options.subject
    low, high = facts.leads.plain
    whole = not place and not any(facts.dropped)
    items = result.these_items if whole else "the items compared"
    if result.options.equivalent or result.options.no_worse_by:
        bound = np.abs([low, high]).max() if result.options.equivalent else -low.min()
        if np.isfinite(bound):
            claim = f"and {rival} differ" if result.options.equivalent else "trails"
            return f"{subject} {claim} by no more than {amount(bound, result.unit)}."
    undecided = [
        other
        for other, category, limit in zip(facts.rivals, facts.categories, low, strict=True)
        if limit <= result.threshold and place == _leads.place_of(category)
    ]
    undecided = [rival, *(other for other in undecided if other != rival)]
    if len(undecided) == 1:
        return f"{subject} and {rival} cannot be told apart{place} on {items}."
    if (high < 0).any():  # behind one rival, though not after allowing for so many comparisons
        return f"{subject} is not shown to be ahead of {listed(undecided, 3)}{place} on {items}."
    return f"{subject} cannot be told apart from {listed(undecided, 3)}{place} on {items}."


def _remedy(result: Result[ComparisonOptions, Facts], rival: str) -> Remedy:
    options, leads = result.options, result.facts.leads
    if result.facts.shocked:
        return Remedy(ADD_RUNS)
    if options.equivalent:
        return items_to_settle(
            result.scope,
            leads,
            f"settle whether {options.subject} and {rival} are alike",
            -result.threshold,
            result.threshold,
        )
    purpose = f"tell {options.subject} from {rival}, if the gap is real"
    more = items_to_settle(result.scope, leads, purpose, result.threshold)
    outweighed = result.facts.at_worst <= result.threshold < result.statistic.estimate
    return after_scoring(more) if outweighed else more


def _assumes(options: ComparisonOptions) -> str:
    place = f", in every {options.by}" if options.by else ""
    if options.equivalent:
        return (
            f"On items like these, {listed(options.equivalent)} differ by less than the "
            f"margin{place}."
        )
    rivals = listed(options.than) or "every other system"
    if options.no_worse_by:
        return (
            f"On items like these, {options.better} trails {rivals} by less than "
            f"{options.no_worse_by:g}, if at all{place}."
        )
    return f"On items like these, {options.better} does better than {rivals}{place}."


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{"better": scope.systems[scores_of(scope).order[0]]}] if len(scope.systems) > 1 else []


_UNPAIRED = (
    "From totals alone, so the items cannot be paired: Clopper-Pearson limits for each pass rate, "
    "combined by Newcombe's method. Results for each item would usually narrow it."
)

CHECK = Check(
    name="comparison",
    stage="generalization",
    question="Is one system really better than the others, or are two really alike?",
    assumes=_assumes,
    answers=["item-sampling"],
    options=ComparisonOptions,
    needs=[needs.items_or_counts, needs.rivals],
    measure=measure,
    describe=describe,
    statistic="smallest lead",
    unit="score",
    bar=Bar.fixed("above", 0),
    method="Differences are paired on items, with bounded-mean intervals that honour `cluster`. "
    "Support needs every interval to clear the threshold, also with unscored and missing results "
    "at their worst, and with failed runs left out. Refutation needs one to miss it after "
    "Bonferroni's correction. BH is Benjamini-Hochberg's.",
    weighted=True,
    decides=lambda options, system: options.better == system,
    draft=_draft,
    on_labels=_on_labels,
    outlasts_failures=True,
)
