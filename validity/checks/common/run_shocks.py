"""Shocks to whole runs, which more items do not dilute and intervals over items leave out."""

import numpy as np

from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.effects import Effects
from validity.stats.ranks import Ranking, holm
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


def scores_over_runs(scope: Scope) -> Effects:
    """Each system's score, with an interval that allows for any such shocks."""
    each, runs = scores_of(scope).each, shocked_runs(scope)
    return runs.widen(each, range(len(each))) if runs else each


def ranking_over_runs(scope: Scope) -> Ranking:
    """Every pair, tested with any such shocks allowed for, as `comparison` tests one."""
    ranking = scores_of(scope).ranking
    if not (runs := shocked_runs(scope)):
        return ranking
    first, second = ranking.first, ranking.second
    leads = runs.widen(ranking.leads, list(first), list(second), opposed=not scope.crossed)
    return Ranking(ranking.systems, first, second, leads, holm(leads.p_values()))
