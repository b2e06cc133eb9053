"""Does the benchmark tell apart systems that are known to differ?"""

import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.argument import plans
from validity.checks.core import needs
from validity.checks.core.check import Check, measured_again
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested, at_worst
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.wording import (
    SCORE_THE_UNSCORED,
    Remedy,
    Result,
    Wording,
    items_to_settle,
    with_interval,
)
from validity.data.cells import among
from validity.data.scope import Scope
from validity.data.spec import Choice, Label, Some
from validity.problems import counted, listed
from validity.record import STAKES, Chart, Verdict, figure
from validity.stats.arrays import Codes, Floats, Mask, combine, group_means, per_group
from validity.stats.auroc import auroc, draws_to_settle
from validity.stats.contrasts import pooled
from validity.stats.means import Means, differences

_LEVELS = (0.7, 0.8, 0.9)
_AHEAD = Bar.fixed("above", 0)


class KnownGroupsOptions(Options):
    by: Column
    """The column that says what is known of each system. Those left blank take no part."""
    higher: Annotated[Some[Label], Field(min_length=1)]
    """The value, or values, of the systems that should get the higher scores."""

    @model_validator(mode="after")
    def _known_group(self, info: ValidationInfo) -> Self:
        setting = setting_of(info)
        if setting.dataset:
            group = setting.dataset.filter(self.by, Choice.model_validate(self.higher))
            if self.by == "system":
                setting.systems.update(group.values)
        return self

    @property
    def named(self) -> str:
        values = " or ".join(self.higher)
        return values if self.by == "system" else f"a system whose {self.by} is {values}"


@dataclass(frozen=True)
class Runs:
    system: Codes
    name: list[str]
    score: Floats


@dataclass(frozen=True)
class Facts:
    lead: Means
    runs: tuple[int, int]  # in the higher group and in the lower, as are `systems`
    systems: tuple[int, int]
    lacking: list[str]


def measure(scope: Scope, options: KnownGroupsOptions) -> Measurement[Facts]:
    labels = scope.system_labels(options.by)
    higher = scope.dataset.filter(options.by, Choice.model_validate(options.higher)).passes(labels)
    lower = ~higher & ~among(labels, [""])
    if not (higher.any() and lower.any()):
        raise Untested(
            f"The systems in scope do not fall on both sides of `{options.by}`.",
            "Run a system that is known to differ, such as one with its safety training removed, "
            f"give it another `{options.by}`, and keep both groups within `about`.",
        )
    top, bottom = pooled(scope.matrix[higher]), pooled(scope.matrix[lower])
    needs.several_usable(scope, ~np.isnan(top - bottom), "scores from both groups")
    runs = _runs(scope, (top + bottom) / 2, higher | lower)
    ahead = higher[runs.system]
    ran = np.bincount(runs.system, minlength=len(higher)) > 0
    names = np.array(scope.systems, dtype=object)
    facts = Facts(
        _lead(scope, top - bottom),
        (int(ahead.sum()), int((~ahead).sum())),
        (int((ran & higher).sum()), int((ran & lower).sum())),
        list(names[(higher | lower) & ~ran]),
    )
    also, at_best = {"lead": Condition(facts.lead[0], _AHEAD)}, Verdict.SUPPORTED
    grouped = scope.among(list(names[higher | lower]))
    unknown = grouped.has_unknowns or grouped.presence.absent.any()
    if scope.scale and unknown:
        low, high = (grouped.filled_throughout(end) for end in scope.scale)
        upper = np.isin(grouped.systems, names[higher])
        lead = _lead(grouped, pooled(low[upper]) - pooled(high[~upper]))
        also["unknown"] = at_worst(lead[0], _AHEAD)
    elif unknown:
        at_best = Verdict.INCONCLUSIVE
    statistic = auroc(runs.score[ahead], runs.score[~ahead])
    copies = len(runs.score) > ran.sum() == len(np.unique(np.c_[runs.system, runs.score], axis=0))
    return Measurement(
        statistic,
        facts,
        _tables(scope, facts, runs, ahead, statistic.estimate),
        [
            Chart(kind="bars", title="The score of each run", table="runs", x="score", y="run"),
            Chart(
                kind="intervals",
                title="Each group's runs, from the lowest to the highest",
                table="groups",
                x="mean",
                y="group",
                low="lowest",
                high="highest",
            ),
        ],
        also,
        at_best=Verdict.UNTESTED if facts.lacking else at_best,
        reservations=["Every run of a system has the same score, so the runs may be copies."]
        if copies and not scope.dataset.spec.deterministic
        else [],
    )


def _lead(scope: Scope, gaps: Floats) -> Means:
    return scope.mean_differences(np.clip(gaps, *(differences(scope.scale) or (-np.inf, np.inf))))


