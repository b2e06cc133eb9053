"""The words of `coverage`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words, add_to_kinds
from validity.problems import counted, listed
from validity.record import figure
from validity.stats.arrays import Codes, Floats, Mask

FACETS = "Items in each facet"
OUTSIDE = "Labels that are no facet"
SCORES = "Scores by facet"
REWEIGHTED = "Scores by facet, and reweighted to the targets of the facets that have items"
WEIGHTS = "Weight of each facet"
SHARES = "Each facet's share of the items, against its target"


@dataclass(frozen=True)
class Facts:
    facets: list[str]  # the least covered first, as are the arrays
    counts: Codes
    targets: Floats | None  # None where the facets are only listed
    items: int
    lopsided: bool
    covered: Callable[[float], Mask]  # at a threshold
    to_add: Callable[[float], Codes]  # the items that each facet needs to meet a threshold


def no_facets() -> Untested:
    return Untested(
        "The argument names no facets.", "List the ability's parts, in `construct.facets`."
    )


def label_the_items(column: str) -> str:
    return f"Label each item with its facet (column `{column}`)."


def lenient(least: int, usual: int) -> str:
    return f"`coverage` counts a facet from {counted(least, 'item')}, not the usual {usual}."


def unweighted(groups: list[str]) -> str:
    return f"`coverage` counts the items of {listed(groups, 3)}, which the `weights` leave out."


def enough_in_each(least: int) -> str:
    return f"whether every facet has at least {counted(least, 'item')} (100%) or not (0%)"


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    covered = list(compress(facts.facets, facts.covered(result.threshold)))
    thinnest = f"{facts.facets[0]} has {facts.counts[0]:,} of the {counted(facts.items, 'item')}"
    if facts.targets is not None:
        thinnest += f", against a target of {figure(facts.targets[0], 'share')}"
    elif facts.counts[-1] > facts.counts[0]:
        thinnest += f", while {facts.facets[-1]} has {facts.counts[-1]:,}"
    if facts.lopsided:
        return Wording(
            f"Every facet has items, but very unevenly: {thinnest}.",
            f"The score speaks most for {facts.facets[-1]}, and little for {facts.facets[0]}.",
            "Say what share of the items each facet should have, by making `facets` a map from "
            "facet to share.",
        )
    if result.supported:
        return Wording(f"Every facet is covered. The thinnest: {thinnest}.")
    absent = [facet for facet, count in zip(facts.facets, facts.counts, strict=True) if not count]
    detail = f"There are no items on {listed(absent, 8)}" if absent else f"The thinnest: {thinnest}"
    return Wording(
        f"The items cover {len(covered)} of the {counted(len(facts.facets), 'facet')}. {detail}.",
        f"The score speaks for {listed(covered[::-1], 8)} only."
        if covered
        else "The score speaks for these items only, and for none of the facets.",
        add_to_kinds(dict(zip(facts.facets, facts.to_add(result.threshold), strict=True))),
    )


WORDS = Words(
    question="Do the items sample every part of the ability?",
    assumes=lambda options: (
        f"Every facet of the ability has at least {counted(options.min_items, 'item')}, and none "
        "is swamped by the others."
        if isinstance(options.facets, list)
        else "Every facet of the ability has a fair share of the items."
    ),
    statistic="least covered facet's share of the items, as a share of its target",
    method="Only items that have a score are counted. More items of a kind that is already "
    "covered cannot raise it. A list of facets with no shares sets no targets: each then needs "
    "only `min_items`. It is inconclusive where the thinnest has under a tenth of the items of "
    "the average facet, or of one that holds most of them.",
    describe=describe,
)
