"""Words for a lead or a limit that may be owed to unscored or missing results."""

from dataclasses import replace

import numpy as np

from validity.checks.core.wording import SCORE_THE_MISSING, Remedy, Wording
from validity.data.scope import Scope
from validity.problems import listed, quoted


def overturned(scope: Scope, summary: str, instead: str, what: str = "this") -> Wording:
    """Where support fails only with the unknown results of these systems at their worst."""
    presence, names = scope.presence, np.array(scope.systems, dtype=object)
    if (fewer := presence.under_fewer_conditions).any():
        columns = quoted(presence.columns)
        return Wording(
            f"{summary} But {listed(names[fewer], 3)} did not run under every {columns} that "
            "others did.",
            f"Each score holds for that system's own {columns} only.",
            f"Run every system under every {columns}, or keep only the shared ones with `where`. "
            "A column that only numbers the runs should be mapped to `run`.",
        )
    summary += f" Unscored or missing results could overturn {what}."
    if (partial := presence.partial.any(axis=1)).any():
        summary += f" Some runs of {listed(names[partial], 3)} have no row."
    return Wording(summary, instead, SCORE_THE_MISSING)


def after_scoring(remedy: Remedy) -> Remedy:
    """Where no number of items would outweigh the unknown results."""
    return replace(remedy, text=f"{SCORE_THE_MISSING} {remedy.text}")
