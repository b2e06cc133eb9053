"""Is a system right as often as it says it is?"""

from typing import Any

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, with_limits
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.unknowns import Exposure, either_end
from validity.checks.decision import calibration_text as text
from validity.checks.decision.calibration_text import Facts
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.stats.arrays import Floats
from validity.stats.calibration import BINS, CalibrationErrors, Reliability
from validity.stats.order import descending

_MIN_ITEMS = 2 * BINS
_CHARTED = 8


class CalibrationOptions(Options):
    confidence: NumberColumn = "confidence"
    """The column of each answer's stated chance of being right, from 0 to 1."""


def measure(scope: Scope, options: CalibrationOptions) -> Measurement[Facts]:
    column = options.confidence
    needs.column(scope, column, text.record_confidence(column))
    stated = ~np.isnan(scope.rows.numbers(column))
    rows = scope.rows.select(stated)
    confidence = _confidence(scope, rows, column)
    worst, best = scope.ends
    correct = (rows.score - worst) / (best - worst)
    systems = _reliabilities(scope, rows, confidence, correct)
    if not systems:
        raise text.too_few(column, _MIN_ITEMS, clustered=bool(scope.dataset.spec.cluster))
    errors = CalibrationErrors(list(systems.values()))
    lacking = [system for system in scope.systems if system not in systems]
    facts = Facts(errors, systems, lacking, _MIN_ITEMS)
    silent = int((~stated & ~np.isnan(scope.rows.score)).sum())
    return Measurement(
        errors.largest(),
        facts,
        _tables(facts),
        [
            Chart(
                kind="lines",
                title=text.RELIABILITY_CHART,
                table="reliability",
                x="confidence",
                y="accuracy",
                series="system",
            ),
            intervals_chart(text.ERRORS_CHART, "systems", "error", "system"),
        ],
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[text.left_out(silent, column)] if silent else [],
    )


def _confidence(scope: Scope, rows: Rows, column: str) -> Floats:
    needs.no_outcome(scope, column, "confidence", text.record_confidence("confidence"))
    declared = scope.dataset.declared.get(column)
    low, high = (declared and declared.scale) or (0, 1)
    values = rows.numbers(column)
    if (outside := (values < low) | (values > high)).any():
        raise text.no_chance(column, values[outside].max())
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
            text.SYSTEMS,
            {"system": [name for name, _ in ranked], **gaps, **shares},
            {**dict.fromkeys(gaps, "points"), **dict.fromkeys(shares, "share")},
        ),
        "reliability": Table(
            text.reliability_title(len(charted), len(ranked)),
            {
                "system": [name for name, own in charted for _ in own.mass],
                "confidence": np.concatenate([own.confidence for _, own in charted]),
                "accuracy": np.concatenate([own.accuracy for _, own in charted]),
                "answers": np.concatenate([own.mass for _, own in charted]),
            },
            dict.fromkeys(["confidence", "accuracy", "answers"], "share"),
        ),
    }


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{}] if scope.has("confidence") and scope.metric.name != "confidence" else []


CHECK = Check(
    name="calibration",
    stage="decision",
    options=CalibrationOptions,
    needs=[
        needs.items,
        needs.marked_rows,
        needs.scale,
        needs.direction,
        needs.sound_rows,
        needs.several_items,
        needs.varied_scores,
    ],
    measure=measure,
    unit="points",
    bar=Bar("at_most", (0.15, 0.10, 0.05)),
    draft=_draft,
    outlasts_failures=True,
    exposure=Exposure(either_end),
    **text.WORDS,
)
