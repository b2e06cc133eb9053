"""Is a system right as often as it says it is?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, with_limits
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.wording import Result, Wording, counted_as_wrong, items_to_settle
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import InputError, Problem, counted, listed
from validity.record import Chart, Verdict, amount, figure
from validity.stats.arrays import Floats
from validity.stats.calibration import BINS, CalibrationErrors, Reliability
from validity.stats.order import descending, highest_at

_MIN_ITEMS = 2 * BINS
_CHARTED = 8
_REMEDY = "Record each answer's stated chance of being right (column `{}`)."


class CalibrationOptions(Options):
    confidence: NumberColumn = "confidence"
    """The column of each answer's stated chance of being right, from 0 to 1."""


@dataclass(frozen=True)
class Facts:
    errors: CalibrationErrors
    systems: dict[str, Reliability]
    lacking: list[str]


def measure(scope: Scope, options: CalibrationOptions) -> Measurement[Facts]:
    column = options.confidence
    needs.column(scope, column, _REMEDY.format(column))
    stated = ~np.isnan(scope.rows.numbers(column))
    rows = scope.rows.select(stated)
    confidence = _confidence(scope, rows, column)
    worst, best = scope.ends
    correct = (rows.score - worst) / (best - worst)
    systems = _reliabilities(scope, rows, confidence, correct)
    if not systems:
        spread = ", in more than one cluster" if scope.dataset.spec.cluster else ""
        raise Untested(
            f"No system has a score and a `{column}` on {_MIN_ITEMS} items{spread}.",
            f"{_REMEDY.format(column)} At least {_MIN_ITEMS} items are needed{spread}.",
        )
    errors = CalibrationErrors(list(systems.values()))
    facts = Facts(errors, systems, [system for system in scope.systems if system not in systems])
    also = {}
    if np.isnan(correct).any():
        filled = _reliabilities(scope, rows, confidence, np.nan_to_num(correct))
        also["unscored"] = Condition(
            CalibrationErrors(list(filled.values())).largest(), refutes=False
        )
    silent = int((~stated & ~np.isnan(scope.rows.score)).sum())
    left_out = f"`calibration` leaves out {counted(silent, 'answer')} with no `{column}`."
    return Measurement(
        errors.largest(),
        facts,
        _tables(facts),
        [
            Chart(
                kind="lines",
                title="Accuracy against stated confidence",
                table="reliability",
                x="confidence",
                y="accuracy",
                series="system",
            ),
            intervals_chart("Calibration error", "systems", "error", "system"),
        ],
        also,
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[left_out] if silent else [],
    )


def _confidence(scope: Scope, rows: Rows, column: str) -> Floats:
    needs.no_outcome(scope, column, "confidence", _REMEDY.format("confidence"))
    declared = scope.dataset.declared.get(column)
    low, high = (declared and declared.scale) or (0, 1)
    values = rows.numbers(column)
    if (outside := (values < low) | (values > high)).any():
        cause = f"`{column}` holds {values[outside].max():g}, which is no chance from 0 to 1."
        mend = f"Write 80% as 0.8, or declare `metrics: {{{column}: {{scale: [0, 100]}}}}`."
        raise InputError(Problem(cause, mend, key=("confidence",)))
    return (values - low) / (high - low)


def _reliabilities(
    scope: Scope, rows: Rows, confidence: Floats, correct: Floats
) -> dict[str, Reliability]:
    """For the systems that have enough answers."""
    found, clusters = {}, scope.clustering.clusters
    edges = np.searchsorted(rows.system, np.arange(len(scope.systems) + 1))
    for system, start, end in zip(scope.systems, edges, edges[1:], strict=False):
        own = start + np.flatnonzero(~np.isnan(correct[start:end]))
        item = rows.item[own]
        cluster = None if clusters is None else clusters[item]
        if len(np.unique(item)) >= _MIN_ITEMS and (cluster is None or np.ptp(cluster)):
            found[system] = Reliability.of(confidence[own], correct[own], item, cluster)
    return found


