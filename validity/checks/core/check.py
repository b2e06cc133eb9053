"""What a check is: an options model, a measurement and its wording."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, TypeVar

from validity.checks.core.human_labels import HumanLabels, human_labels
from validity.checks.core.human_labels_text import off_scale, unlabelled
from validity.checks.core.measurement import Bar, Condition, Measurement, Units, Untested
from validity.checks.core.needs import Need, rows
from validity.checks.core.options import Options
from validity.checks.core.unknowns import Exposure, retests
from validity.checks.core.wording import Result, Wording, chosen_by_ending
from validity.data.scope import Scope
from validity.record import Stage, Verdict, weakest
from validity.scoring import scores_of
from validity.stats.effects import Interval

OptionsT = TypeVar("OptionsT", bound=Options)
F = TypeVar("F")
# In `assumes`, these stand for the names of the metric and of the scoring method.
METRIC, SCORING = "{metric}", "{scoring}"


def as_it_is(scope: Scope) -> list[dict[str, Any]]:
    """For `Check.draft`, where the check's defaults serve."""
    return [{}]


def where_given(column: str) -> Callable[[Scope], list[dict[str, Any]]]:
    """For `Check.draft`, where the defaults serve if the data have this column."""
    return lambda scope: [{}] if scope.has(column) else []


def measured_again(
    measure: Callable[[Scope, OptionsT], Measurement[F]], condition: str | None = None
) -> Callable[[HumanLabels, OptionsT, Measurement[F]], Condition | None]:
    """For `Check.on_labels`: the statistic, or this condition, on the labelled answers alone."""

    def on_labels(labels: HumanLabels, options: OptionsT, _: Measurement[F]) -> Condition | None:
        if not labels.on_scale:
            return None
        try:
            again = measure(labels.as_scores, options)
        except Untested:
            return Condition(Interval(math.nan))
        return again.also[condition] if condition else Condition(again.statistic)

    return on_labels


@dataclass(frozen=True, kw_only=True)
class Check(Generic[OptionsT, F]):
    name: str
    stage: Stage
    question: str
    assumes: str | Callable[[OptionsT], str]
    answers: Sequence[str] = ()
    options: type[OptionsT]
    needs: Sequence[Need] = ()
    measure: Callable[[Scope, OptionsT], Measurement[F]]
    describe: Callable[[Result[OptionsT, F]], Wording]
    statistic: str  # a noun phrase for the estimate
    unit: Units
    bar: Bar | None  # None where the options set it
    method: str
    terms: Mapping[str, str] = field(default_factory=dict)  # further entries for its reference
    refutes: bool = True  # False where a miss only shows that the data are too few
    weighted: bool = False  # it follows the data set's `weights`
    whole_field: bool = False  # it needs every system, and ignores `about`
    # The options for any retest, where they leave a choice to the data.
    pinned: Callable[[Scope, OptionsT, Measurement[F]], OptionsT] | None = None
    exposure: Exposure = field(default_factory=Exposure)  # how unknown results could hurt it
    outlasts_failures: bool = False  # support must also hold with the failed rows left out
    # The same claim, tested on people's labels. None where they cannot speak of it.
    on_labels: Callable[[HumanLabels, OptionsT, Measurement[F]], Condition | None] | None = None
    # Whether, with these options, it is a rule for choosing this system.
    decides: Callable[[OptionsT, str], bool] | None = None
    # The options with which a drafted argument tries it on these data, once for each.
    draft: Callable[[Scope], list[dict[str, Any]]] | None = None
    # Why a draft leaves it out, though the data are of its kind, or else "".
    undrafted: Callable[[Scope], str] | None = None
    # With none of these options it has tables to show, and no verdict, so it is not run unasked.
    judges_by: Sequence[str] = ()

    def run(self, scope: Scope, options: OptionsT) -> Measurement[F] | Untested:
        """The measurement, with the further tests that support will have to pass."""
        measured = self._measured(scope, options)
        if isinstance(measured, Untested):
            return measured
        if chosen := chosen_by_ending(scope):
            measured = replace(measured, reservations=[*measured.reservations, *chosen])
        options = self.pinned(scope, options, measured) if self.pinned else options
        if self.on_labels and (labels := human_labels(scope)):
            tested = self.on_labels(labels, options, measured)
            lacking = unlabelled(self.name, labels, measured.systems or scope.systems)
            lacking += [] if tested or labels.on_scale else [off_scale(self.name, labels)]
            measured = replace(
                measured,
                on_labels=tested,
                reservations=[*measured.reservations, *lacking],
                read=[*measured.read, *[labels.column] * bool(tested)],
            )
        again = partial(self._measured, options=options)
        outlasts = self.outlasts_failures
        found = retests(scope, options, measured, self.exposure, again, outlasts_failures=outlasts)
        return replace(measured, retests=found)

    def _measured(self, scope: Scope, options: OptionsT) -> Measurement[F] | Untested:
        try:
            for need in (rows, *self.needs):
                need(scope)
            return self._hindered(scope, self.measure(scope, options))
        except Untested as lack:
            return lack.with_traceback(None)

    def _hindered(self, scope: Scope, measured: Measurement[F]) -> Measurement[F]:
        """Nothing is supported of a system whose score has no interval."""
        concerned = set(measured.systems or scope.systems)
        own = scores_of(scope).obstacles if self.outlasts_failures else ()
        obstacles = [
            replace(obstacle, systems=names)
            for obstacle in own
            if (names := [name for name in obstacle.systems if name in concerned])
        ] or measured.obstacles
        if not obstacles:
            return measured
        at_best = weakest([measured.at_best, Verdict.INCONCLUSIVE])
        return replace(measured, obstacles=obstacles, at_best=at_best, outlook=None)

    def sentence(self, options: OptionsT, scope: Scope) -> str:
        """What the check assumes, with the metric named unless it is the plain score."""
        sentence = self.assumes if isinstance(self.assumes, str) else self.assumes(options)
        scores, metric = scores_of(scope), scope.metric.name
        if not scores.is_mean:
            named = SCORING in sentence or METRIC in sentence or not self.outlasts_failures
            sentence = sentence.replace(f"{SCORING} {METRIC}", METRIC).replace(METRIC, scores.name)
            return sentence if named else f"By {scores.name}: {sentence}"
        sentence = sentence.replace(SCORING, scores.name)
        if METRIC in sentence or metric == "score":
            return sentence.replace(METRIC, metric)
        return f"On `{metric}`: {sentence}"


AnyCheck = Check[Any, Any]
