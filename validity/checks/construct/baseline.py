"""Can the items be passed without the ability?"""

from typing import Any, Self

import numpy as np
from pydantic import model_validator

from validity.checks.common.chance import BLIND_VARIANT, Chance, above_chance, chance_of
from validity.checks.construct import baseline_text as text
from validity.checks.construct.baseline_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table
from validity.checks.core.options import Options, System, Variant
from validity.checks.core.unknowns import Exposure, at_best
from validity.checks.core.wording import undirected
from validity.data.cells import among
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.arrays import Mask, row_means
from validity.stats.order import descending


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


def measure(scope: Scope, options: BaselineOptions) -> Measurement[Facts]:
    rows = _rows(scope, options)
    matrix, best = rows.matrix(), scope.ends[1]
    if not (scope.all_rows.score == best).any():
        needs.varied_scores(scope)
    excess = above_chance(scope, rows, rows.score, options.chance)
    ran = excess.count > 0
    by_item = row_means(matrix.T)
    chance = row_means(rows.matrix(chance_of(scope, rows, options.chance)).T)
    middle = sum(scope.ends) / 2
    passed = scope.sign * by_item > np.fmax(scope.sign * chance, scope.sign * middle)
    places = np.flatnonzero(passed)
    places = places[np.argsort(-scope.sign * by_item[places].round(12), kind="stable")]
    facts = Facts(
        options.variant,
        excess.take(ran),
        [system for system, has in zip(scope.systems, ran, strict=True) if has],
        row_means(matrix)[ran],
        [scope.items[at] for at in places],
        int((~np.isnan(by_item)).sum()),
    )
    reservations = undirected(scope)
    if facts.tried < scope.item_count:
        reservations.append(text.on_some_items(facts.tried, scope.item_count))
    if options.system is None and not ran.all():
        lacking = [system for system in scope.systems if system not in facts.systems]
        reservations.append(text.variant_lacks(options.variant, lacking))
    if scope.sign * ((level := float(np.nanmean(chance))) - middle) > 1e-9:
        reservations.append(text.high_chance(level, scope.unit))
    tables = {"baseline": _baseline_table(facts)}
    if facts.passed:
        tables["passed"] = Table(
            text.PASSED,
            {"item": facts.passed, "score": by_item[places]},
            {"score": "score"},
        )
        tables["scores"] = _scores_without(scope, passed)
    chart = intervals_chart(text.EXCESS_CHART, "baseline", "above chance", "system", reference=0)
    return Measurement(facts.excess.largest(), facts, tables, [chart], reservations=reservations)


def _rows(scope: Scope, options: BaselineOptions) -> Rows:
    rows = scope.rows if options.variant is None else scope.all_rows
    for column, name in (("system", options.system), ("variant", options.variant)):
        if name is not None:
            rows = rows.select(among(rows.labels(column), [name]))
    if (np.isnan(rows.score) | rows.failed).all():
        raise text.no_sound_result(options.system, options.variant)
    return rows


def _baseline_table(facts: Facts) -> Table:
    return ordered_table(
        text.BASELINE,
        descending(facts.excess.estimate),
        {"system": facts.systems},
        {"score": facts.scores, **with_limits("above chance", facts.excess)},
        {"items": facts.excess.count.astype(int)},
    )


def _scores_without(scope: Scope, passed: Mask) -> Table:
    return ordered_table(
        text.SCORES_WITHOUT,
        scores_of(scope).order,
        {"system": scope.systems},
        {"score": row_means(scope.matrix), "without them": row_means(scope.matrix[:, ~passed])},
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    """Without a column of chances, a lucky guess would count as a shortcut."""
    blind = BLIND_VARIANT in scope.all_rows.labels("variant").categories
    return [{"variant": BLIND_VARIANT, "chance": "chance"}] if blind and scope.has("chance") else []


CHECK = Check(
    name="baseline",
    stage="construct",
    answers=["shortcuts"],
    options=BaselineOptions,
    needs=[needs.items, needs.item_means, needs.scale, needs.several_items],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    # A baseline that crashed scores nothing, which would pass for an absence of shortcuts.
    exposure=Exposure(
        at_best,
        together=True,
        probes=lambda options: options.variant is not None,
        failed_are_unknown=True,
    ),
    draft=_draft,
    **text.WORDS,
)
