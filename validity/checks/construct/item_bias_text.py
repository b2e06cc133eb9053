"""The words of `item-bias`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.construct import item_bias_takers_text as takers
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words, items_to_settle
from validity.problems import counted, listed
from validity.record import Verdict, amount
from validity.stats.gaps import Gaps

LEADS = "Each system's lead over the mean of the others, the largest change first"
CHANGES_CHART = "Change in each lead when the group is left out"


@dataclass(frozen=True)
class Facts:
    by: str
    group: Sequence[str]
    changes: Gaps  # the lead without the group, minus the lead on all items
    systems: list[str]
    lacking: list[str]
    size: int


def _whose(by: str, group: Sequence[str]) -> str:
    """Completes "the items …"."""
    return f"whose {by} is {' or '.join(value or 'blank' for value in group)}"


def no_two_on_both_sides(by: str, group: Sequence[str]) -> Untested:
    return Untested(
        f"No two systems share both items {_whose(by, group)} and other items.",
        "Run the systems on items inside the group and outside it.",
    )


def too_few_share(by: str, group: Sequence[str]) -> Untested:
    return Untested(
        f"Too few systems share items {_whose(by, group)} and other items.",
        "Run the systems on the same items.",
    )


def name_the_group(by: str) -> str:
    return (
        f"`{by}` does not have one value for each system. To test a group of items, name its "
        "value under `group`."
    )


def describe(result: Found[Any]) -> Wording:
    return takers.describe(result) if result.options.of_takers else _of_items(result)


def _of_items(result: Found[Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    changes, named = facts.changes, _whose(facts.by, facts.group)
    # Between two systems the changes mirror each other: name the one that the group helps.
    at = int(np.lexsort((changes.estimate, -np.abs(changes.estimate).round(12)))[0])
    change, system = changes[at], facts.systems[at]
    summary = (
        f"Leaving out the {counted(facts.size, 'item')} {named} moves the lead of {system} over "
        f"the others {'down' if change.estimate < 0 else 'up'} by {result.found}, "
        f"and no lead moves more. The margin is {result.limit}."
    )
    if result.main is Verdict.REFUTED:
        within, beyond = (
            f"{amount(abs(lead), unit)} {'behind' if lead < 0 else 'ahead'}"
            for lead in changes.means.estimate[[changes.second[at], changes.first[at]]]
        )
        return Wording(
            summary,
            f"Against the mean of the others, {system} is {within} on the items {named}, and "
            f"{beyond} on the rest.",
            f"Review the items {named}, or report them apart with `where`.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} There are no scores on one side of the group for {lacking}.",
            remedy=f"Run {lacking} on items inside the group and outside it, or narrow the claim "
            "with `about`.",
        )
    if result.supported:
        return Wording(summary)
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"The items {named} move no lead by more than {amount(result.statistic.high, unit)}.",
        items_to_settle(
            result.scope,
            changes,
            "settle whether the group favours any system, keeping its share of the items",
            -result.threshold,
            result.threshold,
        ),
    )


WORDS = Words(
    question="Do some items favour some systems, or one group of takers, over others?",
    assumes=lambda options: (
        takers.assumes(options.by)
        if options.of_takers
        else f"Leaving out the items {_whose(options.by, options.group)} moves no system's lead by "
        "more than the margin."
    ),
    statistic="largest change in a system's lead when the group is left out",
    method="A lead is a system's score minus the mean of the others, item by item. Its change is "
    "the group's share of the items times the gap between the leads outside and inside it. Their "
    "bounded-mean intervals honour `cluster`, and are combined by Newcombe's method. Support "
    "needs every change within the margin, also with unscored and missing results all at one end "
    "of the scale, and all at the other. Refutation needs one beyond it after "
    "Bonferroni's correction. Between groups of takers, the statistic is the largest gap on an "
    "item among those with like totals, and its limit 15% of the scale, or 10% at high stakes.",
    describe=describe,
)
