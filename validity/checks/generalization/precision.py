"""Are there enough items to pin each score down?"""

from dataclasses import replace
from functools import partial

import numpy as np

from validity.checks.core import needs, totals
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement
from validity.checks.core.options import Options
from validity.checks.core.outlook import outlook_of_means
from validity.checks.generalization import precision_text as text
from validity.checks.generalization.precision_text import Facts
from validity.data.scope import Scope
from validity.record import Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Floats
from validity.stats.effects import ALPHA, Effects, Interval
from validity.stats.means import Means
from validity.stats.order import highest_at
from validity.stats.planning import POWER, least_growth


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    scores = scores_of(scope)
    each, widest = scores.each, highest_at(_reach(scores.each))
    df = each.cluster_df if isinstance(each, Means) else None
    table = ordered_table(
        text.SCORES,
        scores.order,
        {"system": scope.systems},
        with_limits("score", each),
        {"items": np.array([int(n) if np.isfinite(n) else None for n in scores.count])}
        | ({} if df is None else {"df": df}),
    )
    lone_cluster = df is not None and np.isnan(df).any()
    return Measurement(
        replace(_largest_reach(each), approximate=each.approximate and not scope.has("item")),
        Facts(scope.systems[widest], each[widest], partial(_growth, each)),
        {"scores": table},
        [intervals_chart(text.SCORES, "scores", "score", "system")],
        at_best=Verdict.INCONCLUSIVE if lone_cluster else Verdict.SUPPORTED,
        outlook=outlook_of_means(scope, each, lambda variance: variance, _largest_reach),
    )


def _on_labels(labels: HumanLabels, options: Options, _: Measurement[Facts]) -> Condition | None:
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


def _growth(scores: Effects, threshold: float) -> float | None:
    """The multiple of the items at which every interval comes out narrow enough at once."""
    chance = POWER ** (1 / len(scores))
    return least_growth(lambda g: bool(_reach(scores.unlucky(chance, g), g).max() <= threshold))


CHECK = Check(
    name="precision",
    stage="generalization",
    answers=["item-sampling"],
    options=Options,
    needs=[needs.items_or_counts, totals.bounded, needs.scale, needs.scores],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    refutes=False,
    weighted=True,
    draft=as_it_is,
    on_labels=_on_labels,
    outlasts_failures=True,
    **text.WORDS,
)
