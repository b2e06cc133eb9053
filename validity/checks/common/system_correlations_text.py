"""The words that the checks which correlate scores over systems share."""

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Remedy, between
from validity.problems import counted
from validity.record import figure
from validity.stats.correlations import MIN_SYSTEMS
from validity.stats.effects import Interval
from validity.stats.planning import more_needed

METHOD = (
    "Spearman's correlation over systems, with Bonett and Wright's interval on t, widened to the "
    "jackknife's and for unrelated systems that a small field may lack. Below 8 systems nothing is "
    "concluded. Systems count as independent, which versions of one model are not."
)
APART = "Name a column of the `systems` table that was measured apart from the benchmark."


def too_few(count: int, column: str) -> Untested:
    return Untested(
        f"{counted(count, 'system has', 'systems have')} both a score and `{column}`.",
        f"Get both for at least {MIN_SYSTEMS} systems.",
    )


def all_alike(column: str | None) -> Untested:
    """Without a column, it is the scores that are alike."""
    same = "score" if column is None else f"`{column}`"
    return Untested(f"Every system has the same {same}.", "Add systems that differ in it.")


def different_items(least: int, total: int) -> str:
    return f"The scores correlated rest on different items: one on {least:,} of {total:,}."


def over_systems(correlation: Interval, count: int) -> str:
    found = f"{figure(correlation.estimate, 'number')} over {count:,} systems"
    if count < MIN_SYSTEMS:
        return f"{found}, too few to judge by"
    return f"{found} (95% interval {between(correlation, 'number')})"


def add_systems(present: int, growth: float | None, purpose: str) -> Remedy:
    """`purpose` completes "Add about 12 systems to …"."""
    more = more_needed(present, growth)
    if more is None and present < MIN_SYSTEMS:
        more = MIN_SYSTEMS - present
        return Remedy(f"Add at least {counted(more, 'system')} to {purpose}.", {"systems": more})
    if more is None or more > 1000:
        return Remedy(f"Narrow the claim: no practical number of systems would {purpose}.")
    return Remedy(f"Add about {counted(more, 'system')} to {purpose}.", {"systems": more})
