"""The words of `dominance`."""

from dataclasses import dataclass

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words, items_to_settle
from validity.problems import listed, quoted
from validity.record import Verdict, figure
from validity.stats.eta_squared import Excesses, Term
from validity.stats.order import lowest_at

SOURCES = "What moves the scores, the most first"
SOURCES_CHART = "How much each source moves the scores"
EXCESSES = "The system's partial η² minus that of each other source"
ANOVA = "Type II analysis of variance"
STATISTIC = "partial η² of the system, minus the largest of the other sources"
NET = ", net of chance"
SHARED = "scores for two systems"


@dataclass(frozen=True)
class Facts:
    terms: list[Term]  # the system first
    net: bool  # cells are so thin that each η² has chance taken out
    excesses: Excesses
    absent: list[str]  # columns of `over` that do not vary
    lacking: list[str]  # systems seen under only one level of some column


def no_second_level(column: str) -> Untested:
    return Untested(
        f"There is no second `{column}` to compare with.",
        f"Score every system under at least two values of `{column}`.",
        plan=plans.second(column),
    )


def too_many_levels(over: list[str]) -> Untested:
    return Untested(
        f"The systems and {quoted(over)} have too many combinations to analyse.",
        "Name fewer columns under `over`, or narrow the claim with `about`.",
    )


def confounded(over: list[str]) -> Untested:
    return Untested(
        f"The effects of the system and of {quoted(over)} cannot be separated.",
        f"Score every system under every combination of {quoted(over)}.",
    )


def no_residual() -> Untested:
    return Untested(
        "The scores do not vary from item to item, so no share of variation is defined.",
        "Get each system's own result on each item, on items that differ in difficulty.",
    )


def no_repeats(over: list[str]) -> Untested:
    return Untested(
        f"The effect of {quoted(over)} cannot be told from that of the items.",
        f"Score each system on several items under the same {quoted(over)}.",
    )


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    at = 1 + lowest_at(facts.excesses.estimate)
    term, eta = facts.terms[at], facts.excesses.eta
    column = term[-1]
    rival = (
        f"the choice of {column}"
        if len(term) == 1
        else f"the way each {column} favours different systems"
    )
    summary = (
        f"The choice of system accounts for {figure(eta[0], 'share')} of the variation in scores, "
        f"with the other influences set aside. The strongest of those, {rival}, accounts for "
        f"{figure(eta[at], 'share')}. The difference is {result.found}, and must be above "
        f"{result.limit}."
    )
    if facts.net:
        summary += " With so few results behind each comparison, the shares are net of chance."
    if result.main is Verdict.REFUTED:
        instead = f"The scores say more about {rival} than about the systems."
        if eta[0] >= eta[at]:  # short of a threshold that the author raised
            instead = "The system matters most, but by less than was asked."
        return Wording(
            summary,
            instead,
            f"Compare systems only under one {column}, named in the claim with `where`, or bring "
            f"the values of `{column}` into line, such as with a tighter rubric.",
        )
    if facts.absent:
        absent = quoted(facts.absent)
        return Wording(
            f"{summary} There is only one value of {absent}.",
            remedy=f"Score every system under a second value of {absent}.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        over = quoted(dict.fromkeys(term[-1] for term in facts.terms[1:]))
        return Wording(
            f"{summary} Some comparisons are missing for {lacking}.",
            remedy=f"Score {lacking} under every value of {over}, or narrow the claim with "
            "`about`.",
        )
    if result.supported:
        return Wording(summary)
    return Wording(
        summary,
        f"On {result.these_items}, {rival} may matter as much as the system.",
        items_to_settle(
            result.scope, facts.excesses, "settle which matters more", result.threshold
        ),
    )


WORDS = Words(
    question="Do the scores say more about the systems than about who judged or probed them?",
    assumes=lambda options: (
        "The scores depend more on the system than on "
        f"{listed(f'the {name}' for name in options.over) or 'how it was judged or prompted'}."
    ),
    statistic=STATISTIC,
    method="A type II analysis of variance is run on the system, each `over` column and its "
    "interaction with the system, after averaging reruns. It speaks of these systems and these "
    "judges. Intervals are t intervals over items, or over `cluster`, corrected for the noise "
    "that inflates each sum of squares. Where that would give a source over 2%, as with many "
    "raters, the estimates are corrected too. Support needs the system ahead of every source. "
    "Refutation needs it behind one after Bonferroni's correction.",
    describe=describe,
)
