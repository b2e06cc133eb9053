"""The words of `self-bias`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from validity.argument import plans
from validity.checks.construct.self_bias_roles import Role
from validity.checks.core.measurement import (
    Untested,
)
from validity.checks.core.wording import Found, Remedy, Wording, Words, add_items, between
from validity.data.dataset import scale_hint
from validity.problems import listed
from validity.record import Verdict, amount, figure
from validity.stats.order import highest_at
from validity.stats.self_preference import SelfBias

SYSTEMS = (
    "Self-bias in places (below zero favours itself), and the bonus in score (above zero does)"
)
SYSTEMS_CHART = "Self-bias in places: below zero favours itself"
ROLES = "Self-bias in each role, in places"
ORDER = "The order with and without the results in which a system had a hand"
COMPARED = "judgments to compare"
_HOLDING = {"judge": "the judge", "author": "the items' author", "both": "both author and judge"}
_REPLACED = {"judge": "judges", "author": "items", "both": "judges and items"}
_REMEDIES = {
    "judge": (
        "Have the systems judge each other's answers and their own, and name each in column "
        "`judge` as it is named in `system`."
    ),
    "author": (
        "Have each system write items for all to answer, and name each item's writer in column "
        "`author` as it is named in `system`."
    ),
    "both": (
        "Have each system write items, answer everyone's and judge everyone's, with the same "
        "names in the columns `system`, `author` and `judge`."
    ),
}
_CAUSES = {
    "places": "Places can shift with no favour, as when one judge is noisier than the others.",
    "bonus": "A system that is far ahead or behind can favour itself and keep its place.",
}


@dataclass(frozen=True)
class Facts:
    bias: SelfBias
    cases: list[tuple[str, bool]]  # the system, and whether its kin hold the role
    lacking: list[str]
    role: Role
    # The multiple of the items that settles a threshold and a margin together.
    growth: Callable[[float, float], float | None]


def mixed_authors() -> Untested:
    return Untested(
        "Some items have more than one `author`.",
        "Give each author's items ids of their own, as with `columns: {item: [author, item]}`.",
    )


def nobody_holds(role: Role) -> Untested:
    return Untested(
        f"None of the systems is named as {_HOLDING[role]}.",
        _REMEDIES[role],
        plan=plans.SYSTEMS_AS_JUDGES if role == "judge" else plans.PEERS,
    )


def too_many_judges(count: int) -> Untested:
    return Untested(
        f"There are {count:,} judges, each with too few of the answers.",
        "Give judges of one kind, such as all human raters, one name.",
    )


def nothing_to_compare(role: Role) -> Untested:
    return Untested(
        f"No system can be compared with rivals both where it is {_HOLDING[role]} and where "
        "an outsider is.",
        _REMEDIES[role],
    )


def named(case: tuple[str, bool]) -> str:
    return f"{case[0]}, by its family" if case[1] else case[0]


def places_title(holder: str) -> str:
    return f"Each system's mean place, by {holder}"


def places_chart_title(holder: str) -> str:
    return f"Mean place by {holder}: 1 is best"


def describe(result: Found[Facts]) -> Wording:
    facts, role, unit = result.facts, result.facts.role, result.scope.unit
    places, bonus = facts.bias.places, facts.bias.bonus
    at, most = (highest_at(np.abs(e.estimate)) for e in (places, bonus))
    (system, by_kin), shift = facts.cases[at], places.estimate[at]
    summary = (
        f"{system} ranks {figure(abs(shift), 'number')} places "
        f"{'better' if shift <= 0 else 'worse'} where {'its family' if by_kin else 'it'} is "
        f"{_HOLDING[role]} than where its peers are ({result.interval}); "
        f"the limit is {result.limit}. In score, the largest such effect is "
        f"{amount(bonus.estimate[most], unit)}, for {facts.cases[most][0]} "
        f"(95% interval {between(bonus[most], unit)})"
    )
    if result.scope.scale is None:
        return Wording(
            f"{summary}, which cannot be judged without a scale.",
            remedy=scale_hint(result.scope.metric.name),
        )
    summary += f"; the margin is {amount(result.margin, unit)}."
    if result.verdict is Verdict.REFUTED:
        swayed = listed(dict.fromkeys([system, facts.cases[most][0]]))
        return Wording(
            summary,
            f"The standing of {swayed} depends on who is {_HOLDING[role]}. Use the order that "
            "leaves out each system's own hand.",
            f"Use {_REPLACED[role]} from outside the systems compared, and their families.",
        )
    if facts.lacking:
        return Wording(
            f"{summary} There is nothing to compare for {listed(facts.lacking, 3)}.",
            remedy=_REMEDIES[role],
        )
    if result.supported:
        return Wording(summary)
    moved, earned = result.statistic.high, bonus.largest_absolute().high
    assert moved is not None and earned is not None
    instead = (
        f"Being {_HOLDING[role]} moves no system by more than {figure(moved, 'number')} places, "
        f"or {amount(earned, unit)} in score."
    )
    if cause := _disagreement(result):
        summary += f" The two measures disagree. {_CAUSES[cause]}"
    return Wording(summary, instead, _remedy(result))


def _disagreement(result: Found[Facts]) -> Literal["places", "bonus"] | None:
    """The measure that is clearly past its limit, where the other looks to be within its own."""
    places, bonus = result.statistic, result.facts.bias.bonus.largest_absolute()
    if (places.low or 0) > result.threshold and bonus.estimate <= result.margin:
        return "places"
    if (bonus.low or 0) > result.margin and places.estimate <= result.threshold:
        return "bonus"
    return None


def _remedy(result: Found[Facts]) -> Remedy:
    bias = result.facts.bias
    outsiders = f"{_REPLACED[result.facts.role]} from outside the systems compared"
    if _disagreement(result):  # more items would only sharpen it
        return Remedy(f"Use {outsiders}, which removes the question.")
    if (result.statistic.estimate > result.threshold) != (
        np.abs(bias.bonus.estimate).max() > result.margin
    ):
        return Remedy(
            f"Add items, or use {outsiders}. Places and scores point different ways, so there is "
            "no saying how many items would do."
        )
    growth = result.facts.growth(result.threshold, result.margin)
    return add_items(result.scope, growth, "settle whether any system favours itself")


WORDS = Words(
    question="Does a system do better where it is the judge, or wrote the items?",
    assumes=lambda options: (
        f"No system's standing changes where it{' or its family' if options.family else ''} is "
        f"{_HOLDING[options.role]}."
    ),
    statistic="largest self-bias, in places",
    method="Each judge ranks the systems on each item, with ties shared. Self-bias is a system's "
    "mean place where it holds the role, minus that where its peers do. The bonus is the same "
    "contrast in its lead over the other systems' scores, and is held to the margin. Both have "
    "bounded-mean intervals that honour `cluster`: paired on items for judges, and combined by "
    "Newcombe's method for authors. A verdict needs both measures to agree.",
    describe=describe,
)
