"""The words of `ranking`."""

from collections.abc import Callable
from dataclasses import dataclass

from validity.checks.common.run_shocks import ADD_RUNS
from validity.checks.core.wording import Found, Wording, Words, add_items
from validity.problems import counted, listed
from validity.stats.arrays import Mask
from validity.stats.ranks import Ranking

RANKS = "The ranks that each system could hold"
PAIRS = "Pairs of systems"
_SHOCKED = "Whole runs differ by more than chance, and the tests allow for that."
_HOLM = "Holm's correction covers all pairs, so the ranges of ranks hold for all systems at once."
EXACT = f"Every pair has an exact McNemar test. {_HOLM}"


@dataclass(frozen=True)
class Facts:
    counted: Mask  # the pairs that the statistic is about
    apart: int
    could_be_first: list[str]
    comparable: bool  # some two systems have a scored item in common
    growth: Callable[[float], float | None]  # the multiple of the items that tells a share apart
    ranking: Ranking
    shocked: bool  # whole runs differ by more than chance


def describe(result: Found[Facts]) -> Wording:
    facts, first = result.facts, result.facts.could_be_first
    summary = (
        f"{facts.apart:,} of {counted(int(facts.counted.sum()), 'pair')} of systems can be told "
        f"apart ({result.found}; {result.limit} are needed)."
    )
    summary += f" {_SHOCKED}" * facts.shocked
    if not facts.comparable:
        instead = "They have no scored item in common, so they cannot be compared."
        return Wording(summary, instead, "Run the systems on the same items.")
    if result.supported:
        return Wording(summary)
    leaders = (
        f"{first[0]} is first"
        if len(first) == 1
        else f"{'either' if len(first) == 2 else 'any'} of {listed(first, 4)} could be first"
    )
    purpose = "tell enough of the pairs apart"
    return Wording(
        summary,
        f"The systems fall into rough groups, not a full order: {leaders}."
        if facts.apart
        else f"No order is shown: {leaders}.",
        ADD_RUNS
        if facts.shocked
        else add_items(result.scope, facts.growth(result.threshold), purpose),
    )


WORDS = Words(
    question="Would the order of the systems hold on other items?",
    assumes=lambda options: (
        f"Most pairs of {f'the best {options.top} ' if options.top else ''}systems would keep "
        "their order on other items like these."
    ),
    statistic="share of pairs of systems told apart",
    method=f"Every pair is tested by inverting the interval of its paired difference. {_HOLM}",
    describe=describe,
)
