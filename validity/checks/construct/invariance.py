"""Do the scores stay put when something that should not matter changes?"""

from itertools import combinations
from typing import Any, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from validity.checks.common.chance import rows_across
from validity.checks.construct import invariance_text as text
from validity.checks.construct.invariance_text import Change, Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import heatmap_chart, intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table, Units
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.unknowns import Exposure, either_end
from validity.checks.core.wording import BLANK
from validity.data.cells import among, labelled, names_of
from validity.data.scope import MOST_CELLS, Scope
from validity.data.spec import Label
from validity.problems import suggest
from validity.record import Verdict
from validity.scoring import scores_of
from validity.scoring.scores import Scores
from validity.stats.arrays import Floats, ratio, row_means
from validity.stats.effects import Effects
from validity.stats.joining import concatenated
from validity.stats.order import descending, ranks_of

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
    needs.whole_votes(scope, over)
    if options.relative:
        needs.rivals(scope)
    rows = rows_across(scope, over)
    labels = rows.labels(over)
    # A blank in the design is a level, such as the default prompt. Elsewhere it is a lost label.
    if over in ("judge", "run", *scope.dataset.design):
        labels = labelled(labels.codes, [name or BLANK for name in names_of(labels)])
    levels, unlabelled = [*filter(None, names_of(labels))], int(among(labels, [""]).sum())
    reference = options.reference or (scope.reference if over == "variant" else None)
    if len(levels) < 2 or reference not in (None, *levels):
        raise text.no_second_level(over)
    count = len(levels) - 1 if reference else len(levels) * (len(levels) - 1) // 2
    room = max(20 * len(rows), 5_000_000) if scope.crossed else MOST_CELLS
    if count > _MOST_CONTRASTS or len(levels) * scope.cells > room:
        raise text.too_many_levels(over, len(levels))
    contrasts = (
        [(reference, level) for level in levels if level != reference]
        if reference
        else list(combinations(levels, 2))
    )
    scores = scores_of(scope)
    by_level = {
        level: scores.within(rows.select(among(labels, [level])), scope.clustering, over)
        for level in levels
    }
    changes, cases, items = _changes(scope, by_level, contrasts, options.relative)
    known = ~np.isnan(changes.estimate)
    if not known.any():
        raise text.no_item_twice(over)
    facts = Facts(
        over,
        reference,
        options.relative,
        changes.take(known),
        items[known],
        [cases[at] for at in np.flatnonzero(known)],
        [cases[at] for at in np.flatnonzero(~known)],
    )
    return Measurement(
        facts.changes.largest_absolute(),
        facts,
        {
            "changes": _changes_table(facts),
            "levels": _levels_table(scope, by_level, over),
            **_worst_cases(scope, by_level, over),
        },
        [
            intervals_chart(text.CHANGES_CHART, "changes", "change", "case", reference=0),
            heatmap_chart(text.levels_chart(over), "levels", "level", "system", "score"),
        ],
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=_reservations(scope, facts)
        + [text.leaves_out(unlabelled, over)] * bool(unlabelled),
        obstacles=[
            obstacle.within(f"{over} {level}")
            for level, part in by_level.items()
            for obstacle in part.obstacles
        ],
        label=text.statistic(options.relative),
    )


def _changes(
    scope: Scope, by_level: dict[str, Scores], contrasts: list[tuple[str, str]], relative: bool
) -> tuple[Effects, list[Change], Floats]:
    """With what each is a change of, and the items behind it."""
    first, second = np.triu_indices(len(scope.systems), k=1)
    each, items = [], []
    for before, after in ((by_level[start], by_level[to]) for start, to in contrasts):
        each.append(
            after.lead_changes(before, first, second) if relative else after.changes(before)
        )
        both = (before.seen & after.seen).astype(np.float32)
        items.append((both @ both.T)[first, second] if relative else both.sum(axis=1))
    subjects = list(combinations(scope.systems, 2 if relative else 1))
    cases = [Change(own, *levels) for levels in contrasts for own in subjects]
    return concatenated(each), cases, np.concatenate(items)


def _reservations(scope: Scope, facts: Facts) -> list[str]:
    if facts.over == "run":
        return [text.ONLY_RUN_NOISE]
    least = int(facts.items.min())
    if not scope.crossed or least >= _NEARLY_ALL * scope.item_count:
        return []
    return [text.only_a_sample(facts.over, least, scope.item_count)]


def _changes_table(facts: Facts) -> Table:
    return ordered_table(
        text.CHANGES,
        descending(np.abs(facts.changes.estimate)),
        {"case": [case.label for case in facts.cases]},
        with_limits("change", facts.changes),
        {"items": facts.items.astype(int)},
        most=40,
    )


def _levels_table(scope: Scope, by_level: dict[str, Scores], over: str) -> Table:
    levels, scores = list(by_level), np.array([part.estimate for part in by_level.values()])
    ranks, order = ranks_of(scope.sign * scores), scores_of(scope).order
    cells = [(at, level) for at in order for level in np.flatnonzero(~np.isnan(scores[:, at]))]
    columns = {
        "system": [scope.systems[at] for at, _ in cells],
        "level": [levels[level] for _, level in cells],
        "score": [scores[level, at] for at, level in cells],
        "rank": [ranks[level, at] for at, level in cells],
    }
    return Table(text.levels_table(over), columns, {"score": "score"})


def _worst_cases(scope: Scope, by_level: dict[str, Scores], over: str) -> dict[str, Table]:
    """Only of a mean can one say what each item adds."""
    if not scores_of(scope).is_mean:
        return {}
    order = scores_of(scope).order
    stack = scope.sign * np.array([part.matrix for part in by_level.values()])
    worst, best = np.fmin.reduce(stack), np.fmax.reduce(stack)
    compared = ((~np.isnan(stack)).sum(axis=0) > 1).sum(axis=1)
    columns = {
        "system": [scope.systems[at] for at in order],
        "score": row_means(scope.matrix)[order],
        "worst case": scope.sign * row_means(worst)[order],
        "items that change": ratio((best > worst).sum(axis=1), compared)[order],
    }
    units: dict[str, Units] = {
        "score": "score",
        "worst case": "score",
        "items that change": "share",
    }
    return {"systems": Table(text.worst_case_table(over), columns, units)}


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{}, *([{"over": "judge"}] if scope.has("judge") else [])]


CHECK = Check(
    name="invariance",
    stage="construct",
    answers=["irrelevant-variance"],
    options=InvarianceOptions,
    needs=[needs.items, needs.scale],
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
