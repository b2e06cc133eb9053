"""The words of `short-form`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from validity.checks.common.system_correlations_text import add_systems, systems_in, too_small
from validity.checks.core.measurement import Bar, Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words, with_interval
from validity.problems import counted
from validity.record import Verdict, amount, figure
from validity.stats.planning import growth_for_all, growth_to_settle
from validity.stats.short_forms import FEWEST_FAMILIES, FEWEST_SYSTEMS, Form

ORDER = Bar("at_least", (0.8, 0.9, 0.95))
FORMS = "Forms of several sizes on the systems held out, each beside the median of random forms"
CURVE = "How far a form's scores stray from the full ones, by its size"
ITEMS = "The items of the short form, with their mean among the systems that chose it"
SYSTEMS = "The systems that took no part in choosing the items, on the form and on all items"
ERROR, CHOSEN, RANDOM = "margin of error", "chosen", "random"
_PURPOSE = "settle whether a short form would do"


@dataclass(frozen=True)
class Trial:
    items: int  # of the whole benchmark
    form: Form
    at_random: tuple[float, float]  # the margin of error and the rank correlation
    fewest: Callable[[float, float], int | None]  # the items that keep to those two limits


@dataclass(frozen=True)
class Facts:
    systems: int
    families: int
    left_out: int  # systems that lack half the items or more
    trial: Trial | None  # None with too few systems


def no_shorter(size: int, items: int) -> Untested:
    return Untested(
        f"A form of {counted(size, 'item')} is no shorter than the {items:,} that have scores.",
        "Lower `size`, or remove it to learn how few would do.",
    )


def short_already(items: int) -> Untested:
    return Untested(
        f"With {counted(items, 'item')}, there is no room for a shorter form.", "Run all the items."
    )


def _summary(result: Found[Facts], trial: Trial, least: float) -> str:
    form, (error, order) = trial.form, trial.at_random
    judges = systems_in(int(form.order.count[0]), int(form.order.families[0]))
    ranks = "gives them no order"
    if not math.isnan(form.order.estimate[0]):
        ranks = (
            f"keeps their order with a rank correlation of {with_interval(form.order[0], 'number')}"
            f", where {figure(least, 'number')} is needed"
        )
    return (
        f"A form of {len(form.items):,} of the {trial.items:,} items was tried on {judges} that "
        f"took no part in choosing the items. It gives their scores to within {result.found}, "
        f"where {result.limit} is allowed, and {ranks}. A random form of that size gives "
        f"{amount(error, result.unit)} and {figure(order, 'number')}."
    )


def _more_systems(result: Found[Facts], form: Form, least: float) -> Remedy:
    facts, growths = result.facts, []
    if result.main is not Verdict.SUPPORTED:
        growths.append(growth_to_settle(form.error, ceiling=result.threshold))
    if result.also["order"] is not Verdict.SUPPORTED:
        growths.append(growth_to_settle(form.order, least))
    grouped = facts.families < facts.systems
    return add_systems(facts.families, growth_for_all(growths), _PURPOSE, 0, grouped=grouped)


def describe(result: Found[Facts]) -> Wording:
    facts, trial = result.facts, result.facts.trial
    left_out = (
        f" This leaves out {counted(facts.left_out, 'system')} with no score on half the items or "
        "more."
    ) * bool(facts.left_out)
    if trial is None:
        small = too_small(facts.systems, facts.families, FEWEST_SYSTEMS, FEWEST_FAMILIES, _PURPOSE)
        assert small
        return Wording(small[0] + left_out, remedy=small[1])
    least, size = ORDER.threshold(result.stakes, 0, 1), len(trial.form.items)
    summary, fewest = _summary(result, trial, least), trial.fewest(result.threshold, least)
    if result.supported:
        shorter = fewest is not None and fewest < size
        summary += f" At these stakes, {fewest} items would do (`size: {fewest}`)." * shorter
        return Wording(summary + left_out)
    summary += left_out
    if fewest:
        instead = f"A form of {fewest:,} items keeps the scores and the order."
        return Wording(summary, instead, Remedy(f"Set `size: {fewest}`.", {"size": fewest}))
    if result.main is Verdict.SUPPORTED:
        instead = "The form keeps the scores, but is not shown to keep the order of the systems."
    elif result.also["order"] is Verdict.SUPPORTED:
        instead = "The form keeps the order of the systems, but is not shown to keep their scores."
    else:
        instead = "The form is not shown to stand in for the whole benchmark."
    if result.verdict is Verdict.REFUTED or size < (result.options.size or trial.items // 2):
        return Wording(summary, instead, "Run all the items: no shorter form is shown to do.")
    return Wording(summary, instead, _more_systems(result, trial.form, least))


def _assumes(options: Any) -> str:
    size = counted(options.size, "item") if options.size else "at most half the items"
    return f"For systems like these, a form of {size} keeps the {{metric}} and the order."


WORDS = Words(
    question="How few items keep the scores and the order?",
    assumes=_assumes,
    statistic="margin of error of the short form's scores",
    method="Half of the `families` choose the items, evenly over difficulty and any facets, and "
    "the other half judge the form. Its margin of error is twice the root mean square of its "
    "distance from the full score, with a chi-squared interval widened by a jackknife over "
    "families. Its Spearman correlation with the full score must also reach 0.8, 0.9 or 0.95, by "
    "the stakes. "
    "Without `size`, ever shorter forms are tried until one fails. Below "
    f"{FEWEST_SYSTEMS} systems or {FEWEST_FAMILIES} families nothing is concluded. It says nothing "
    "of systems far better than these, or of any that were tuned on the form.",
    describe=describe,
)
