"""Does the system meet a stated limit?"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.checks.common.run_shocks import ADD_RUNS, WHOLE_RUNS_DIFFER, shocked_runs
from validity.checks.core import needs
from validity.checks.core.check import METRIC, Check, measured_again
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.measurement import Bar, Condition, Measurement, Units, Untested, at_worst
from validity.checks.core.options import Options, System, setting_of
from validity.checks.core.unknowns import after_scoring, overturned
from validity.checks.core.wording import (
    Result,
    Wording,
    items_to_settle,
    with_interval,
)
from validity.checks.decision._attainment import Attainment, Statistic
from validity.data.presence import Presence, on_the_same_test
from validity.data.scope import Scope
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, amount
from validity.stats.effects import Effects, Interval
from validity.stats.order import ascending, lowest_at

_PARAMETERS = {"quantile": "q", "share-below": "below", "pass^k": "k"}


class RequirementOptions(Options):
    system: System | None = None
    """By default the chosen system, or else every system."""
    statistic: Statistic = "mean"
    """`worst-case` takes each item's worst variant or, without variants, its worst run."""
    q: float | None = Field(None, gt=0, lt=1)
    """For `quantile`: which one, such as 0.95."""
    below: float | None = None
    """For `share-below`: a result under this is a critical failure."""
    k: int | None = Field(None, ge=1)
    """For `pass^k`: the number of runs that must all pass."""
    at_least: float | None = None
    """The limit, in the metric's units or as a share."""
    at_most: float | None = None
    """The limit, where less is wanted."""

    @model_validator(mode="before")
    @classmethod
    def _chosen_by_default(cls, written: Any, info: ValidationInfo) -> Any:
        return {"system": setting_of(info).chosen, **written}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise ValueError("A requirement needs either `at_least` or `at_most`.")
        for statistic, parameter in _PARAMETERS.items():
            if (self.statistic == statistic) != (getattr(self, parameter) is not None):
                raise ValueError(f"`statistic: {statistic}` and `{parameter}` go together.")
        return self

    @property
    def limit(self) -> float:
        return self.at_least if self.at_least is not None else self.at_most or 0.0

    @property
    def parameter(self) -> float:
        return self.q or self.k or self.below or 0.0

    @property
    def is_share(self) -> bool:
        return self.statistic in ("share-below", "pass^k")

    def quantity(self, metric: str) -> str:
        return {
            "mean": f"mean {metric}",
            "quantile": f"{self.q or 0:g} quantile of {metric}",
            "share-below": f"share of results with {metric} below {self.below or 0:g}",
            "pass^k": f"chance of passing in all of {self.k} runs (pass^{self.k})",
            "worst-case": f"worst-case {metric}",
        }[self.statistic]


@dataclass(frozen=True)
class Facts:
    effects: Effects
    systems: list[str]
    widened: bool  # for shocks to whole runs
    outweighed: bool  # with the unknown results at their worst, even the estimate misses


