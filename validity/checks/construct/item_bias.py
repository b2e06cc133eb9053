"""Do some items favour some systems, or one group of takers, over others?"""

from typing import Any, Self

import numpy as np
from pydantic import PrivateAttr, ValidationInfo, model_validator

from validity.checks.construct import item_bias_takers as takers
from validity.checks.construct import item_bias_text as text
from validity.checks.construct.item_bias_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.unknowns import Exposure, either_end
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.data.spec import Choice, Label, Some
from validity.record import Verdict
from validity.stats.arrays import Floats, Mask, row_means
from validity.stats.contrasts import contrasts, leads_over_others
from validity.stats.gaps import Gaps
from validity.stats.means import differences
from validity.stats.order import descending


class ItemBiasOptions(Options):
    by: Column
    """The column that puts items into groups. Or one that puts the systems into groups, such as
    students' first language: then each item is tested for differential functioning (DIF)."""
    group: Some[Label] = []
    """The value, or values, that mark the items in doubt, such as the translated ones. For DIF,
    the takers who are held against the rest: by default, each group in turn."""
    _of_takers: bool = PrivateAttr(False)

    @property
    def of_takers(self) -> bool:
        return self._of_takers or not self.group

    @model_validator(mode="after")
    def _known_group(self, info: ValidationInfo) -> Self:
        dataset = setting_of(info).dataset
        if dataset is None or isinstance(dataset, Planned):
            return self
        self._of_takers = takers.describes_takers(dataset, self.by)
        if self.group:
            dataset.filter(self.by, Choice.model_validate(self.group))
        elif not self._of_takers:
            raise ValueError(text.name_the_group(self.by))
        return self


def measure(scope: Scope, options: ItemBiasOptions) -> Measurement[Any]:
    if options.of_takers:
        return takers.measure(scope, options.by, options.group)
    group = scope.dataset.filter(options.by, Choice.model_validate(options.group))
    inside = group.passes(scope.item_labels(options.by))
    seen = ~np.isnan(scope.matrix)
    seen &= seen.sum(axis=0) > 1
    needs.several_usable(scope, seen.sum(axis=0) > 0, "scores for two systems")
    known = (seen & inside).any(axis=1) & (seen & ~inside).any(axis=1)
    if known.sum() < 2:
        raise text.no_two_on_both_sides(options.by, options.group)
    # A system seen on one side only would move the others' leads by its mere absence.
    changes = _changes(scope, scope.matrix[known], inside)
    if np.isnan(changes.estimate).any():
        raise text.too_few_share(options.by, options.group)
    names = np.array(scope.systems, dtype=object)
    size = int((seen.any(axis=0) & inside).sum())
    facts = Facts(options.by, options.group, changes, list(names[known]), list(names[~known]), size)
    return Measurement(
        changes.largest_absolute(),
        facts,
        {"leads": _table(scope, facts, scope.matrix[known], inside)},
        [intervals_chart(text.CHANGES_CHART, "leads", "change", "system", reference=0)],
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
        text.LEADS,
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


CHECK = Check(
    name="item-bias",
    stage="construct",
    answers=["irrelevant-variance"],
    options=ItemBiasOptions,
    needs=[needs.drawn, needs.item_means, needs.rivals, needs.scale, needs.varied_scores],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    draft=takers.drafted,
    exposure=Exposure(either_end, together=True),
    outlasts_failures=True,
    **text.WORDS,
)
