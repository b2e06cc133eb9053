"""Shocks to whole runs, which more items do not dilute and intervals over items leave out."""

import numpy as np

from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.run_noise import WholeRuns

WHOLE_RUNS_DIFFER = "Whole runs differ by more than chance, and the interval allows for that."
ADD_RUNS = "Add runs, or find out why they differ: more items alone will not settle this."


def shocked_runs(scope: Scope, systems: list[str] | None = None) -> WholeRuns | None:
    """Every system's runs, if those of these systems differ by more than chance."""
    if not (scope.has("item") and scope.rows.varies("run")):
        return None
    if (means := scores_of(scope.as_recorded).as_means) is None:
        return None
    runs = means.whole_runs
    return runs if runs.differ(np.isin(scope.systems, systems or scope.systems)) else None
