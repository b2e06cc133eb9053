"""The words of `comparison`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.common.run_shocks import ADD_RUNS, WHOLE_RUNS_DIFFER
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words, items_to_settle
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, amount, figure
from validity.stats.effects import Effects
from validity.stats.order import highest_at, lowest_at

_TIE = 1e-12
TESTS = "If these were independent tests, each read without correction"
UNPAIRED = (
    "With totals alone, the items cannot be paired. Each pass rate has Clopper-Pearson limits, "
    "which are combined by Newcombe's method. Results for each item would usually narrow it."
)


@dataclass(frozen=True)
class Facts:
    subject: str
    equivalent: bool
    forgiving: bool  # the claim is only that it trails by little
    leads: Effects
    rivals: list[str]  # for each lead, as are `categories` and `dropped`
    categories: list[str | None]
    dropped: list[int]  # items that only one of the two has
    shocked: bool
    incomplete: Callable[[], bool]  # some results are missing, unscored or failed

    def place(self, at: int) -> str:
        return _within(self.categories[at])


def _within(category: str | None) -> str:
    return f" in {category}" if category else ""


def no_results(systems: list[str], category: str | None) -> Untested:
    return Untested(
        f"There are no results{_within(category)} for {listed(systems)}.",
        f"Run {listed(systems)} on these items.",
    )


def nothing_shared(
    subject: str, rivals: list[str], category: str | None, weighted: bool
) -> Untested:
    return Untested(
        f"{subject} has no scored items{_within(category)} in common with "
        f"{listed(rivals)}{' in some weighted group' if weighted else ''}.",
        "Run the systems on the same items.",
    )


def spans_the_scale(slack: float) -> InputError:
    cause = f"`no_worse_by` is {slack:g}, which spans the whole scale."
    mend = "On a scale of 0 to 1, two points are 0.02."
    return InputError(Problem(cause, mend, key=("no_worse_by",)))


def title(subject: str, *, of_table: bool = False) -> str:
    return f"Lead of {subject}{', the smallest first' if of_table else ''}"


def over(rival: str, category: str | None) -> str:
    return f"{rival}, in {category}" if category else rival


def label(facts: Facts) -> str:
    name, side = (
        ("size of the difference", "lower") if facts.equivalent else ("smallest lead", "upper")
    )
    count = len(facts.leads)
    return f"{name}, whose {side} limit allows for {count:,} comparisons" if count > 1 else name


def describe(result: Found[Facts]) -> Wording:
    facts, leads = result.facts, result.facts.leads
    at = lowest_at(-np.abs(leads.estimate) if facts.equivalent else leads.estimate)
    summary = _gap(result, at)
    if leads.estimate[at] < -_TIE and not facts.equivalent:
        summary += f", a lead of {figure(leads.estimate[at], result.unit)}"
    summary += f" ({result.interval})."
    if len(leads) > 1:
        summary += f" That is the least favourable of {len(leads):,} comparisons."
    if facts.equivalent or facts.forgiving:
        summary += f" The difference allowed is {amount(abs(result.threshold), result.unit)}."
    if facts.dropped[at]:
        summary += f" It leaves out {counted(facts.dropped[at], 'item')} that only one of them has."
    if facts.shocked:
        summary += f" {WHOLE_RUNS_DIFFER}"
    if result.supported:
        return Wording(summary)
    if result.main is not Verdict.REFUTED:
        return Wording(summary, _undecided(result, at), _remedy(result, at))
    return Wording(
        summary, _refuted(result), "Change the claim: more items would only confirm this."
    )


def _gap(result: Found[Facts], at: int) -> str:
    facts = result.facts
    lead, subject, rival = facts.leads.estimate[at], facts.subject, facts.rivals[at]
    if abs(lead) <= _TIE:
        return f"{subject} and {rival} tie{facts.place(at)}"
    if lead > 0:
        order = f"{subject} leads {rival}"
    elif facts.equivalent:
        order = f"{rival} leads {subject}"
    else:
        worse = facts.forgiving and facts.leads.adjusted[1][at] < 0
        order = f"{subject} {'is worse than' if worse else 'trails'} {rival}"
    return f"{order}{facts.place(at)} by {amount(abs(lead), result.unit)}"


def _refuted(result: Found[Facts]) -> str:
    """Of the comparison that refutes, which need not be the one with the widest gap."""
    facts = result.facts
    low, high = facts.leads.adjusted
    sure = np.maximum(low, -high) if facts.equivalent else -high
    at = highest_at(sure)
    if facts.incomplete():
        return f"{_gap(result, at)} on the results at hand, though others are missing or failed."
    if sure[at] <= _TIE:  # short of a threshold that the author raised
        return f"{_gap(result, at)}."
    subject, rival = facts.subject, facts.rivals[at]
    ahead, behind = (subject, rival) if low[at] > 0 else (rival, subject)
    order = (
        f"{behind} is worse than {ahead}" if facts.forgiving else f"{ahead} is better than {behind}"
    )
    least = amount(sure[at], result.unit)
    return f"{order}{facts.place(at)} on items like these, by at least {least}."


def _undecided(result: Found[Facts], at: int) -> str:
    facts = result.facts
    low, high = facts.leads.plain
    if not facts.equivalent and low[at] > result.threshold:  # a larger lead is the less certain
        at = lowest_at(low)
    subject, rival, category = facts.subject, facts.rivals[at], facts.categories[at]
    items = "the items compared" if category or any(facts.dropped) else result.these_items
    if facts.equivalent or facts.forgiving:
        bound = np.abs([low, high]).max() if facts.equivalent else -low.min()
        if np.isfinite(bound):
            claim = f"and {rival} differ" if facts.equivalent else "trails"
            if facts.forgiving and facts.leads.adjusted[1][at] < 0:
                claim = f"is worse than {rival}{facts.place(at)}, though"
            return f"{subject} {claim} by no more than {amount(bound, result.unit)}."
    others = [
        other
        for other, own, limit in zip(facts.rivals, facts.categories, low, strict=True)
        if limit <= result.threshold and own == category and other != rival
    ]
    where = f"{facts.place(at)} on {items}"
    if not others:
        return f"{subject} and {rival} cannot be told apart{where}."
    if (high < 0).any():  # behind one rival, though not after allowing for so many comparisons
        return f"{subject} is not shown to be ahead of {listed([rival, *others], 3)}{where}."
    return f"{subject} cannot be told apart from {listed([rival, *others], 3)}{where}."


def _remedy(result: Found[Facts], at: int) -> Remedy:
    facts, limit = result.facts, result.threshold
    rival, place = facts.rivals[at], facts.place(at)
    if facts.shocked:
        return Remedy(ADD_RUNS)
    if facts.equivalent:
        purpose = f"settle whether {facts.subject} and {rival} are alike{place}"
        return items_to_settle(result.scope, facts.leads, purpose, -limit, limit)
    purpose = f"tell {facts.subject} from {rival}{place}, if the gap is real"
    if facts.forgiving:
        purpose = f"settle whether {facts.subject} trails {rival}{place} by less than is allowed"
    return items_to_settle(result.scope, facts.leads, purpose, limit)


def _assumes(options: Any) -> str:
    rivals = listed(options.than) or "every other system"
    if options.equivalent:
        claim = f"{listed(options.equivalent)} differ by less than the margin"
    elif options.no_worse_by:
        claim = f"{options.better} trails {rivals} by less than {options.no_worse_by:g}, if at all"
    else:
        claim = f"{options.better} does better than {rivals}"
    return f"On items like these, {claim}{f', in every {options.by}' if options.by else ''}."


WORDS = Words(
    question="Is one system really better than the others, or are two really alike?",
    assumes=_assumes,
    statistic="smallest lead",
    method="Differences are paired on items, with bounded-mean intervals that honour `cluster`. "
    "Support needs every interval to clear the threshold, also with unscored and missing results "
    "at their worst, and with failed runs left out. Refutation needs one to miss it after "
    "Bonferroni's correction. In the table of leads, BH marks Benjamini and Hochberg's correction.",
    describe=describe,
)
