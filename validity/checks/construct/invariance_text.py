"""The words of `invariance`."""

from dataclasses import dataclass

import numpy as np

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words, items_to_settle
from validity.problems import counted, listed
from validity.record import Verdict, amount
from validity.stats.arrays import Floats
from validity.stats.effects import Effects
from validity.stats.order import highest_at

CHANGES = "Changes, the largest first"
CHANGES_CHART = "The largest changes"
ONLY_RUN_NOISE = "`invariance` over `run` shows run noise, and nothing of wording or format."


@dataclass(frozen=True)
class Change:
    systems: tuple[str, ...]  # one for a score, and two for a lead
    before: str
    after: str

    @property
    def subject(self) -> str:
        return " over ".join(self.systems)

    @property
    def label(self) -> str:
        return f"{self.subject}: {self.before} → {self.after}"


@dataclass(frozen=True)
class Facts:
    over: str
    reference: str | None
    relative: bool
    changes: Effects
    items: Floats  # one for each of the changes, as in `cases`
    cases: list[Change]
    lacking: list[Change]  # with no item scored at both levels


def levels_chart(over: str) -> str:
    return f"Scores by {over}"


def levels_table(over: str) -> str:
    return f"Score and rank by {over}"


def worst_case_table(over: str) -> str:
    return f"Scores with each item at its worst {over}"


def statistic(relative: bool) -> str:
    what = "lead" if relative else "score"
    return f"largest size of a change in a {what}, whose lower limit allows for their number"


def run_another_form(over: str) -> tuple[str, str | None]:
    """The remedy, and its plan."""
    remedy = (
        f"Run the same items again in another form, such as a reworded prompt (column `{over}`)."
    )
    return remedy, plans.second(over)


def leaves_out(rows: int, over: str) -> str:
    return f"`invariance` leaves out {counted(rows, 'row')} with no `{over}`."


def no_second_level(over: str) -> Untested:
    remedy, plan = run_another_form(over)
    return Untested(f"There is no second `{over}` to compare with.", remedy, plan=plan)


def too_many_levels(over: str, count: int) -> Untested:
    return Untested(
        f"`{over}` has {count:,} levels, too many to compare one by one.",
        "Add a column that names the kind of each change, and set `over` to it.",
    )


def no_item_twice(over: str) -> Untested:
    return Untested(
        f"No item was scored under two values of `{over}`.",
        f"{run_another_form(over)[0]} For groups of different items, use `parity` or `item-bias`.",
    )


def only_a_sample(over: str, compared: int, items: int) -> str:
    return (
        f"`invariance` compares some values of `{over}` on only {compared:,} of the {items:,} "
        "items, which it takes to be a random sample."
    )


def describe(result: Found[Facts]) -> Wording:
    facts, over, unit = result.facts, result.facts.over, result.unit
    at = highest_at(np.abs(facts.changes.estimate))
    change, case = facts.changes[at], facts.cases[at]
    what = "lead" if facts.relative else "score"
    summary = (
        f"The largest change is in the {what} of {case.subject}: from {over} {case.before} to "
        f"{case.after}, it {'falls' if change.estimate < 0 else 'rises'} by {result.found}. The "
        f"margin is {result.limit}."
    )
    if result.main is Verdict.REFUTED:
        named = f"{over} {facts.reference}" if facts.reference else f"the {over} used"
        return Wording(
            summary,
            f"The {what}s hold for {named} only, and move by as much as "
            f"{amount(abs(change.estimate), unit)} with another.",
            f"Find out why {over} {case.after} differs from {case.before}, or narrow the claim to "
            f"one {over} with `where`.",
        )
    if lacking := sorted({case.subject for case in facts.lacking}):
        return Wording(
            f"{summary} Some comparisons are missing for {listed(lacking, 3)}.",
            remedy=f"Run every system under every `{over}`, or narrow the claim with `about`.",
        )
    if result.supported:
        return Wording(summary)
    assert result.statistic.high is not None
    purpose, limit = f"settle whether the {over} matters", result.threshold
    return Wording(
        summary,
        f"Another {over} may move a {what} by up to {amount(result.statistic.high, unit)}.",
        items_to_settle(result.scope, facts.changes, purpose, -limit, limit),
    )


WORDS = Words(
    question="Do the scores stay put when something that should not matter changes?",
    assumes=lambda options: (
        f"No {'lead between systems' if options.relative else 'score'} moves by more than the "
        f"margin when the {options.over} changes."
    ),
    statistic="largest change in a system's score",
    method="Changes are paired on items, with bounded-mean intervals. Support needs every interval "
    "within the margin, also with unscored and missing results all at one end of the scale, and "
    "all at the other. Refutation needs one beyond it after Bonferroni's correction.",
    describe=describe,
)
