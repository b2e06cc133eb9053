"""Does one group of items favour some systems over others?"""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.wording import Result, Wording, between, counted_as_wrong, items_to_settle
from validity.data.scope import Scope
from validity.data.spec import Choice, Label, Some
from validity.problems import counted, listed
from validity.record import Verdict, amount
from validity.stats.arrays import Floats, Mask, row_means
from validity.stats.contrasts import contrasts, leads_over_others
from validity.stats.gaps import Gaps
from validity.stats.means import differences
from validity.stats.order import descending


class ItemBiasOptions(Options):
    by: Column
    """The column that puts items into groups."""
    group: Annotated[Some[Label], Field(min_length=1)]
    """The value, or values, that mark the items in doubt, such as the translated ones."""

    @model_validator(mode="after")
    def _known_group(self, info: ValidationInfo) -> Self:
        if dataset := setting_of(info).dataset:
            dataset.filter(self.by, Choice.model_validate(self.group))
        return self

    @property
    def named(self) -> str:
        """Completes "the items …"."""
        return f"whose {self.by} is {' or '.join(value or 'blank' for value in self.group)}"


@dataclass(frozen=True)
class Facts:
    changes: Gaps  # the lead without the group, minus the lead on all items
    systems: list[str]
    lacking: list[str]
    size: int


def measure(scope: Scope, options: ItemBiasOptions) -> Measurement[Facts]:
    group = scope.dataset.filter(options.by, Choice.model_validate(options.group))
    inside = group.passes(scope.item_labels(options.by))
    seen = ~np.isnan(scope.matrix)
    seen &= seen.sum(axis=0) > 1
    needs.several_usable(scope, seen.sum(axis=0) > 0, "scores for two systems")
    known = (seen & inside).any(axis=1) & (seen & ~inside).any(axis=1)
    if known.sum() < 2:
        raise Untested(
            f"No two systems share both items {options.named} and other items.",
            "Run the systems on items inside the group and outside it.",
        )
    # A system seen on one side only would move the others' leads by its mere absence.
    changes = _changes(scope, scope.matrix[known], inside)
    if np.isnan(changes.estimate).any():
        raise Untested(
            f"Too few systems share items {options.named} and other items.",
            "Run the systems on the same items.",
        )
    names = np.array(scope.systems, dtype=object)
    size = int((seen.any(axis=0) & inside).sum())
    facts = Facts(changes, list(names[known]), list(names[~known]), size)
    also = {}
    if scope.has_unknowns:  # a group whose answers cannot be scored has told against a system
        at_worst = _changes(scope, scope.filled(scope.ends[0])[known], inside)
        also["unscored"] = Condition(at_worst.largest_absolute(), refutes=False)
    chart = intervals_chart(
        "Change in each lead when the group is left out", "leads", "change", "system", reference=0
    )
    return Measurement(
        changes.largest_absolute(),
        facts,
        {"leads": _table(scope, facts, scope.matrix[known], inside)},
        [chart],
        also,
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
    )


def _changes(scope: Scope, matrix: Floats, inside: Mask) -> Gaps:
    bounds = differences(scope.scale)
    assert bounds is not None
    leads = np.clip(leads_over_others(scope.sign * matrix), *bounds)
    within, beyond = (
        scope.mean_differences(np.where(side, leads, np.nan)) for side in (inside, ~inside)
    )
    return contrasts(beyond, within, within.count / np.maximum(within.count + beyond.count, 1))


def _table(scope: Scope, facts: Facts, matrix: Floats, inside: Mask) -> Table:
    changes = facts.changes
    return ordered_table(
        "Each system's lead over the mean of the others, the largest change first",
        descending(np.abs(changes.estimate)),
        {"system": facts.systems},
        {
            "lead inside the group": changes.means.estimate[changes.second],
            "lead outside it": changes.means.estimate[changes.first],
            **with_limits("change", changes),
            "score": row_means(matrix),
            "score without the group": row_means(matrix[:, ~inside]),
        },
    )


def describe(result: Result[ItemBiasOptions, Facts]) -> Wording:
    facts, unit, named = result.facts, result.unit, result.options.named
    changes = facts.changes
    # Between two systems the changes mirror each other: name the one that the group helps.
    at = int(np.lexsort((changes.estimate, -np.abs(changes.estimate).round(12)))[0])
    change, system = changes[at], facts.systems[at]
    summary = (
        f"Leaving out the {counted(facts.size, 'item')} {named} moves the lead of {system} over "
        f"the others by {amount(change.estimate, unit)} (95% interval {between(change, unit)}), "
        f"and no lead moves more. The margin is {result.limit}."
    )
    if result.main is Verdict.REFUTED:
        within, beyond = (
            f"{amount(abs(lead), unit)} {'behind' if lead < 0 else 'ahead'}"
            for lead in changes.means.estimate[[changes.second[at], changes.first[at]]]
        )
        return Wording(
            summary,
            f"Against the mean of the others, {system} is {within} on the items {named}, and "
            f"{beyond} on the rest.",
            f"Review the items {named}, or report them apart with `where`.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} There are no scores on one side of the group for {lacking}.",
            remedy=f"Run {lacking} on items inside the group and outside it, or narrow the claim "
            "with `about`.",
        )
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        return counted_as_wrong(
            summary,
            "carry a change beyond it",
            "Among the answers that have a score, the group moves no lead by more than "
            f"{result.limit}.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"The items {named} move no lead by more than {amount(result.statistic.high, unit)}.",
        items_to_settle(
            result.scope,
            changes,
            "settle whether the group favours any system, keeping its share of the items",
            -result.threshold,
            result.threshold,
        ),
    )


CHECK = Check(
    name="item-bias",
    stage="construct",
    question="Does one group of items favour some systems over others?",
    assumes=lambda options: (
        f"Leaving out the items {options.named} moves no system's lead by more than the margin."
    ),
    answers=["irrelevant-variance"],
    options=ItemBiasOptions,
    needs=[needs.drawn, needs.rivals, needs.scale, needs.varied_scores],
    measure=measure,
    describe=describe,
    statistic="largest change in a system's lead when the group is left out",
    unit="score",
    bar=WITHIN_MARGIN,
    method="A lead is a system's score minus the mean of the others, item by item. Its change is "
    "the group's share of the items times the gap between the leads outside and inside it. Their "
    "bounded-mean intervals honour `cluster`, and are combined by Newcombe's method. Support "
    "needs every change within the margin, also with unscored rows counted as wrong. Refutation "
    "needs one beyond it after Bonferroni's correction.",
    outlasts_failures=True,
)