def measure(scope: Scope, options: RequirementOptions) -> Measurement[Facts]:
    if options.system:
        scope = scope.among([options.system])
        if not len(scope.all_rows):
            raise Untested(
                f"There are no results for {options.system}.",
                f"Run {options.system} on these items.",
            )
    needs.scores(scope)
    _check_units(scope, options)
    at_least, everyone = options.at_least is not None, list(range(len(scope.systems)))
    extreme = Effects.smallest if at_least else Effects.largest
    runs = shocked_runs(scope)
    widened = runs is not None and options.statistic == "mean"

    def attained(reading: Attainment) -> Effects:
        effects = reading.of(options.statistic, options.parameter)
        return runs.widen(effects, everyone) if runs and widened else effects

    effects = attained(Attainment(scope, everyone))
    field = _field(scope)
    places = [field.systems.index(system) for system in scope.systems]
    also, at_best = {}, Verdict.SUPPORTED
    if _has_unknowns(field, places, options):
        if scope.has_counts or (
            scope.scale is None and options.statistic in ("mean", "worst-case")
        ):
            at_best = Verdict.INCONCLUSIVE
        else:
            for end in scope.scale or (-np.inf, np.inf):
                at_end = extreme(attained(Attainment(field, places, unknown=end)))
                also[f"unknown at {end:g}"] = at_worst(at_end)
    unit: Units = "share" if options.is_share else "score"
    bar = Bar.fixed("at_least" if at_least else "at_most", options.limit)
    outweighed = bar.passes(extreme(effects).estimate, options.limit) and not all(
        bar.passes(found.statistic.estimate, options.limit) for found in also.values()
    )
    table = ordered_table(
        "Each system against the limit",
        ascending(effects.estimate if at_least else -effects.estimate),
        {"system": scope.systems},
        with_limits("value", effects),
        {"meets it": [_MEETS[bar.judge(effects[at], options.limit)] for at in everyone]},
        unit=unit,
    )
    label = options.quantity(scope.metric.name)
    chart = intervals_chart(f"The {label}", "systems", "value", "system", options.limit)
    return Measurement(
        extreme(effects),
        Facts(effects, scope.systems, widened, outweighed),
        {"systems": table},
        [chart] if len(everyone) > 1 else [],
        also,
        at_best,
        reservations=[
            *_idle(scope, options),
            *_unrun(scope, field),
            *([_SHOCKED] if runs and not widened else []),
        ],
        systems=scope.systems,
        bar=bar,
        unit=unit,
        label=label,
    )


def _on_labels(
    labels: HumanLabels, options: RequirementOptions, measured: Measurement[Facts]
) -> Condition | None:
    systems = labels.scope.systems
    places = [at for at in map(systems.index, measured.facts.systems) if labels.labelled[at]]
    if not (labels.on_scale and places):
        return None
    if options.statistic != "mean":
        return measured_again(measure)(labels, options, measured)
    levels = labels.levels(places)
    return Condition(levels.smallest() if options.at_least is not None else levels.largest())


def _field(scope: Scope) -> Scope:
    """What a system lacks shows only beside the others that took the same test."""
    everyone = scope.with_all_systems()
    return everyone.among(on_the_same_test(everyone, scope.systems))


def _unrun(scope: Scope, field: Scope) -> list[str]:
    more = scope.with_all_systems().item_count - field.item_count
    said = f"The `requirement` says nothing of {counted(more, 'item')} that only other systems ran."
    return [said] if more > 0 else []


def _has_unknowns(scope: Scope, places: list[int], options: RequirementOptions) -> bool:
    if options.statistic == "worst-case":
        rows = scope.all_rows
        unscored = np.isin(rows.system[np.isnan(rows.score)], places).any()
        return bool(unscored or (Presence.of(scope, rows).share[places] < 1).any())
    unknown = scope.with_unknowns[places].any() or scope.presence.absent[places].any()
    if options.k:
        runs = scope.repeats.runs[places]
        unknown |= (runs[runs > 0] < options.k).any()
    return bool(unknown)


_SHOCKED = "Whole runs differ by more than chance, which this `requirement` leaves out."
_MEETS = {Verdict.SUPPORTED: "yes", Verdict.REFUTED: "no", Verdict.INCONCLUSIVE: "not shown"}


def _idle(scope: Scope, options: RequirementOptions) -> list[str]:
    """A limit that any system meets, or a worse one more easily, is no reason to choose one."""
    bounds = (0, 1) if options.is_share else scope.scale
    if bounds and options.limit == bounds[options.at_least is None]:
        return [f"Any system at all would meet the `requirement` on `{scope.metric.name}`."]
    better = scope.metric.higher_is_better
    if options.statistic == "pass^k":
        better = True
    elif better is not None and options.statistic == "share-below":
        better = not better
    if better is None or better == (options.at_least is not None):
        return []
    return [f"The `requirement` on `{scope.metric.name}` is easier to meet for a worse system."]


