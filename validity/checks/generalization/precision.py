"""Are there enough items to pin each score down?"""

from typing import Any

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement
from validity.checks.core.options import Options
from validity.checks.core.outlook import outlook_of_means
from validity.checks.core.wording import Result, Wording, add_items, between
from validity.data.scope import Scope
from validity.record import Verdict, amount, figure
from validity.stats.arrays import Floats
from validity.stats.effects import ALPHA, Effects, Interval
from validity.stats.order import highest_at
from validity.stats.planning import POWER, least_growth


def measure(scope: Scope, options: Options) -> Measurement[int]:
    """The facts are the position of the least precise system."""
    scores, title = scope.scores, "Scores with 95% intervals"
    counts: dict[str, Any] = {"items": scores.count.astype(int)}
    if scores.cluster_df is not None:
        counts["df"] = scores.cluster_df
    table = ordered_table(
        title, scope.order, {"system": scope.systems}, with_limits("score", scores), counts
    )
    lone_cluster = scores.cluster_df is not None and np.isnan(scores.cluster_df).any()
    return Measurement(
        _largest_reach(scores),
        highest_at(_reach(scores)),
        {"scores": table},
        [intervals_chart(title, "scores", "score", "system")],
        at_best=Verdict.INCONCLUSIVE if lone_cluster else Verdict.SUPPORTED,
        outlook=outlook_of_means(scope, scores, lambda variance: variance, _largest_reach),
    )


def _on_labels(labels: HumanLabels, options: Options, _: Measurement[int]) -> Condition | None:
    """A score is no better known than the judge is right."""
    if not labels.on_scale:
        return None
    gaps = labels.gaps.take(~np.isnan(labels.gaps.estimate))
    return Condition(gaps.largest_absolute(), refutes=False) if len(gaps) else None


def _reach(scores: Effects, growth: float = 1.0) -> Floats:
    low, high = scores.limits(ALPHA, growth)
    return np.maximum(scores.estimate - low, high - scores.estimate)


def _largest_reach(scores: Effects) -> Interval:
    return Interval(float(_reach(scores).max()))


def describe(result: Result[Options, int]) -> Wording:
    scope, widest = result.scope, result.scope.scores[result.facts]
    known = (
        f"{scope.systems[result.facts]} scores {figure(widest.estimate, result.unit)} (95% "
        f"interval {between(widest, result.unit)})"
    )
    if len(scope.systems) > 1:
        known = f"The least certain: {known}"
    summary = f"Scores are known to within {result.found}; the margin is {result.limit}. {known}."
    if result.supported:
        return Wording(summary)
    # Every system's interval must come out narrow enough at once.
    chance = POWER ** (1 / len(scope.systems))
    growth = least_growth(
        lambda g: bool(_reach(scope.scores.unlucky(chance, g), g).max() <= result.threshold)
    )
    return Wording(
        summary,
        "On items like these, each score holds to within "
        f"{amount(result.statistic.estimate, result.unit)}.",
        add_items(scope, growth, f"know each score to within {result.limit}"),
    )


CHECK = Check(
    name="precision",
    stage="generalization",
    question="Are there enough items to pin each score down?",
    assumes="On other items like these, each score would be the same to within the margin.",
    answers=["item-sampling"],
    options=Options,
    needs=[needs.items_or_counts, needs.scale, needs.scores],
    measure=measure,
    describe=describe,
    statistic="largest distance from a score to a limit of its interval",
    unit="score",
    bar=WITHIN_MARGIN,
    method="Bounded-mean intervals over items, with reruns averaged first. With `cluster`, the "
    "hull of that and a CR2 interval on Bell-McCaffrey degrees of freedom.",
    refutes=False,
    weighted=True,
    draft=as_it_is,
    on_labels=_on_labels,
    outlasts_failures=True,
)
