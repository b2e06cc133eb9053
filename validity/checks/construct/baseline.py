"""Can the items be passed without the ability?"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import model_validator

from validity.checks.common.chance import BLIND_VARIANT, Chance, above_chance, chance_of
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table, Untested
from validity.checks.core.options import Options, System, Variant
from validity.checks.core.wording import Result, Wording, items_to_settle
from validity.data.cells import among
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Verdict, amount, figure
from validity.scoring import scores_of
from validity.stats.arrays import Floats, Mask, row_means
from validity.stats.means import Means
from validity.stats.order import descending, highest_at


class BaselineOptions(Options):
    system: System | None = None
    """A system that should not succeed, such as one that does nothing or gives one answer."""
    variant: Variant | None = None
    """A form of the items on which no system should succeed, such as the options alone."""
    chance: Chance = None
    """What a guess scores: a number or a column. By default, the worst score on the scale."""

    @model_validator(mode="after")
    def _named(self) -> Self:
        if self.system is None and self.variant is None:
            raise ValueError("Name the `system` or the `variant` that should not succeed.")
        return self

    def subject(self, system: str) -> str:
        return system if self.variant is None else f"{system} on the variant {self.variant}"


@dataclass(frozen=True)
class Facts:
    excess: Means
    systems: list[str]  # for each excess, as are the scores
    scores: Floats
    passed: list[str]  # items, the best passed first
    tried: int


def measure(scope: Scope, options: BaselineOptions) -> Measurement[Facts]:
    rows = _rows(scope, options)
    matrix, best = rows.matrix(), scope.ends[1]
    if not (scope.all_rows.score == best).any():
        needs.varied_scores(scope)
    excess = above_chance(scope, rows, rows.score, options.chance)
    ran = excess.count > 0
    also = {}
    # A baseline that crashed scores nothing, which would pass for an absence of shortcuts.
    if (unknown := np.isnan(rows.score) | rows.failed).any():
        at_best = above_chance(scope, rows, np.where(unknown, best, rows.score), options.chance)
        also["unknown"] = Condition(at_best.take(at_best.count > 0).largest(), refutes=False)
    by_item = row_means(matrix.T)
    chance = row_means(rows.matrix(chance_of(scope, rows, options.chance)).T)
    middle = sum(scope.ends) / 2
    passed = scope.sign * by_item > np.fmax(scope.sign * chance, scope.sign * middle)
    places = np.flatnonzero(passed)
    places = places[np.argsort(-scope.sign * by_item[places].round(12), kind="stable")]
    facts = Facts(
        excess.take(ran),
        [system for system, has in zip(scope.systems, ran, strict=True) if has],
        row_means(matrix)[ran],
        [scope.items[at] for at in places],
        int((~np.isnan(by_item)).sum()),
    )
    reservations = []
    if facts.tried < scope.item_count:
        reservations.append(
            f"The baseline has a score on {facts.tried:,} of the {scope.item_count:,} items."
        )
    if options.system is None and not ran.all():
        lacking = [system for system in scope.systems if system not in facts.systems]
        reservations.append(f"The variant {options.variant} lacks {listed(lacking, 3)}.")
    if scope.sign * ((level := float(np.nanmean(chance))) - middle) > 1e-9:
        reservations.append(
            f"`baseline` takes chance to be {amount(level, scope.unit)}, more than a guess "
            "between two options would earn."
        )
    tables = {"baseline": _baseline_table(facts)}
    if facts.passed:
        tables["passed"] = Table(
            "Items that the baseline passes",
            {"item": facts.passed, "score": by_item[places]},
            {"score": "score"},
        )
        tables["scores"] = _scores_without(scope, passed)
    chart = intervals_chart(
        "How far the baseline scores above chance",
        "baseline",
        "above chance",
        "system",
        reference=0,
    )
    return Measurement(
        facts.excess.largest(), facts, tables, [chart], also, reservations=reservations
    )


def _rows(scope: Scope, options: BaselineOptions) -> Rows:
    rows = scope.rows if options.variant is None else scope.all_rows
    for column, name in (("system", options.system), ("variant", options.variant)):
        if name is not None:
            rows = rows.select(among(rows.labels(column), [name]))
    if (np.isnan(rows.score) | rows.failed).all():
        subject = options.subject(options.system or "any system")
        raise Untested(
            f"There is no sound result for {subject}.",
            f"Run {subject}. If it is meant to end in an error, list that status under "
            "`own_failures`.",
        )
    return rows


def _baseline_table(facts: Facts) -> Table:
    return ordered_table(
        "What should not succeed",
        descending(facts.excess.estimate),
        {"system": facts.systems},
        {"score": facts.scores, **with_limits("above chance", facts.excess)},
        {"items": facts.excess.count.astype(int)},
    )


def _scores_without(scope: Scope, passed: Mask) -> Table:
    return ordered_table(
        "Scores with and without the items that the baseline passes",
        scores_of(scope).order,
        {"system": scope.systems},
        {"score": row_means(scope.matrix), "without them": row_means(scope.matrix[:, ~passed])},
    )


def describe(result: Result[BaselineOptions, Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    at = highest_at(facts.excess.estimate)
    subject = result.options.subject(facts.systems[at])
    summary = (
        f"{subject} should not succeed, and scores {figure(facts.scores[at], unit)}. Its lead over "
        f"chance is {result.found}; the margin is {result.limit}."
    )
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.REFUTED:
        remedy = "Mend the items or the scorer so that the baseline earns no more than a guess."
        if facts.passed:
            summary += (
                f" It passes {len(facts.passed):,} of {counted(facts.tried, 'item')}: "
                f"{listed(facts.passed, 3)}."
            )
            remedy = "Mend or remove the items that the baseline passes, or mend their scorer."
        return Wording(
            summary,
            f"A score of {amount(facts.scores[at], unit)} can be had without the ability.",
            remedy,
        )
    if result.main is Verdict.SUPPORTED:
        return Wording(
            f"{summary} Its failed or unscored rows could overturn this.",
            "The baseline does no better than the margin allows on the rows that ran.",
            "Run the baseline's failed and unscored rows again.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"This shortcut is worth no more than {amount(result.statistic.high, unit)}.",
        items_to_settle(
            result.scope, facts.excess, "settle whether the shortcut pays", ceiling=result.threshold
        ),
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    """Without a column of chances, a lucky guess would count as a shortcut."""
    blind = BLIND_VARIANT in scope.all_rows.labels("variant").categories
    return [{"variant": BLIND_VARIANT, "chance": "chance"}] if blind and scope.has("chance") else []


CHECK = Check(
    name="baseline",
    stage="construct",
    question="Can the items be passed without the ability?",
    assumes=lambda options: (
        f"{options.subject(options.system or 'Every system')} scores within the margin of chance, "
        "or worse."
    ),
    answers=["shortcuts"],
    options=BaselineOptions,
    needs=[needs.items, needs.scale, needs.several_items],
    measure=measure,
    describe=describe,
    statistic="baseline's lead over chance",
    unit="score",
    bar=WITHIN_MARGIN,
    method="A bounded-mean interval over items, which honours `cluster`. Support must hold for "
    "every system that ran the baseline, also with its failed and unscored rows counted as passes. "
    "An item is passed where the baseline beats both chance and the middle of the scale. It speaks "
    "of this one shortcut only.",
    draft=_draft,
)
