"""The words of `requirement`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.common.run_shocks import ADD_RUNS, WHOLE_RUNS_DIFFER
from validity.checks.core.check import METRIC, SCORING
from validity.checks.core.measurement import Bar, Untested
from validity.checks.core.wording import Found, Wording, Words, items_to_settle
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, amount
from validity.stats.effects import Effects, Interval
from validity.stats.means import Bounds
from validity.stats.order import lowest_at

SYSTEMS = "Each system against the limit"
MEETS = {Verdict.SUPPORTED: "yes", Verdict.REFUTED: "no", Verdict.INCONCLUSIVE: "not shown"}
SHOCKED = "Whole runs differ by more than chance, which this `requirement` leaves out."


@dataclass(frozen=True)
class Facts:
    effects: Effects
    systems: list[str]
    quantity: str
    bar: Bar
    of_quantile: bool
    widened: bool  # for shocks to whole runs


def quantity(options: Any, metric: str, scoring: str) -> str:
    return {
        "mean": f"{scoring} {metric}",
        "quantile": f"{options.q or 0:g} quantile of {metric}",
        "share-below": f"share of results with {metric} below {options.below or 0:g}",
        "pass^k": f"chance of passing in all of {options.k} runs (pass^{options.k})",
        "worst-case": f"worst-case {metric}",
    }[options.statistic]


def no_results(system: str) -> Untested:
    return Untested(f"There are no results for {system}.", f"Run {system} on these items.")


def neither_pass_nor_fail() -> Untested:
    return Untested(
        "pass^k needs each run to pass or fail, and these scores lie in between.",
        "Use a pass/fail metric, or `statistic: share-below`.",
    )


def too_few_runs(k: int) -> Untested:
    return Untested(
        f"pass^{k} needs {k} real runs of each item, and is never extrapolated.",
        f"Run every item at least {k} times (column `run`).",
    )


def no_worst_case() -> Untested:
    return Untested(
        "Each item was run in one form, once, so it has no worst case.",
        "Run the items in other forms (column `variant`), or several times (column `run`).",
    )


def out_of_range(key: str, value: float, bounds: Bounds) -> InputError:
    cause = f"`{key}` is {value:g}, outside the possible range of {bounds[0]:g} to {bounds[1]:g}."
    mend = "Write 5% as 0.05, or declare the metric's true `scale`."
    return InputError(Problem(cause, mend, key=(key,)))


def met_by_any(metric: str) -> str:
    return f"Any system at all would meet the `requirement` on `{metric}`."


def easier_for_worse(metric: str) -> str:
    return f"The `requirement` on `{metric}` is easier to meet for a worse system."


def silent_on(items: int) -> str:
    return (
        f"The `requirement` says nothing of {counted(items, 'item')} that only other systems ran."
    )


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    effects, systems, at_least = facts.effects, facts.systems, facts.bar.direction == "at_least"
    at, side = lowest_at(effects.estimate if at_least else -effects.estimate), _side(at_least)
    worst = f", the worst of {len(systems)} systems," if len(systems) > 1 else ""
    subject = f"The {facts.quantity} of {systems[at]}"
    summary = f"{subject}{worst} is {result.found}; {side} {result.limit} is required."
    if facts.widened:
        summary += f" {WHOLE_RUNS_DIFFER}"
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        return Wording(
            f"{summary} Items with too few runs could overturn this.",
            "The requirement is met on the items that have enough runs.",
            "Run every item as often as pass^k needs (column `run`).",
        )
    instead = _what_holds(result, effects[at], f"{subject} is {side}")
    if result.main is Verdict.REFUTED:
        remedy = (
            "Choose another system or change the requirement: more items would only confirm this."
        )
        return Wording(summary, instead, remedy)
    if facts.widened:
        return Wording(summary, instead, ADD_RUNS)
    if facts.of_quantile:
        remedy = "Add items, or state the limit as a `share-below`, which also says how many."
        return Wording(summary, instead, remedy)
    limits = (result.threshold, np.inf) if at_least else (-np.inf, result.threshold)
    purpose = f"settle whether {systems[at]} meets the requirement"
    return Wording(summary, instead, items_to_settle(result.scope, effects, purpose, *limits))


def _side(at_least: bool) -> str:
    return "at least" if at_least else "at most"


def _what_holds(result: Found[Facts], worst: Interval, start: str) -> str:
    facts = result.facts
    bound = worst.low if facts.bar.direction == "at_least" else worst.high
    said = (
        f"{start} {amount(bound, result.unit)}."
        if bound is not None and np.isfinite(bound)
        else "These results set no bound on it."
    )
    meeting = [
        system
        for at, system in enumerate(facts.systems)
        if facts.bar.judge(facts.effects[at], result.threshold) is Verdict.SUPPORTED
    ]
    return f"{said} Taken singly, the requirement is met by {listed(meeting)}." if meeting else said


WORDS = Words(
    question="Does the system meet a stated limit?",
    assumes=lambda options: (
        f"On items like these, the {quantity(options, METRIC, SCORING)} of "
        f"{options.system or 'every system'} is {_side(options.at_least is not None)} "
        f"{options.limit:g}."
    ),
    statistic="worst system's mean, quantile, share below a level, pass^k or worst case",
    method="Each system has a bounded-mean interval over items, which honours `cluster`; a "
    "quantile's is found by inverting it. Support needs every system's interval to clear the "
    "limit, also with unscored and missing results at their worst, and with failed runs left out.",
    describe=describe,
)
