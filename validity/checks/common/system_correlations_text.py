"""The words that the checks which correlate scores over systems share."""

import math

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Remedy, between
from validity.data.pasting import paste
from validity.problems import counted
from validity.record import figure
from validity.stats.correlations import MIN_SYSTEMS, Correlations
from validity.stats.effects import Interval
from validity.stats.planning import more_needed

METHOD = (
    "Spearman's correlation is taken over systems. It has Bonett and Wright's interval on t, "
    "widened to the jackknife's and for unrelated systems that a small field may lack. Below 8 "
    "systems nothing is concluded. Systems count as independent, which versions of one model are "
    "not: with the data key `families`, the jackknife leaves out whole families, and 8 of those "
    "are needed."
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


def families_ignored(column: str) -> str:
    return (
        f"The systems were taken as independent, though `{column}` groups them, so the interval "
        f"may be too narrow: set {paste({'families': column})}."
    )


def systems_in(count: int, families: int) -> str:
    """`40 systems in 12 families`, or `40 systems` where each stands alone."""
    grouped = f" in {counted(families, 'family', 'families')}" if families < count else ""
    return counted(count, "system") + grouped


def over_systems(found: Correlations, at: int = 0, limits: Interval | None = None) -> str:
    known = not math.isnan(found.estimate[at])
    said = f"{figure(found.estimate[at], 'number') if known else 'undefined'} over "
    said += systems_in(int(found.count[at]), int(found.families[at]))
    if not found.enough()[at]:
        return f"{said}, too few to judge by"
    return f"{said} (95% interval {between(limits or found[at], 'number')})"


def add_to_field(found: Correlations, growth: float | None, purpose: str) -> Remedy:
    grouped = bool((found.families < found.count).any())
    return add_systems(int(found.families.min()), growth, purpose, found.least, grouped=grouped)


def add_systems(
    present: int, growth: float | None, purpose: str, least: int, *, grouped: bool
) -> Remedy:
    """`purpose` completes "Add about 12 systems to …". If `grouped`, the counts are of families."""
    one, many = ("family", "families") if grouped else ("system", "systems")
    more, about = more_needed(present, growth), "about"
    if more is None and present < least:
        more, about = least - present, "at least"
    if more is None or more > 1000:
        return Remedy(f"Narrow the claim: no practical number of {many} would {purpose}.")
    what = counted(more, one, many) + " of systems" * grouped
    return Remedy(f"Add {about} {what} to {purpose}.", {many: more})


def too_small(
    systems: int, families: int, least: int, least_families: int, purpose: str
) -> tuple[str, Remedy] | None:
    """Where the field is too small to conclude anything: a sentence, and the remedy."""
    more_families = max(least_families - families, 0) * (families < systems)
    more = max(least - systems, more_families)
    if more <= 0:
        return None
    said = (
        f"There {'is' if systems == 1 else 'are'} {systems_in(systems, families)} to judge by, and "
        f"it takes at least {systems_in(least, least_families if families < systems else least)}."
    )
    source = f", from {counted(more_families, 'new family', 'new families')}," * bool(more_families)
    remedy = f"Add at least {counted(more, 'system')}{source} to {purpose}."
    quantities = {"systems": more} | ({"families": more_families} if more_families else {})
    return said, Remedy(remedy, quantities)
