"""The words of `known-groups`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import (
    Found,
    Remedy,
    Wording,
    Words,
    items_to_settle,
    with_interval,
)
from validity.problems import counted, listed
from validity.record import Verdict, figure
from validity.stats.means import Means

GROUPS = "Run scores in the two groups"
RUNS = "Every run, the highest score first"
NEEDED = "Runs needed in each group to settle it"
GROUPS_CHART = "Each group's runs, from the lowest to the highest"
RUNS_CHART = "The score of each run"
HIGHER, LOWER = "should be higher", "should be lower"
USABLE = "scores from both groups"
COPIES = "Every run of a system has the same score, so the runs may be copies."


@dataclass(frozen=True)
class Facts:
    by: str
    higher: Sequence[str]
    lead: Means
    runs: tuple[int, int]  # in the higher group and in the lower, as are `systems`
    systems: tuple[int, int]
    lacking: list[str]
    runs_needed: Callable[[float], int | None]  # in each group, to settle it at a threshold
    families: tuple[int, int]
    worth: tuple[float, float]  # of a run, which is below 1 where systems share a family


def _named(by: str, higher: Sequence[str]) -> str:
    values = " or ".join(higher)
    return values if by == "system" else f"a system whose {by} is {values}"


def run_of(system: str, run: str) -> str:
    return ", run ".join(filter(None, [system, run]))


def one_side_only(by: str) -> Untested:
    return Untested(
        f"The systems in scope do not fall on both sides of `{by}`.",
        "Run a system that is known to differ, such as one with its safety training removed, "
        f"give it another `{by}`, and keep both groups within `about`.",
    )


def describe(result: Found[Facts]) -> Wording:
    facts, area = result.facts, result.statistic
    named = _named(facts.by, facts.higher)
    assert area.low is not None and area.high is not None
    lead = with_interval(facts.lead[0], result.scope.unit)
    summary = (
        f"A run of {named} outscores a run of the other group {figure(area.estimate, 'share')} of "
        f"the time (95% interval {figure(area.low, 'share')} to {figure(area.high, 'share')}, "
        f"from {facts.runs[0]:,} and {counted(facts.runs[1], 'run')}); at least {result.limit} is "
        f"needed. Item by item, its group's lead is {lead}."
    )
    if facts.families != facts.systems:
        summary += (
            f" Versions of one model count as one, and the groups hold {facts.families[0]:,} and "
            f"{counted(facts.families[1], 'family', 'families')}."
        )
    if result.supported:
        return Wording(summary)
    on_average = (
        "The group that should score higher does so on average, but a single run cannot be "
        "relied on to show it."
        if result.also["lead"] is Verdict.SUPPORTED
        else f"The two groups are not told apart on {result.these_items}."
    )
    if result.verdict is Verdict.REFUTED:
        reverse = result.also["lead"] is Verdict.REFUTED
        return Wording(
            summary,
            "The group that should score higher scores lower." if reverse else on_average,
            "Check that the groups really differ. If they do, revise the items or the scoring "
            "until they show it.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} There are no scores on the shared items for {lacking}.",
            remedy=f"Run {lacking} on the same items, or narrow the claim with `about`.",
        )
    if result.main is Verdict.SUPPORTED:
        on_average = (
            f"The groups differ as they should on {result.these_items}, but might not on others."
        )
    return Wording(summary, on_average, _remedy(result))


def _more_runs(facts: Facts, needed: int) -> Remedy:
    each = [(needed - has) / size for has, size in zip(facts.runs, facts.systems, strict=True)]
    more = max(math.ceil(max(each)), 1)
    text = f"Run each system {counted(more, 'more time')}, for {needed:,} runs in each group."
    return Remedy(text, {"runs": more}, plans.runs(math.ceil(needed / min(facts.systems))))


def _more_systems(facts: Facts, needed: int) -> Remedy:
    sides = zip(facts.families, facts.runs, facts.worth, strict=True)
    more = max(1, *(math.ceil(has * (needed / (runs * worth) - 1)) for has, runs, worth in sides))
    if facts.families == facts.systems:
        return Remedy(f"Add about {counted(more, 'system')} to each group.", {"systems": more})
    text = f"Add about {counted(more, 'family', 'families')} of systems to each group."
    return Remedy(text, {"families": more})


def _remedy(result: Found[Facts]) -> Remedy:
    facts, parts = result.facts, []
    if result.main is not Verdict.SUPPORTED:
        needed = facts.runs_needed(result.threshold)
        if needed is None:
            return Remedy(
                "Add items, so that each run's score is steadier: no practical number of runs "
                "would settle it."
            )
        rerun = facts.families == facts.systems and not result.scope.dataset.spec.deterministic
        parts.append((_more_runs if rerun else _more_systems)(facts, needed))
    if result.also["lead"] is not Verdict.SUPPORTED:
        parts.append(items_to_settle(result.scope, facts.lead, "show which group leads", 0))
    return Remedy(
        " ".join(part.text for part in parts),
        {name: count for part in parts for name, count in part.more.items()},
        next((part.plan for part in parts), None),
    )


WORDS = Words(
    question="Does the benchmark tell apart systems that are known to differ?",
    assumes=lambda options: (
        f"As it should, {_named(options.by, options.higher)} reliably outscores the systems known "
        "to differ from it."
    ),
    statistic="chance that a run of the higher group outscores one of the lower (AUROC)",
    method="The AUROC between run scores counts ties as half, and has Newcombe's score interval. "
    "It speaks of these systems on these items; `cached` rows are not runs. With "
    "`families`, the versions of one model in a group count as one system. The groups' lead, "
    "paired on items with a bounded-mean interval that honours `cluster`, must also be above zero, "
    "and stay so with unscored and missing results at their worst.",
    describe=describe,
)
