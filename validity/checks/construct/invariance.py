"""Do the scores stay put when something that should not matter changes?"""

from itertools import combinations
from typing import Any, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from validity.checks.common.chance import BLIND_VARIANT
from validity.checks.construct import invariance_text as text
from validity.checks.construct.invariance_text import Change, Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import heatmap_chart, intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.unknowns import Exposure, either_end
from validity.data.cells import names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Label
from validity.problems import suggest
from validity.record import Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Floats, group_means, ratio, row_means
from validity.stats.means import Means, differences
from validity.stats.order import descending, ranks_of
from validity.stats.pairs import paired

_MOST_CONTRASTS = 500
_NEARLY_ALL = 0.9


class InvarianceOptions(Options):
    over: Column = "variant"
    """The column whose levels should not matter."""
    reference: Label | None = None
    """The level that the others are held to. By default the reference variant, if any."""
    relative: bool = False
    """Look at changes in the leads between systems, not in their scores."""

    @model_validator(mode="after")
    def _known_level(self, info: ValidationInfo) -> Self:
        setting = setting_of(info)
        if self.reference is not None and setting.dataset and setting.dataset.has(self.over):
            known = names_of(setting.dataset.labels(self.over))
            if self.reference not in known:
                raise ValueError(
                    f"No row has `{self.reference}` as its {self.over}. "
                    f"{suggest(self.reference, known)}"
                )
            if self.over == "variant":
                setting.variants.add(self.reference)
        return self


def measure(scope: Scope, options: InvarianceOptions) -> Measurement[Facts]:
    over = options.over
    needs.column(scope, over, *text.run_another_form(over))
    if options.relative:
        needs.rivals(scope)
    rows = scope.all_rows if over == "variant" else scope.rows
    # The options alone are meant to change the score: they are for `baseline`.
    levels = [name for name in names_of(rows.labels(over)) if name not in ("", BLIND_VARIANT)]
    reference = options.reference or (scope.reference if over == "variant" else None)
    if len(levels) < 2 or reference not in (None, *levels):
        raise text.no_second_level(over)
    count = len(levels) - 1 if reference else len(levels) * (len(levels) - 1) // 2
    if count > _MOST_CONTRASTS or len(levels) * scope.matrix.size > max(20 * len(rows), 5_000_000):
        raise text.too_many_levels(over, len(levels))
    contrasts = (
        [(reference, level) for level in levels if level != reference]
        if reference
        else list(combinations(levels, 2))
    )
    by_level = _by_level(scope, rows, over, levels)
    changes, cases = _changes(scope, by_level, contrasts, options.relative)
    known = changes.count > 0
    if not known.any():
        raise text.no_item_twice(over)
    facts = Facts(
        over,
        reference,
        options.relative,
        changes.take(known),
        [cases[at] for at in np.flatnonzero(known)],
        [cases[at] for at in np.flatnonzero(~known)],
    )
    return Measurement(
        facts.changes.largest_absolute(),
        facts,
        {"changes": _changes_table(facts), **_score_tables(scope, by_level, over)},
        [
            intervals_chart(text.CHANGES_CHART, "changes", "change", "case", reference=0),
            heatmap_chart(text.levels_chart(over), "levels", "level", "system", "score"),
        ],
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=_reservations(scope, facts),
        label=text.statistic(options.relative),
    )


def _by_level(scope: Scope, rows: Rows, over: str, levels: list[str]) -> dict[str, Floats]:
    """A matrix of systems × items for each level."""
    labels, size = rows.labels(over), scope.matrix.size
    means = group_means(
        labels.codes.astype(np.int64) * size + rows.cell, rows.score, len(labels.categories) * size
    )
    every = dict(zip(names_of(labels), means.reshape(-1, *scope.matrix.shape), strict=True))
    return {level: every[level] for level in levels}


def _changes(
    scope: Scope, by_level: dict[str, Floats], contrasts: list[tuple[str, str]], relative: bool
) -> tuple[Means, list[Change]]:
    shifts, systems = (by_level[to] - by_level[start] for start, to in contrasts), scope.systems
    if relative:
        first, second = np.triu_indices(len(systems), k=1)
        bounds = differences(scope.scale)
        each = [paired(shift, first, second, bounds, scope.clustering) for shift in shifts]
        subjects: list[tuple[str, ...]] = list(combinations(systems, 2))
    else:
        each = [scope.mean_differences(shift) for shift in shifts]
        subjects = [(system,) for system in systems]
    return Means.joined(each), [Change(own, *levels) for levels in contrasts for own in subjects]


def _reservations(scope: Scope, facts: Facts) -> list[str]:
    if facts.over == "run":
        return [text.ONLY_RUN_NOISE]
    least = int(facts.changes.count.min())
    if least >= _NEARLY_ALL * scope.item_count:
        return []
    return [text.only_a_sample(facts.over, least, scope.item_count)]


def _changes_table(facts: Facts) -> Table:
    return ordered_table(
        text.CHANGES,
        descending(np.abs(facts.changes.estimate)),
        {"case": [case.label for case in facts.cases]},
        with_limits("change", facts.changes),
        {"items": facts.changes.count.astype(int)},
        most=40,
    )


def _score_tables(scope: Scope, by_level: dict[str, Floats], over: str) -> dict[str, Table]:
    levels, order = list(by_level), scores_of(scope).order
    stack = scope.sign * np.array(list(by_level.values()))  # levels × systems × items
    merit = row_means(stack)
    ranks = ranks_of(merit)
    worst, best = np.fmin.reduce(stack), np.fmax.reduce(stack)
    compared = ((~np.isnan(stack)).sum(axis=0) > 1).sum(axis=1)
    cells = [(at, level) for at in order for level in np.flatnonzero(~np.isnan(merit[:, at]))]
    return {
        "levels": Table(
            text.levels_table(over),
            {
                "system": [scope.systems[at] for at, _ in cells],
                "level": [levels[level] for _, level in cells],
                "score": [scope.sign * merit[level, at] for at, level in cells],
                "rank": [ranks[level, at] for at, level in cells],
            },
            {"score": "score"},
        ),
        "systems": Table(
            text.worst_case_table(over),
            {
                "system": [scope.systems[at] for at in order],
                "score": row_means(scope.matrix)[order],
                "worst case": scope.sign * row_means(worst)[order],
                "items that change": ratio((best > worst).sum(axis=1), compared)[order],
            },
            {"score": "score", "worst case": "score", "items that change": "share"},
        ),
    }


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{}, *([{"over": "judge"}] if scope.has("judge") else [])]


CHECK = Check(
    name="invariance",
    stage="construct",
    answers=["irrelevant-variance"],
    options=InvarianceOptions,
    needs=[needs.items, needs.item_means, needs.scale],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    draft=_draft,
    exposure=Exposure(
        either_end,
        groups=lambda options: options.over,
        probes=lambda options: options.over == "variant",
    ),
    outlasts_failures=True,
    **text.WORDS,
)
