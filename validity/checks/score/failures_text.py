"""The words of `failures`."""

from dataclasses import dataclass

import numpy as np

from validity.checks.core.measurement import WITHIN_MARGIN, Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.problems import counted, listed
from validity.record import Verdict, figure
from validity.stats.arrays import (
    Codes,
    Floats,
)

SYSTEMS = "Scores with failed and unscored rows at the bottom of the scale, and at the top"
STATUSES = "What went wrong"
RUNS = "The runs most affected"
ITEMS = "The items most affected"
FLIPS = "Orders that the failed runs could reverse"
RANGES = "How far failed runs could move each score"
NO_SCORE = "no score"


@dataclass(frozen=True)
class Facts:
    systems: list[str]  # the most affected first, as are `low` and `high`
    low: Floats
    high: Floats
    broken: Codes  # rows, by system
    unrecorded: list[str]  # systems with no statuses


def no_statuses() -> Untested:
    return Untested(
        "The results do not say how each run ended, so a crash looks like a wrong answer.",
        "Record how each run ended, in a column `status` (`ok`, or what went wrong).",
    )


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    worst = facts.systems[0]
    if result.statistic.estimate == 0:
        summary = "No run failed, and every row has a score."
    else:
        summary = (
            f"Failed or unscored runs could move the score of {worst} by {result.found}; the "
            f"margin is {result.limit}."
        )
    if facts.unrecorded:
        summary += f" Statuses are missing for {listed(facts.unrecorded)}."
    if result.main is Verdict.SUPPORTED:
        return Wording(
            summary,
            remedy=f"Record how each run of {listed(facts.unrecorded)} ended (column `status`).",
        )
    over = np.array(
        [not WITHIN_MARGIN.passes(span, result.threshold) for span in facts.high - facts.low]
    )
    instead = (
        f"{worst} scores between {figure(facts.low[0], result.unit)} and "
        f"{figure(facts.high[0], result.unit)}, depending on its failed runs."
    )
    if sound := int((~over).sum()):
        instead += f" For {sound} of the {len(over)} systems, failures stay within the margin."
    rows = int(facts.broken[over].sum())
    affected = listed((name for name, beyond in zip(facts.systems, over, strict=True) if beyond), 2)
    remedy = (
        f"Repeat the {counted(rows, 'failed attempt')} of {affected}. If a kind of failure is the "
        "system's own fault, say so instead (`own_failures`)."
    )
    return Wording(
        summary, instead, Remedy(remedy if rows else f"Run {affected}.", {"results": rows})
    )


WORDS = Words(
    question="Could failed runs have shaped the scores?",
    assumes="Runs that failed or went unscored are too few to move any score by more than the "
    "margin.",
    statistic="largest distance that failed and unscored rows could move a score",
    method="Each system is scored twice, with its failed and unscored rows at the bottom of the "
    "scale and at the top. Statuses in `own_failures` are not failures.",
    describe=describe,
)
