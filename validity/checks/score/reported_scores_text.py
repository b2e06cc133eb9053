"""The words of `reported-scores`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from validity.checks.core.measurement import Bar, Untested
from validity.checks.core.wording import Found, Wording, Words
from validity.problems import counted, listed
from validity.record import figure
from validity.stats.arrays import Floats

SYSTEMS = "Published scores, and those that the results give"
SCATTER = "Published against recomputed scores"


class Way(NamedTuple):
    """Of recomputing a score."""

    all_rows: bool  # in spite of the claim's `where`
    weighted: bool


@dataclass(frozen=True)
class Facts:
    column: str
    systems: list[str]  # the largest gap first, as are the arrays
    reported: Floats
    recomputed: Floats
    gaps: Floats
    gap_at_worst: float  # of the first, with unscored rows and missing items counted as wrong
    lacking: list[str]
    percentages: bool
    way: Way


def list_scores(column: str) -> str:
    return f"List each system's published score in the `systems` table (column `{column}`)."


def none_published(column: str) -> Untested:
    return Untested("No published scores are given.", list_scores(column))


def nothing_to_compare(column: str) -> Untested:
    return Untested(
        f"No system has both scored results and a value of `{column}`.", list_scores(column)
    )


def describe(result: Found[Facts]) -> Wording:
    facts, unit, count = result.facts, result.unit, len(result.facts.systems)

    def rounding(gap: float) -> bool:
        return Bar("at_most").passes(gap, result.threshold)

    off = [name for name, gap in zip(facts.systems, facts.gaps, strict=True) if not rounding(gap)]
    if not off:
        whose = f"score of {facts.systems[0]}" if count == 1 else f"scores of {count:,} systems"
        summary = f"The results give the published {whose}, to within {result.limit}."
        return Wording(
            " ".join([summary, *_asides(facts)]),
            f"The published figures follow from the results for {listed(facts.systems, 3)}.",
            f"Give the results and the published score (column `{facts.column}`) of "
            f"{listed(facts.lacking, 3)}, or narrow the claim with `about`.",
        )
    worst, ours = facts.systems[0], figure(facts.recomputed[0], unit)
    summary = (
        f"{worst} is listed at {figure(facts.reported[0], unit)}, but its results give {ours}: a "
        f"gap of {result.found}, where {result.limit} would pass for rounding."
    )
    if rounding(facts.gap_at_worst):
        summary += " The listed score is what comes of counting missing scores as wrong."
    if len(off) > 1:
        summary += f" In all, {len(off):,} of the {count:,} published scores differ."
    instead = f"On these results, {worst} scores {ours}."
    if sound := count - len(off):
        instead += f" The published figures hold for {counted(sound, 'other system')}."
    return Wording(
        " ".join([summary, *_asides(facts)]),
        instead,
        f"Ask which runs and items are behind the published figures of {listed(off, 3)}, and "
        "correct the figures or the results.",
    )


def _asides(facts: Facts) -> Iterator[str]:
    if facts.percentages:
        yield "The published figures are read as percentages."
    if (
        how := ["on all the rows"] * facts.way.all_rows
        + ["with the `weights`"] * facts.way.weighted
    ):
        yield f"Scores are recomputed {', '.join(how)}."
    if facts.lacking:
        yield f"There is nothing to compare for {listed(facts.lacking, 3)}."


WORDS = Words(
    question="Do the published scores follow from the results?",
    assumes="Each system's published score is the one that its results give.",
    statistic="largest gap between a published score and the recomputed one",
    method="Each score is recomputed as the mean over items. Under a `where` or `weights`, it is "
    "recomputed both with and without them, and the way that comes nearest is used for every "
    "system.",
    describe=describe,
)