def _check_units(scope: Scope, options: RequirementOptions) -> None:
    """`at_most: 5`, meant as 5%, would pass anything."""
    limit = "at_least" if options.at_least is not None else "at_most"
    for key, bounds in (
        (limit, (0, 1) if options.is_share else scope.scale),
        ("below", scope.scale),
    ):
        value = getattr(options, key)
        if value is not None and bounds and not bounds[0] <= value <= bounds[1]:
            cause = (
                f"`{key}` is {value:g}, outside the possible range of {bounds[0]:g} to "
                f"{bounds[1]:g}."
            )
            raise InputError(
                Problem(
                    cause, "Write 5% as 0.05, or declare the metric's true `scale`.", key=(key,)
                )
            )


def describe(result: Result[RequirementOptions, Facts]) -> Wording:
    options, effects, systems = result.options, result.facts.effects, result.facts.systems
    at_least = options.at_least is not None
    at = lowest_at(effects.estimate if at_least else -effects.estimate)
    side, quantity = (
        "at least" if at_least else "at most",
        options.quantity(result.scope.metric.name),
    )
    worst = f", the worst of {len(systems)} systems," if len(systems) > 1 else ""
    summary = (
        f"The {quantity} of {systems[at]}{worst} is {with_interval(effects[at], result.unit)}; "
        f"{side} {result.limit} is required."
    )
    if result.facts.widened:
        summary += f" {WHOLE_RUNS_DIFFER}"
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        instead = "The requirement is met on the rows that have a score."
        return overturned(result.scope.among(systems), summary, instead)
    instead = _what_holds(result, effects[at], f"The {quantity} of {systems[at]} is {side}")
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            instead,
            "Choose another system or change the requirement: more items would only confirm this.",
        )
    if result.facts.widened:
        return Wording(summary, instead, ADD_RUNS)
    if options.statistic == "quantile":
        return Wording(
            summary,
            instead,
            "Add items, or state the limit as a `share-below`, which also says how many.",
        )
    floor, ceiling = (result.threshold, np.inf) if at_least else (-np.inf, result.threshold)
    purpose = f"settle whether {systems[at]} meets the requirement"
    more = items_to_settle(result.scope, effects, purpose, floor, ceiling)
    return Wording(summary, instead, after_scoring(more) if result.facts.outweighed else more)


def _what_holds(result: Result[RequirementOptions, Facts], worst: Interval, start: str) -> str:
    at_least = result.options.at_least is not None
    bound = worst.low if at_least else worst.high
    said = (
        f"{start} {amount(bound, result.unit)}."
        if bound is not None and np.isfinite(bound)
        else "These results set no bound on it."
    )
    bar, facts = Bar("at_least" if at_least else "at_most"), result.facts
    meeting = [
        s
        for at, s in enumerate(facts.systems)
        if bar.judge(facts.effects[at], result.threshold) is Verdict.SUPPORTED
    ]
    return f"{said} Taken singly, the requirement is met by {listed(meeting)}." if meeting else said


def _assumes(options: RequirementOptions) -> str:
    side = "at least" if options.at_least is not None else "at most"
    return (
        f"On items like these, the {options.quantity(METRIC)} of "
        f"{options.system or 'every system'} is {side} {options.limit:g}."
    )


CHECK = Check(
    name="requirement",
    stage="decision",
    question="Does the system meet a stated limit?",
    assumes=_assumes,
    answers=["decision-rule"],
    options=RequirementOptions,
    needs=[needs.items_or_counts],
    measure=measure,
    describe=describe,
    statistic="worst system's mean, quantile, share below a level, pass^k or worst case",
    unit="score",
    bar=None,
    method="Bounded-mean intervals over items, which honour `cluster`; a quantile inverts them. "
    "Support needs every system's interval to clear the limit, also with unscored and missing "
    "results at their worst, and with failed runs left out.",
    weighted=True,
    on_labels=_on_labels,
    decides=lambda options, system: options.system in (None, system),
    outlasts_failures=True,
)
