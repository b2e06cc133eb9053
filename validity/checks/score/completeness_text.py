"""The words of `completeness`."""

from dataclasses import dataclass

from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.problems import counted, listed

SYSTEMS = "Results that each system has"
IDENTICAL = "Systems whose results are identical"
PRESENT = "Share of results present"
NO_LIST = "With one system and no list of items, an item that was never run would go unnoticed."


@dataclass(frozen=True)
class Facts:
    worst: str
    items: int
    common: int  # items on which every system has a score
    lacking: dict[str, int]  # cells without a score, by system
    identical: list[list[str]]


def run_by_others(items: int) -> str:
    return f"Other systems ran {counted(items, 'item')} that none of these did."


def describe(result: Found[Facts]) -> Wording:
    facts, items = result.facts, counted(result.facts.items, "item")
    if facts.lacking:
        summary = (
            f"{facts.worst} has {result.found} of its results on the {items}; the least allowed "
            f"is {result.limit}."
        )
    else:
        who = "Every system" if len(result.scope.systems) > 1 else result.scope.systems[0]
        summary = f"{who} has a score on {'all ' if facts.items > 1 else ''}{items}, in every run."
    if facts.identical:
        summary += (
            f" {listed(facts.identical[0])} have identical results: check that they are not copies."
        )
    missing = sum(facts.lacking.values())
    return Wording(
        summary,
        instead=(
            f"The scores describe the items that each system has; {facts.common:,} of "
            f"{facts.items:,} are common to all."
            if facts.common
            else "Each score describes that system's own items, and the scores cannot be compared."
        ),
        remedy=Remedy(
            f"Run the {counted(missing, 'missing result')} of {listed(facts.lacking, 3)}.",
            {"results": missing},
        ),
    )


WORDS = Words(
    question="Did every system get a score on every item?",
    assumes="Every system has a score on nearly every item, in each of its runs.",
    statistic="smallest share of a system's item × run cells that have a score",
    method="Results are counted against those expected. The items expected are those that any "
    "system ran or the `items` table lists; the runs expected are each system's own.",
    describe=describe,
)