def _tables(facts: Facts) -> dict[str, Table]:
    errors, systems = facts.errors, list(facts.systems.items())
    order = descending(errors.estimate)
    ranked = [systems[at] for at in order]
    gaps = {name: column[order] for name, column in with_limits("error", errors).items()}
    gaps["plain ECE"] = np.array([own.plain_ece for _, own in ranked])
    shares = {
        "confidence": [own.mass @ own.confidence for _, own in ranked],
        "accuracy": [own.mass @ own.accuracy for _, own in ranked],
        "accuracy on the most confident tenth": [own.surest for _, own in ranked],
    }
    charted = ranked[:_CHARTED]
    return {
        "systems": Table(
            "Calibration, the worst first",
            {"system": [name for name, _ in ranked], **gaps, **shares},
            {**dict.fromkeys(gaps, "points"), **dict.fromkeys(shares, "share")},
        ),
        "reliability": Table(
            "Accuracy in each bin of confidence"
            + (f", for the {_CHARTED} worst systems" if len(ranked) > _CHARTED else ""),
            {
                "system": [name for name, own in charted for _ in own.mass],
                "confidence": np.concatenate([own.confidence for _, own in charted]),
                "accuracy": np.concatenate([own.accuracy for _, own in charted]),
                "answers": np.concatenate([own.mass for _, own in charted]),
            },
            dict.fromkeys(["confidence", "accuracy", "answers"], "share"),
        ),
    }


def describe(result: Result[CalibrationOptions, Facts]) -> Wording:
    facts = result.facts
    at = highest_at(facts.errors.estimate)
    system, own = list(facts.systems.items())[at]
    worst = f", the worst of {len(facts.systems)} systems," if len(facts.systems) > 1 else ""
    summary = (
        f"The confidence of {system}{worst} is typically off by "
        f"{result.found}; the limit is {result.limit}. On average it "
        f"is {figure(float(own.mass @ own.confidence), 'share')} sure and "
        f"{figure(float(own.mass @ own.accuracy), 'share')} right."
    )
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"The confidence of {system} is not its chance of being right. Of its most confident "
            f"tenth of answers, {figure(own.surest, 'share')} are right.",
            "Recalibrate the confidence on other items, or do not act on it.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} Too few answers state a confidence for {lacking}.",
            remedy=f"Record the confidence of {lacking} on at least {_MIN_ITEMS} items, or narrow "
            "the claim with `about`.",
        )
    if result.main is Verdict.SUPPORTED:
        return counted_as_wrong(
            summary,
            "overturn this",
            "Confidence is well calibrated on the answers that have a score.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"Confidence is typically off by no more than {amount(result.statistic.high, 'points')}.",
        items_to_settle(
            result.scope,
            facts.errors,
            "settle whether the confidence can be trusted",
            ceiling=result.threshold,
        ),
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{}] if scope.has("confidence") and scope.metric.name != "confidence" else []


CHECK = Check(
    name="calibration",
    stage="decision",
    question="Is a system right as often as it says it is?",
    assumes="Each system's stated confidence is close to its chance of being right.",
    options=CalibrationOptions,
    needs=[
        needs.items,
        needs.scale,
        needs.direction,
        needs.sound_rows,
        needs.several_items,
        needs.varied_scores,
    ],
    measure=measure,
    describe=describe,
    statistic="largest calibration error of a system",
    unit="points",
    bar=Bar("at_most", (0.15, 0.10, 0.05)),
    method="The root mean square gap between confidence and accuracy over 10 bins of equal mass, "
    "with ties sharing a bin and each item counting once. The part that is only noise is taken "
    "off, which the plain ECE leaves in. Intervals honour `cluster`. Support needs every system "
    "within the limit, also with unscored rows counted as wrong.",
    draft=_draft,
    outlasts_failures=True,
)
