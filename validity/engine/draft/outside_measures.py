"""Other measures of the systems. What each one measures is for the author to say."""

import numpy as np

from validity.checks.core.usual_columns import numbers_in
from validity.data.pasting import flow
from validity.data.scope import Scope
from validity.stats.arrays import varies
from validity.stats.correlations import MIN_SYSTEMS

_MOST_NAMED = 8


def outside_measures(scope: Scope) -> list[str]:
    """Lines of a draft that offer `convergence`, where the `systems` table has figures for it."""
    dataset = scope.dataset
    if "system" not in dataset.tables or len(scope.systems) < MIN_SYSTEMS:
        return []
    taken = {"system", "reported", dataset.spec.families}
    columns = [name for name in dataset.tables["system"].frame.columns if name not in taken]
    numbers = {name: numbers_in(scope.rows, name) for name in columns}
    usable = [name for name, own in numbers.items() if varies(own) and np.isnan(own).mean() < 0.5]
    if not usable:
        return []
    return [
        f"      # If any of {flow(usable[:_MOST_NAMED])} measures the same ability:",
        "      # - check: convergence",
        "      #   same: ITS_COLUMN",
        "      #   beyond: ANOTHER_COLUMN  # general ability or size, to hold fixed",
    ]
