"""Would the order of the systems hold on other items?"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from pydantic import Field
from scipy import special

from validity.checks.common.run_shocks import ranking_over_runs, shocked_runs
from validity.checks.core import needs, totals
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.measurement import Bar, Condition, Measurement, Table
from validity.checks.core.options import Options
from validity.checks.core.unknowns import Exposure, either_end
from validity.checks.generalization import ranking_text as text
from validity.checks.generalization.ranking_text import Facts
from validity.data.scope import Scope
from validity.record import Chart
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Mask
from validity.stats.effects import ALPHA, Interval
from validity.stats.linearised import Linearised
from validity.stats.means import Means
from validity.stats.order import ranks_of
from validity.stats.planning import POWER, least_growth
from validity.stats.ranks import Ranking


class RankingOptions(Options):
    top: int | None = Field(None, ge=2)
    """Count only the pairs among the best so many systems, with any that tie the last."""


def measure(scope: Scope, options: RankingOptions) -> Measurement[Facts]:
    scores = scores_of(scope)
    ranking, order = ranking_over_runs(scope), np.array(scores.order)
    shocked = bool(shocked_runs(scope))
    merit = scores.merit.round(12)
    included = merit >= merit[order[min(options.top or len(order), len(order)) - 1]]
    # The data chose the top, so the correction still covers every pair.
    pairs = included[ranking.first] & included[ranking.second]
    best, worst = ranking.ranges()
    names, place = np.array(scope.systems, dtype=object), np.argsort(order)
    leader, trailer = _by_lead(ranking)
    shown = np.flatnonzero(pairs)[np.lexsort((place[trailer][pairs], place[leader][pairs]))]
    ranks = {
        "system": names[order],
        "score": scores.estimate[order],
        "rank": ranks_of(merit)[order],
        "best": best[order],
        "worst": worst[order],
    }
    tested = {
        "ahead": names[leader[shown]],
        "behind": names[trailer[shown]],
        "lead": np.abs(ranking.leads.estimate[shown]),
        "p (Holm)": ranking.p_values[shown],
        "told apart": ranking.apart[shown],
    }
    chart = Chart(
        kind="intervals",
        title=text.RANKS,
        table="ranks",
        x="rank",
        y="system",
        low="best",
        high="worst",
    )
    facts = Facts(
        pairs,
        int(ranking.apart[pairs].sum()),
        [names[at] for at in order if best[at] == 1],
        not np.isnan(ranking.leads.estimate).all(),
        partial(_growth, ranking, pairs),
        ranking,
        shocked,
    )
    rough = shocked or scope.scale is None or (not scope.has("item") and scores.each.approximate)
    return Measurement(
        Interval(float(ranking.apart[pairs].mean()), approximate=rough),
        facts,
        {
            "ranks": Table(text.RANKS, ranks, {"score": "score"}),
            "pairs": Table(text.PAIRS, tested, {"lead": "score"}, most=300),
        },
        [chart],
        reservations=totals.reservations(scope),
        systems=list(names[included]),
        method=text.EXACT if ranking.exact else None,
    )


def _by_lead(ranking: Ranking) -> tuple[Codes, Codes]:
    """Each pair, with the system that is ahead first."""
    pair = [ranking.first, ranking.second]
    leader, trailer = np.where(ranking.leads.estimate >= 0, pair, pair[::-1])
    return leader, trailer


def _still_apart(facts: Facts, holds: Mask) -> Interval:
    return Interval(float((facts.ranking.apart & holds)[facts.counted].mean()))


def _at_worst(
    readings: Sequence[Scope], options: RankingOptions, measured: Measurement[Facts]
) -> Measurement[Facts]:
    """Each pair again, with the leader's unknown results worst and the other's best."""
    worst, best = map(scores_of, readings)
    again = worst.rank(*_by_lead(measured.facts.ranking), rivals=best)
    holds = again.apart & (again.leads.estimate > 0)
    return replace(measured, statistic=_still_apart(measured.facts, holds))


def _on_labels(
    labels: HumanLabels, options: RankingOptions, measured: Measurement[Facts]
) -> Condition:
    """The share of pairs that the labels too tell apart, the same way round."""
    first, second = _by_lead(measured.facts.ranking)
    if labels.complete and labels.on_scale:
        again = scores_of(labels.as_scores).rank(first, second)
        holds = again.apart & (again.leads.estimate > 0)
    else:
        holds = labels.leads(first, second).adjusted[0] > 0
        holds |= ~(labels.labelled[first] & labels.labelled[second])
    return Condition(_still_apart(measured.facts, holds), refutes=False)


def _growth(ranking: Ranking, pairs: Mask, share: float) -> float | None:
    """The multiple of the items at which the clearest pairs, enough of them, all come apart."""
    leads = ranking.leads.take(pairs)
    needed = math.ceil(share * len(leads) - 1e-9)
    if needed > len(leads) or not np.isfinite(leads.plain).all():
        return None
    clarity = np.nan_to_num(np.abs(leads.estimate) / np.maximum(leads.standard_error, 1e-12))
    # Only the least clear of the needed pairs are in any doubt.
    places = np.arange(needed)[-200:]
    doubtful = leads.take(np.argsort(-clarity, kind="stable")[places])
    holm = ALPHA / (len(pairs) - places)

    def enough(growth: float) -> bool:
        if isinstance(doubtful, Means | Linearised):  # they take a level for each pair
            low, high = doubtful.limits(holm, growth)
        else:
            low, high = doubtful.limits(holm.min(), growth)
        error = np.maximum(doubtful.standard_error / math.sqrt(growth), 1e-12)
        return bool(np.prod(special.ndtr(np.maximum(low, -high) / error)) >= POWER)

    return least_growth(enough)


CHECK = Check(
    name="ranking",
    stage="generalization",
    answers=["item-sampling"],
    options=RankingOptions,
    needs=[
        totals.items_or_suite,
        needs.rivals,
        needs.direction,
        totals.comparable,
        needs.scores,
        needs.same_questions,
    ],
    measure=measure,
    unit="share",
    bar=Bar("at_least", (0.7, 0.8, 0.9)),
    refutes=False,
    weighted=True,
    draft=as_it_is,
    on_labels=_on_labels,
    exposure=Exposure(either_end, together=True, measure=_at_worst),
    outlasts_failures=True,
    **text.WORDS,
)
