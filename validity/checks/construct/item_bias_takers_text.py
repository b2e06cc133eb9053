"""The words of `item-bias`, between groups of takers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording
from validity.data.scope import MOST_SYSTEMS
from validity.problems import counted, listed
from validity.record import Verdict, amount
from validity.stats.arrays import Codes
from validity.stats.dif import BAND, FEWEST
from validity.stats.effects import Effects
from validity.stats.planning import more_needed

ITEMS = (
    "Every item, the most doubtful first. The gap and ETS's delta are below zero where the group "
    "does worse than others with like totals. Class A is negligible, B moderate and C large; an "
    "item with partial credit has none"
)
STATISTIC = "largest gap on an item between groups of takers with like totals"
FIXED_FAMILIES = "`item-bias` compares the families, so it counts their versions as independent."


@dataclass(frozen=True)
class Facts:
    by: str
    rows: pd.DataFrame  # for each of the gaps: its item, group and class, and whether `matched`
    gaps: Effects
    order: Codes  # the most doubtful first
    others: str | None  # the other group, where there are just two
    units: list[int]  # the takers in each group that is compared, and then in the first one's rest
    grouped: bool  # `units` counts families
    takers: int
    small: list[str]  # groups with too few takers to be compared
    unlabelled: int
    # The multiple that would settle a limit: of these takers, and of the fewest allowed.
    growth: Callable[[float], float | None]
    fewest_growth: Callable[[float], float | None]


def one_group(by: str) -> Untested:
    return Untested(
        f"The takers with scores do not fall into two groups by `{by}`.",
        "Add takers from another group, or loosen `about` or `where`.",
    )


def too_many_groups(by: str, count: int, most: int) -> Untested:
    return Untested(
        f"`{by}` has {count} groups to compare, and the limit is {most}.",
        "Name the one in doubt, under `group`.",
    )


def assumes(by: str) -> str:
    return f"Among takers with like totals, their `{by}` makes no large difference on any item."


def gaps_chart(facts: Facts) -> str:
    groups = facts.rows["group"].unique()
    whose = groups[0] if len(groups) == 1 else "a group"
    return f"The largest gaps: {whose} less {facts.others or 'the others'}, at like totals"


def method(*, exact: bool) -> str:
    bands = "" if exact else f", in bands of about {BAND} since equal totals are rare here"
    return (
        f"To test for differential item functioning, takers are matched on their total{bands}. A "
        "gap is the difference in an item's mean, with Mantel and Haenszel's weights. Its t "
        "interval is robust to `families`. Support needs every gap within the limit, and no item "
        "in ETS's class C, by the Mantel-Haenszel odds ratio. Refutation needs one gap beyond the "
        "limit after Bonferroni's correction. A bias that all the items share is not seen."
    )


def describe(result: Found[Facts]) -> Wording:
    facts, rows = result.facts, result.facts.rows.iloc[result.facts.order]
    left_out = ""
    if facts.unlabelled:
        left_out = f" That leaves out {counted(facts.unlabelled, 'taker')} with no `{facts.by}`."
    if not rows["matched"].any():
        return _too_few(result, left_out)
    low, high = facts.gaps.adjusted
    clear = np.maximum(low, -high)[facts.order] > 0
    real, thin = rows["item"][clear].unique(), rows["item"][~rows["matched"]].nunique()
    chance = "On no item is the gap beyond chance."
    if len(real):
        chance = f"A gap is beyond chance on {_items(real)}."
    said = [_largest(result), chance, *_classes(rows)]
    remedies, more = [], dict[str, int]()
    if len(doubtful := rows["item"][clear | (rows["class"] == "C")].unique()):
        remedies.append(f"Have {listed(doubtful, 5)} read for anything that favours one group.")
    if facts.small:
        small = f"{counted(len(facts.small), 'group')} ({listed(facts.small, 3)})"
        said.append(f"{small} had fewer than the {FEWEST} takers needed.")
    if thin:
        said.append(f"On {counted(thin, 'item')}, too few takers could be matched.")
    if result.main is not Verdict.REFUTED:
        if facts.small:
            remedies.append("Name one group under `group`, or keep the large ones with `where`.")
        if thin:
            remedies.append(f"Have {FEWEST} {_units(facts)} or more of each group take every item.")
        elif result.main is Verdict.INCONCLUSIVE:
            adding = _add_takers(facts, result.threshold)
            remedies, more = [*remedies, adding.text], dict(adding.more)
    instead = None
    if len(real):
        instead = (
            f"On {_items(real)}, `{facts.by}` makes a difference that the total does not explain."
        )
    elif not (thin or facts.small):
        bound = amount(result.statistic.high or 0, result.unit)
        instead = f"Among takers with like totals, no item's gap by `{facts.by}` exceeds {bound}."
    return Wording(" ".join(said) + left_out, instead, Remedy(" ".join(remedies), more))


def _items(names: Collection[str]) -> str:
    return listed(names) if 0 < len(names) <= 3 else f"{len(names):,} items ({listed(names, 3)})"


def _units(facts: Facts) -> str:
    return "families" if facts.grouped else "takers"


def _largest(result: Found[Facts]) -> str:
    facts = result.facts
    size = np.where(facts.rows["matched"], np.abs(facts.gaps.estimate).round(12), -1)
    row = facts.rows.iloc[int(size.argmax())]
    return (
        f"On {row['item']}, takers whose `{facts.by}` is {row['group']} score "
        f"{'below' if row['gap'] < 0 else 'above'} others with like totals. That is the largest "
        f"gap on any item, at {result.found}; the limit is {result.limit}."
    )


def _classes(rows: pd.DataFrame) -> list[str]:
    large = list(rows["item"][rows["class"] == "C"].unique())
    moderate = [name for name in rows["item"][rows["class"] == "B"].unique() if name not in large]
    kinds = {"large (class C)": large, "moderate (class B)": moderate}
    if found := [f"{kind} on {_items(names)}" for kind, names in kinds.items() if names]:
        return [f"By ETS's rule, which takes each item alone, it is {', and '.join(found)}."]
    return ["By ETS's rule, none is beyond class A."] if (rows["class"] == "A").any() else []


def _add_takers(facts: Facts, limit: float) -> Remedy:
    more = more_needed(facts.takers, facts.growth(limit))
    purpose = "settle whether any item's gap is beyond the limit"
    if more is None or facts.takers + more > MOST_SYSTEMS:
        many = f"about {facts.takers + more:,}" if more else "far more"
        return Remedy(
            f"Rely on a review of the items: it would take {many} takers to {purpose}, and an "
            f"audit reads at most {MOST_SYSTEMS:,}."
        )
    source = ", from new families," if facts.grouped else ""
    return Remedy(f"Add about {counted(more, 'taker')}{source} to {purpose}.", {"systems": more})


def _too_few(result: Found[Facts], left_out: str) -> Wording:
    facts, units = result.facts, _units(result.facts)
    fewest, growth = min(facts.units), facts.fewest_growth(result.threshold)
    has = f"the smaller has {fewest}" if fewest < FEWEST else "their totals overlap too little"
    enough = f" To clear every item takes about {more_needed(FEWEST, (growth or 0) + 1):,} in each."
    return Wording(
        f"The groups by `{facts.by}` cannot be compared yet: each needs {FEWEST} {units} whose "
        f"totals the other matches, and {has}.{left_out}",
        remedy=f"Add {units}, until each group has at least {FEWEST} with like totals."
        + enough * bool(growth),
    )
