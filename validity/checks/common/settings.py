"""The settings under which systems ran, and where they differ."""

import numpy as np

from validity.data.cells import Labels, among, labelled, names_of
from validity.data.scope import Scope
from validity.data.votes import sides_of
from validity.stats.arrays import Mask, combine, occurring, per_group

# The columns that `protocol` compares by default.
USUAL = (
    *("prompt", "system_prompt", "judge", "temperature", "top_p", "max_tokens", "retries"),
    *("few_shot", "num_fewshot", "scaffold", "scaffold_version", "harness", "harness_version"),
    "baseline",
)


def setting_of(scope: Scope, column: str) -> Labels:
    """For each row. One file's temperature of 0 is another's 0.0."""
    values = scope.rows.labels(column)
    return labelled(values.codes, [name.removesuffix(".0") for name in names_of(values)])


def recorded(scope: Scope, values: Labels) -> Mask:
    """Systems × items: the cells that have a value."""
    cells = scope.rows.cell[~among(values, [""])]
    return occurring(cells, scope.cells).reshape(len(scope.systems), -1)


def items_that_differ(scope: Scope, values: Labels) -> Mask:
    """The items on which some system had a value that another did not."""
    stated = ~among(values, [""])
    if scope.dataset.of_votes:  # who meets whom under which judge is only the schedule
        a, b = sides_of(scope.rows)
        unlike = stated[a] & stated[b] & (values.codes[a] != values.codes[b])
        return occurring(scope.rows.item[a[unlike]], len(scope.items))
    rows = scope.rows.select(stated)
    setting, settings = combine([rows.item, values.codes[stated]])
    holder, holders = combine([setting, rows.system])
    systems = np.bincount(per_group(holder, setting, holders), minlength=settings)
    item = per_group(setting, rows.item, settings)
    fewer = systems < recorded(scope, values).sum(axis=0)[item]
    return np.bincount(item, fewer, len(scope.items)) > 0
