"""The words of `convergence`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from validity.checks.common.system_correlations_text import METHOD, add_systems, over_systems
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words
from validity.problems import listed
from validity.record import Verdict, figure
from validity.stats.correlations import Correlations, Excesses
from validity.stats.effects import Effects
from validity.stats.order import lowest_at

CORRELATIONS = "Rank correlations with the scores"
MATRIX = "Rank correlations between all the measures"


@dataclass(frozen=True)
class Facts:
    names: list[str]  # the measures of the same ability
    same: Correlations
    excesses: Excesses | None
    pairs: list[tuple[str, str]]  # for each excess: the same and the different column
    unrelated: dict[str, float]  # the correlation with each different column
    growth: Callable[[float], float | None]  # the multiple of the systems that settles a threshold


def too_few_with_both(same: str, different: str) -> Untested:
    return Untested(
        f"Too few systems that differ have both `{same}` and `{different}`.",
        "Get every measure for the same systems.",
    )


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    at = _deciding(facts.same, result.main)
    several = len(facts.names) > 1
    weakest = f", the least convincing of {len(facts.names)}," if several else ""
    summary = (
        f"The scores' rank correlation with {facts.names[at]}{weakest} is "
        f"{over_systems(facts.same[at], int(facts.same.count[at]))}. At least {result.limit} is "
        "needed, where 1 is the same order."
    )
    distinct, same, different = result.also.get("distinct"), "", ""
    if facts.excesses and distinct:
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
    present, growth = int(facts.same.count.min()), facts.growth(result.threshold)
    return Wording(
        summary, instead, add_systems(present, growth, "settle what the scores agree with")
    )


def _deciding(effects: Effects, verdict: Verdict) -> int:
    """The one whose limit settled the verdict."""
    limits = effects.adjusted[1] if verdict is Verdict.REFUTED else effects.plain[0]
    return lowest_at(limits)


def _assumes(options: Any) -> str:
    more = f", and more than with {listed(options.different)}" if options.different else ""
    return f"Over systems like these, the {{metric}} agrees with {listed(options.same)}{more}."


WORDS = Words(
    question="Do the scores agree with other measures of the same ability, and less with others?",
    assumes=_assumes,
    statistic="smallest rank correlation with a measure of the same ability",
    method=f"{METHOD} Each correlation with a `same` column must also clearly exceed the size of "
    "each with a `different` one, on the systems that have all three, by Zou's interval.",
    describe=describe,
)
