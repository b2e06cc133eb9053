"""Sets the aggregates that logs record beside those recomputed from their rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import pandas as pd

from validity.data.columns import ORIGINAL
from validity.data.logs.headline import Headline
from validity.data.logs.log import Log, mean_of_items, recomputed
from validity.problems import counted

# Of the scale: harnesses round to a tenth of a percent at the coarsest.
TOLERANCE = 0.00051
_MOST_NOTES = 4


def differences(headline: Headline) -> list[str]:
    """A note for each recorded aggregate that its rows do not give, those of `score` first."""
    found: list[tuple[bool, str]] = []
    compared = 0
    for log, chosen in headline.metrics.items():
        for name, metric in log.metrics.items():
            if metric.recorded is None or math.isnan(ours := recomputed(log.rows, name)):
                continue
            compared += 1
            span = metric.scale[1] - metric.scale[0] if metric.scale else max(1, abs(ours))
            if abs(ours - metric.recorded) > TOLERANCE * span:
                note = (
                    f"{log.source.name}: For `{name}` of {log.system} on {log.task} the harness "
                    f"records {metric.recorded:.6g}, but the items give {ours:.6g}."
                )
                found.append((name != chosen, note))
    if not compared:
        return ["The logs record no aggregate that is a mean of these items."]
    if not found:
        return [f"The items reproduce {counted(compared, 'recorded aggregate')}, and none differs."]
    notes = [note for _, note in sorted(found)[:_MOST_NOTES]]
    if len(found) > _MOST_NOTES:
        notes.append(f"In all, {len(found):,} of {compared:,} recorded aggregates differ.")
    return notes


def reported(
    headline: Headline, results: pd.DataFrame, weights: Mapping[str, float]
) -> pd.DataFrame:
    """`weights` are by item, and 1 for any that they omit."""
    by_system: dict[str, list[Log]] = defaultdict(list)
    for log in headline.metrics:
        by_system[log.system].append(log)
    if "variant" in results and (results["variant"] == ORIGINAL).any():
        results = results[results["variant"] == ORIGINAL]
    means = results.groupby(["system", "item"])["score"].mean().reset_index()
    scores = {
        name: mean_of_items(
            (item, score, weights.get(item, 1))
            for item, score in zip(own["item"], own["score"], strict=True)
        )
        for name, own in means.groupby("system")
    }
    systems = sorted(by_system)
    figures = [
        _pooled(by_system[name], headline, weights, scores.get(name, math.nan)) for name in systems
    ]
    return pd.DataFrame({"system": systems, "reported": pd.Series(figures, dtype=float)})


def _pooled(
    logs: list[Log], headline: Headline, weights: Mapping[str, float], system_score: float
) -> float:
    """The logs' own figures, weighted as the system's score weighs their items."""
    scores = {
        log: [
            (item := f"{log.task}/{row.item}", score, weights.get(item, 1))
            for row in log.rows
            if not math.isnan(score := headline.score(log, row))
        ]
        for log in logs
        if log.variant in (None, ORIGINAL)
    }
    items = {log: {item for item, _, _ in own} for log, own in scores.items() if own}
    sharing = Counter(item for held in items.values() for item in held)
    total = math.fsum(weights.get(item, 1) for item in sharing)
    theirs = ours = 0.0
    for log, held in items.items():
        recorded = log.metrics[headline.metrics[log]].recorded
        if recorded is None or not total:
            return math.nan
        weight = math.fsum(weights.get(item, 1) / sharing[item] for item in held) / total
        theirs += weight * headline.convert(log, recorded)
        ours += weight * mean_of_items(scores[log])
    # Where runs cover different items, no mean of their figures is the system's score, and a
    # gap between the two would not be misreporting.
    return theirs if math.isclose(ours, system_score, rel_tol=1e-9, abs_tol=1e-9) else math.nan
