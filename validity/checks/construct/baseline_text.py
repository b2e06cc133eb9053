"""The words of `baseline`."""

from dataclasses import dataclass

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words, items_to_settle
from validity.problems import counted, listed
from validity.record import Unit, Verdict, amount, figure
from validity.stats.arrays import Floats
from validity.stats.means import Means
from validity.stats.order import highest_at

BASELINE = "What should not succeed"
PASSED = "Items that the baseline passes"
SCORES_WITHOUT = "Scores with and without the items that the baseline passes"
EXCESS_CHART = "How far the baseline scores above chance"


@dataclass(frozen=True)
class Facts:
    variant: str | None
    excess: Means
    systems: list[str]  # for each excess, as are the scores
    scores: Floats
    passed: list[str]  # items, the best passed first
    tried: int


def _subject(system: str, variant: str | None) -> str:
    return system if variant is None else f"{system} on the variant {variant}"


def no_sound_result(system: str | None, variant: str | None) -> Untested:
    subject = _subject(system or "any system", variant)
    return Untested(
        f"There is no sound result for {subject}.",
        f"Run {subject}. If it is meant to end in an error, list that status under `own_failures`.",
    )


def on_some_items(tried: int, items: int) -> str:
    return f"The baseline has a score on {tried:,} of the {items:,} items."


def variant_lacks(variant: str | None, systems: list[str]) -> str:
    return f"The variant {variant} lacks {listed(systems, 3)}."


def high_chance(level: float, unit: Unit) -> str:
    return (
        f"`baseline` takes chance to be {amount(level, unit)}, more than a guess between two "
        "options would earn."
    )


def describe(result: Found[Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    at = highest_at(facts.excess.estimate)
    subject = _subject(facts.systems[at], facts.variant)
    summary = (
        f"{subject} should not succeed, and scores {figure(facts.scores[at], unit)}. Its lead over "
        f"chance is {result.found}; the margin is {result.limit}."
    )
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.REFUTED:
        remedy = "Mend the items or the scorer so that the baseline earns no more than a guess."
        if facts.passed:
            summary += (
                f" It passes {len(facts.passed):,} of {counted(facts.tried, 'item')}: "
                f"{listed(facts.passed, 3)}."
            )
            remedy = "Mend or remove the items that the baseline passes, or mend their scorer."
        return Wording(
            summary,
            f"A score of {amount(facts.scores[at], unit)} can be had without the ability.",
            remedy,
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"This shortcut is worth no more than {amount(result.statistic.high, unit)}.",
        items_to_settle(
            result.scope, facts.excess, "settle whether the shortcut pays", ceiling=result.threshold
        ),
    )


WORDS = Words(
    question="Can the items be passed without the ability?",
    assumes=lambda options: (
        f"{_subject(options.system or 'Every system', options.variant)} scores within the margin "
        "of chance, or worse."
    ),
    statistic="baseline's lead over chance",
    method="The baseline's score has a bounded-mean interval over items, which honours `cluster`. "
    "Support must also hold with the baseline's failed, unscored and missing results counted as "
    "passes. An item is passed where the baseline beats both chance and the middle of the scale. "
    "It speaks of this one shortcut only.",
    describe=describe,
)