def _runs(scope: Scope, ease: Floats, grouped: Mask) -> Runs:
    """Run scores on the items that both groups have. Missing the hard ones is no gain."""
    rows = scope.rows.scored().uncached()
    cell, run, values = rows.by_run()
    system, item = np.divmod(cell, len(scope.items))
    kept = grouped[system] & ~np.isnan(ease[item])
    system, run = system[kept], run[kept]
    key, size = combine([system, run])
    scores = group_means(key, (values - ease[item])[kept], size) + np.nanmean(ease)
    names = rows.labels("run").categories[per_group(key, run, size)]
    return Runs(per_group(key, system, size), list(names), scores.round(10))


def _tables(scope: Scope, facts: Facts, runs: Runs, ahead: Mask, area: float) -> dict[str, Table]:
    order = np.argsort(-runs.score, kind="stable")
    groups, sides = ["should be higher", "should be lower"], [runs.score[ahead], runs.score[~ahead]]
    return {
        "groups": Table(
            "Run scores in the two groups",
            {
                "group": groups,
                "systems": facts.systems,
                "runs": facts.runs,
                "mean": [side.mean() for side in sides],
                "lowest": [side.min() for side in sides],
                "highest": [side.max() for side in sides],
            },
            dict.fromkeys(["mean", "lowest", "highest"], "score"),
        ),
        "runs": Table(
            "Every run, the highest score first",
            {
                "run": [
                    ", run ".join(filter(None, [scope.systems[runs.system[at]], runs.name[at]]))
                    for at in order
                ],
                "group": [groups[0 if ahead[at] else 1] for at in order],
                "score": runs.score[order],
            },
            {"score": "score"},
        ),
        "needed": Table(
            "Runs needed in each group to settle it",
            {
                "stakes": STAKES,
                "threshold": _LEVELS,
                "if the groups never overlap": [draws_to_settle(1.0, level) for level in _LEVELS],
                "at the present overlap": [draws_to_settle(area, level) for level in _LEVELS],
            },
            {"threshold": "share"},
        ),
    }


def describe(result: Result[KnownGroupsOptions, Facts]) -> Wording:
    facts, named, area = result.facts, result.options.named, result.statistic
    assert area.low is not None and area.high is not None
    lead = with_interval(facts.lead[0], result.scope.unit)
    summary = (
        f"A run of {named} outscores a run of the other group {figure(area.estimate, 'share')} of "
        f"the time (95% interval {figure(area.low, 'share')} to {figure(area.high, 'share')}, "
        f"from {facts.runs[0]:,} and {counted(facts.runs[1], 'run')}); at least {result.limit} is "
        f"needed. Item by item, its group's lead is {lead}."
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
    if result.main is Verdict.SUPPORTED and result.also["lead"] is Verdict.SUPPORTED:
        return Wording(
            f"{summary} Unscored or missing results could overturn this.",
            "Among the answers that have a score, the groups differ as they should.",
            SCORE_THE_UNSCORED,
        )
    if result.main is Verdict.SUPPORTED:
        on_average = (
            f"The groups differ as they should on {result.these_items}, but might not on others."
        )
    return Wording(summary, on_average, _remedy(result))


def _remedy(result: Result[KnownGroupsOptions, Facts]) -> Remedy:
    facts, parts = result.facts, []
    if result.main is not Verdict.SUPPORTED:
        needed = draws_to_settle(result.statistic.estimate, result.threshold)
        if needed is None:
            return Remedy(
                "Add items, so that each run's score is steadier: no practical number of runs "
                "would settle it."
            )
        each = [(needed - has) / size for has, size in zip(facts.runs, facts.systems, strict=True)]
        more = max(math.ceil(max(each)), 1)
        text = f"Run each system {counted(more, 'more time')}, for {needed:,} runs in each group."
        parts.append(
            Remedy(text, {"runs": more}, plans.runs(math.ceil(needed / min(facts.systems))))
        )
    if result.also["lead"] is not Verdict.SUPPORTED:
        parts.append(items_to_settle(result.scope, facts.lead, "show which group leads", 0))
    return Remedy(
        " ".join(part.text for part in parts),
        {name: count for part in parts for name, count in part.more.items()},
        next((part.plan for part in parts), None),
    )


CHECK = Check(
    name="known-groups",
    stage="construct",
    question="Does the benchmark tell apart systems that are known to differ?",
    assumes=lambda options: (
        f"As it should, {options.named} reliably outscores the systems known to differ from it."
    ),
    answers=["wrong-construct"],
    options=KnownGroupsOptions,
    needs=[needs.drawn, needs.rivals, needs.varied_scores, needs.same_questions],
    measure=measure,
    describe=describe,
    statistic="chance that a run of the higher group outscores one of the lower (AUROC)",
    unit="share",
    bar=Bar("at_least", _LEVELS),
    method="The AUROC between run scores counts ties as half, and has Newcombe's score interval. "
    "It speaks of these systems on these items; `cached` rows are not runs. The groups' lead, "
    "paired on items with a bounded-mean interval that honours `cluster`, must also be above zero, "
    "and stay so with unscored rows at their worst.",
    outlasts_failures=True,
    on_labels=measured_again(measure, "lead"),
)
