"""Does the system meet a stated limit?"""

from typing import Any, Self

from pydantic import Field, ValidationInfo, model_validator

from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs, totals
from validity.checks.core.check import Check, measured_again
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.measurement import Bar, Condition, Measurement, Units, Untested
from validity.checks.core.options import Options, System, setting_of
from validity.checks.core.unknowns import (
    Exposure,
    completed,
    either_end,
    has_unknowns,
    without_failed,
)
from validity.checks.core.wording import undirected
from validity.checks.decision import requirement_text as text
from validity.checks.decision.requirement_statistics import Statistic, attained, pass_in_all
from validity.checks.decision.requirement_text import Facts
from validity.data.expected import missing_from
from validity.data.scope import Scope
from validity.record import Verdict
from validity.scoring import scores_of
from validity.stats.effects import Effects, Interval
from validity.stats.order import ascending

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

    def extreme(self, effects: Effects) -> Interval:
        return effects.largest() if self.at_least is None else effects.smallest()


def measure(scope: Scope, options: RequirementOptions) -> Measurement[Facts]:
    if options.system:
        scope = scope.among([options.system])
        if not len(scope.all_rows):
            raise text.no_results(options.system)
    totals.bounded(scope)
    needs.scores(scope)
    _check_units(scope, options)
    at_least, everyone = options.at_least is not None, list(range(len(scope.systems)))
    effects = attained(scope, options.statistic, options.parameter)
    runs = shocked_runs(scope)
    widened = runs is not None and options.statistic == "mean"
    effects = runs.widen(effects, everyone) if runs and widened else effects
    also = {}
    if options.k and ((scope.repeats.runs > 0) & (scope.repeats.runs < options.k)).any():
        with_short = pass_in_all(scope, options.k, too_few=float(not at_least))
        also["too few runs"] = Condition(options.extreme(with_short), refutes=False)
    unit: Units = "share" if options.is_share else "score"
    bar = Bar.fixed("at_least" if at_least else "at_most", options.limit)
    table = ordered_table(
        text.SYSTEMS,
        ascending(effects.estimate if at_least else -effects.estimate),
        {"system": scope.systems},
        with_limits("value", effects),
        {"meets it": [text.MEETS[verdict] for verdict in _verdicts(scope, options, bar, effects)]},
        unit=unit,
    )
    label = text.quantity(options, scope.metric.name, scores_of(scope).name)
    if options.statistic == "mean" and not scores_of(scope).is_mean:
        label = scores_of(scope).name
    chart = intervals_chart(f"The {label}", "systems", "value", "system", options.limit)
    fewer = scope.item_count < scope.with_all_systems().item_count
    unrun = missing_from(scope, True).other_items if fewer else 0
    return Measurement(
        options.extreme(effects),
        Facts(effects, scope.systems, label, bar, options.statistic == "quantile", widened),
        {"systems": table},
        [chart] if len(everyone) > 1 else [],
        also,
        reservations=[
            *_idle(scope, options),
            *(undirected(scope) if options.statistic == "pass^k" else []),
            *([text.silent_on(unrun)] if unrun else []),
            *([text.SHOCKED] if runs and not widened else []),
        ],
        systems=scope.systems,
        bar=bar,
        unit=unit,
        label=label,
    )


def _verdicts(
    scope: Scope, options: RequirementOptions, bar: Bar, effects: Effects
) -> list[Verdict]:
    """Of each system. Once one falls short the core retests none, so the others are tried here."""
    verdicts = [bar.judge(effects[at], options.limit) for at in range(len(scope.systems))]
    if Verdict.SUPPORTED not in verdicts or set(verdicts) == {Verdict.SUPPORTED}:
        return verdicts
    readings = [without_failed(scope)]
    if has_unknowns(scope):
        readings += [completed(scope), completed(scope, best=True)]
    for reading in (reading for reading in readings if reading is not scope):
        try:
            again = attained(reading, options.statistic, options.parameter)
            found = [bar.judge(again[at], options.limit) for at in range(len(again))]
        except Untested:
            found = [Verdict.INCONCLUSIVE] * len(verdicts)
        verdicts = [
            Verdict.INCONCLUSIVE if first is Verdict.SUPPORTED and then is not first else first
            for first, then in zip(verdicts, found, strict=True)
        ]
    return verdicts


def _idle(scope: Scope, options: RequirementOptions) -> list[str]:
    """A limit that any system meets, or a worse one more easily, is no reason to choose one."""
    bounds = (0, 1) if options.is_share else scope.scale
    if bounds and options.limit == bounds[options.at_least is None]:
        return [text.met_by_any(scope.metric.name)]
    better = scope.metric.higher_is_better
    if options.statistic == "pass^k":
        better = True
    elif better is not None and options.statistic == "share-below":
        better = not better
    if better is None or better == (options.at_least is not None):
        return []
    return [text.easier_for_worse(scope.metric.name)]


def _check_units(scope: Scope, options: RequirementOptions) -> None:
    """`at_most: 5`, meant as 5%, would pass anything."""
    limit = "at_least" if options.at_least is not None else "at_most"
    ranges = {limit: (0, 1) if options.is_share else scope.scale, "below": scope.scale}
    for key, bounds in ranges.items():
        value = getattr(options, key)
        if value is not None and bounds and not bounds[0] <= value <= bounds[1]:
            raise text.out_of_range(key, value, bounds)


def _on_labels(
    labels: HumanLabels, options: RequirementOptions, measured: Measurement[Facts]
) -> Condition | None:
    systems = labels.scope.systems
    places = [at for at in map(systems.index, measured.facts.systems) if labels.labelled[at]]
    if not (labels.on_scale and places):
        return None
    if options.statistic != "mean":
        return measured_again(measure)(labels, options, measured)
    return Condition(options.extreme(labels.levels(places)))


CHECK = Check(
    name="requirement",
    stage="decision",
    answers=["decision-rule"],
    options=RequirementOptions,
    needs=[needs.items_or_counts],
    measure=measure,
    unit="score",
    bar=None,
    weighted=True,
    decides=lambda options, system: options.system in (None, system),
    on_labels=_on_labels,
    exposure=Exposure(either_end, together=True, probes=lambda o: o.statistic == "worst-case"),
    outlasts_failures=True,
    **text.WORDS,
)
