"""The words of `convergence`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from validity.checks.common.system_correlations_text import METHOD, add_to_field, over_systems
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words
from validity.problems import counted, listed
from validity.record import Verdict, figure
from validity.stats.correlations import Correlations, Excesses
from validity.stats.effects import Effects
from validity.stats.order import lowest_at

CORRELATIONS = "Rank correlations with the scores"
MATRIX = "Rank correlations between all the measures"
REMAINING = "smallest rank correlation that remains with a measure of the same ability"
_ENOUGH = {Verdict.SUPPORTED: "enough", Verdict.REFUTED: "too little"}


@dataclass(frozen=True)
class Facts:
    names: list[str]  # the measures of the same ability
    same: Correlations
    excesses: Excesses | None
    pairs: list[tuple[str, str]]  # for each excess: the same and the different column
    unrelated: dict[str, float]  # the correlation with each different column
    growth: Callable[[float], float | None]  # the multiple of the systems that settles a threshold
    plain: Correlations | None  # with nothing held fixed, where `same` holds something fixed
    lacking: int  # systems with a score, and without all that is held fixed


def remaining_title(beyond: list[str]) -> str:
    return f"Rank correlations that remain with {listed(beyond)} held fixed"


def too_few_with_all(names: list[str]) -> Untested:
    both = "both " if len(names) == 2 else ""
    return Untested(
        f"Too few systems that differ have {both}{listed(f'`{name}`' for name in names)}.",
        "Get every measure for the same systems.",
    )


def nothing_left(name: str, beyond: list[str]) -> Untested:
    return Untested(
        f"Once {listed(beyond)} is held fixed, the systems no longer differ in their scores or in "
        f"{name}.",
        "Hold fixed only what was measured apart from both, or add systems that are alike in it.",
    )


def _agreement(result: Found[Facts]) -> str:
    facts, beyond = result.facts, listed(result.options.beyond)
    at, count = lowest_at(facts.same.estimate), len(facts.names)
    limits = result.statistic if facts.same.enough()[at] else None
    at = at if limits else _deciding(facts.same, result.main)
    weakest = f", the least convincing of {count}," if count > 1 else ""
    subject = f"rank correlation with {facts.names[at]}{weakest}"
    needed = f"At least {result.limit} is needed, where 1 is the same order."
    remains = f"is {over_systems(facts.same, at, limits)}. {needed}"
    if facts.plain is None:
        return f"The scores' {subject} {remains}"
    if math.isnan(facts.same.estimate[at]):
        remains = f"cannot be told from {counted(int(facts.same.count[at]), 'system')}."
    said = f"With {beyond} held fixed, the scores' {subject} {remains}"
    if result.also["plain"] is not Verdict.SUPPORTED:
        at = _deciding(facts.plain, result.also["plain"])
    said += (
        f" With nothing held fixed, {f'that with {facts.names[at]}' if count > 1 else 'it'} is "
        f"{figure(facts.plain.estimate[at], 'number')}: "
        f"{_ENOUGH.get(result.also['plain'], 'not clearly enough')} for two measures of one "
        "ability."
    )
    if facts.lacking:
        lacks = listed(result.options.beyond, conjunction="or")
        said += f" This leaves out {counted(facts.lacking, 'system')} with no {lacks}."
    return said


def _beyond(result: Found[Facts]) -> str:
    """What may be said where holding something fixed leaves too little."""
    facts, beyond = result.facts, listed(result.options.beyond)
    name = facts.names[_deciding(facts.same, result.main)]
    assert facts.plain and result.statistic.low is not None
    if result.main is Verdict.SUPPORTED:
        return (
            f"The scores share more than {beyond} with {listed(facts.names)}, but are not shown "
            "to measure the same thing."
        )
    if result.statistic.low > 0:
        little = "too little" if result.main is Verdict.REFUTED else "perhaps too little"
        return (
            f"The scores share something with {name} beyond {beyond}, but {little} to call it "
            "an ability of its own."
        )
    if facts.plain.plain[0].min() > 0:
        return f"The scores go with {name}, but may owe all of that to {beyond}."
    return f"The scores are not shown to share anything with {name} beyond {beyond}."


def describe(result: Found[Facts]) -> Wording:
    facts, summary = result.facts, _agreement(result)
    several = len(facts.names) > 1
    distinct, same, different = result.also.get("distinct"), "", ""
    if facts.excesses and distinct and not math.isnan(sum(facts.unrelated.values())):
        same, different = facts.pairs[_deciding(facts.excesses, distinct)]
        strength = {Verdict.SUPPORTED: "clearly weaker", Verdict.REFUTED: "clearly stronger"}
        summary += (
            f" With {different}, which measures something else, it is "
            f"{figure(facts.unrelated[different], 'number')}: "
            f"{strength.get(distinct, 'not clearly weaker')}"
            f"{f' than with {same}' if several else ''}."
        )
    if result.supported:
        return Wording(summary)
    agreeing = [
        name
        for name, low in zip(facts.names, facts.same.adjusted[0], strict=True)
        if low >= result.threshold
    ]
    if distinct is Verdict.REFUTED:
        instead = f"The scores track {different} more closely than {same}."
    elif facts.plain and not result.main is result.also["plain"] is Verdict.SUPPORTED:
        instead = _beyond(result)
    elif result.main is Verdict.SUPPORTED:
        instead = (
            f"The scores agree with {listed(facts.names)}, but may owe as much to {different}."
        )
    elif agreeing:
        instead = f"The scores agree with {listed(agreeing)} only."
    else:
        instead = f"The scores are not shown to measure the same thing as {listed(facts.names)}."
    if result.verdict is Verdict.REFUTED:
        remedy = (
            "Study the systems on which the measures disagree. Then mend the items, or rename "
            "the ability."
        )
        return Wording(summary, instead, remedy)
    if result.main is Verdict.SUPPORTED and distinct in (None, Verdict.SUPPORTED):
        remedy = "Add systems, or run the check without `beyond` to learn how many would settle it."
        return Wording(summary, instead, remedy)
    growth = facts.growth(result.threshold)
    return Wording(
        summary, instead, add_to_field(facts.same, growth, "settle what the scores agree with")
    )


def _deciding(effects: Effects, verdict: Verdict) -> int:
    """The one whose limit settled the verdict."""
    limits = effects.adjusted[1] if verdict is Verdict.REFUTED else effects.plain[0]
    return lowest_at(limits)


def _assumes(options: Any) -> str:
    more = f", and more than with {listed(options.different)}" if options.different else ""
    among = "systems like these"
    among += f", and with {listed(options.beyond)} held fixed" if options.beyond else ""
    return f"Over {among}, the {{metric}} agrees with {listed(options.same)}{more}."


WORDS = Words(
    question="Do the scores agree with other measures of the same ability, and less with others?",
    assumes=_assumes,
    statistic="smallest rank correlation with a measure of the same ability",
    method=f"{METHOD} Each correlation with a `same` column must also clearly exceed the size of "
    "each with a `different` one, on the systems that have all three, by Zou's interval. With "
    "`beyond`, these are partial correlations of the ranks, which must reach 0.3, 0.4 or 0.5 by "
    "the stakes, while the plain ones must still reach the usual level. A rough measure of what is "
    "held fixed leaves some of it in, so name the best that there are.",
    describe=describe,
)
