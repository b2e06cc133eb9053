"""Would the order of the systems hold on other items?"""

import math
from dataclasses import dataclass

import numpy as np
from pydantic import Field
from scipy import special

from validity.checks.common.run_shocks import shocked_runs
from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.human_labels import HumanLabels
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, at_worst
from validity.checks.core.options import Options
from validity.checks.core.unknowns import overturned
from validity.checks.core.wording import Result, Wording, add_items
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Chart, Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Mask
from validity.stats.effects import ALPHA, Interval
from validity.stats.means import Means
from validity.stats.order import ranks_of
from validity.stats.planning import POWER, least_growth
from validity.stats.ranks import rank


class RankingOptions(Options):
    top: int | None = Field(None, ge=2)
    """Count only the pairs among the best so many systems, with any that tie the last."""


@dataclass(frozen=True)
class Facts:
    counted: Mask  # the pairs that the statistic is about
    could_be_first: list[str]


def measure(scope: Scope, options: RankingOptions) -> Measurement[Facts]:
    ranking, order = scores_of(scope).ranking, np.array(scores_of(scope).order)
    merit = (scope.sign * scores_of(scope).estimate).round(12)
    included = merit >= merit[order[min(options.top or len(order), len(order)) - 1]]
    # The data chose the top, so the correction still covers every pair.
    pairs = included[ranking.first] & included[ranking.second]
    best, worst = ranking.ranges()
    names = np.array(scope.systems, dtype=object)
    also, at_best = {}, Verdict.SUPPORTED
    if scope.has_unknowns or scope.presence.absent.any():
        if scope.scale is None:
            at_best = Verdict.INCONCLUSIVE
        else:
            also["unknown"] = at_worst(Interval(float(_apart_at_worst(scope)[pairs].mean())))
    ahead = ranking.leads.estimate >= 0
    leader, trailer = (
        np.where(ahead, ranking.first, ranking.second),
        np.where(ahead, ranking.second, ranking.first),
    )
    place = np.argsort(order)
    shown = np.flatnonzero(pairs)[np.lexsort((place[trailer][pairs], place[leader][pairs]))]
    tables = {
        "ranks": Table(
            "The ranks that each system could hold",
            {
                "system": names[order],
                "score": scores_of(scope).estimate[order],
                "rank": ranks_of(merit)[order],
                "best": best[order],
                "worst": worst[order],
            },
            {"score": "score"},
        ),
        "pairs": Table(
            "Pairs of systems",
            {
                "ahead": names[leader[shown]],
                "behind": names[trailer[shown]],
                "lead": np.abs(ranking.leads.estimate[shown]),
                "p (Holm)": ranking.p_values[shown],
                "told apart": ranking.apart[shown],
            },
            {"lead": "score"},
            most=300,
        ),
    }
    return Measurement(
        Interval(float(ranking.apart[pairs].mean()), approximate=scope.scale is None),
        Facts(pairs, [names[at] for at in order if best[at] == 1]),
        tables,
        [
            Chart(
                kind="intervals",
                title="The ranks that each system could hold",
                table="ranks",
                x="rank",
                y="system",
                low="best",
                high="worst",
            )
        ],
        also,
        at_best,
        reservations=[_SHOCKED] if shocked_runs(scope) else [],
        systems=list(names[included]),
        method=f"Exact McNemar tests on every pair. {_HOLM}" if ranking.exact else None,
    )


def _apart_at_worst(scope: Scope) -> Mask:
    """The pairs that stay apart with the leader's unknown results worst and the other's best."""
    ranking = scores_of(scope).ranking
    ahead = ranking.leads.estimate > 0
    pairs = (
        np.where(ahead, ranking.first, ranking.second),
        np.where(ahead, ranking.second, ranking.first) + ranking.systems,
    )
    both = np.vstack([scope.filled_throughout(end) for end in scope.ends])
    both *= scope.sign
    tested = rank(both, scope.merit_scale, scope.sampling, pairs)
    return ranking.apart & tested.apart & (tested.leads.estimate > 0)


def _on_labels(
    labels: HumanLabels, options: RankingOptions, measured: Measurement[Facts]
) -> Condition:
    """The share of pairs that the labels too tell apart, the same way round."""
    scope, ranking = labels.scope, scores_of(labels.scope).ranking
    ahead = ranking.leads.estimate > 0
    first, second = np.where(
        ahead, [ranking.first, ranking.second], [ranking.second, ranking.first]
    )
    if labels.complete and labels.on_scale:
        again = rank(scope.sign * labels.matrix, scope.merit_scale, scope.sampling, (first, second))
        holds = again.apart & (again.leads.estimate > 0)
    else:
        holds = labels.leads(first, second).adjusted[0] > 0
        holds |= ~(labels.labelled[first] & labels.labelled[second])
    share = (ranking.apart & holds)[measured.facts.counted].mean()
    return Condition(Interval(float(share)), refutes=False)


def _growth(scope: Scope, pairs: Mask, share: float) -> float | None:
    """The multiple of the items at which the clearest pairs, enough of them, all come apart."""
    leads = scores_of(scope).ranking.leads.take(pairs)
    clarity = np.nan_to_num(np.abs(leads.estimate) / np.maximum(leads.standard_error, 1e-12))
    if not isinstance(leads, Means):
        return None
    needed = math.ceil(share * len(leads) - 1e-9)
    if needed > len(leads):
        return None
    # Only the least clear of the needed pairs are in any doubt.
    places = np.arange(needed)[-200:]
    leads = leads.take(np.argsort(-clarity, kind="stable")[places])
    holm = ALPHA / (len(pairs) - places)

    def enough(growth: float) -> bool:
        low, high = leads.limits(holm, growth)
        error = np.maximum(leads.standard_error / math.sqrt(growth), 1e-12)
        return bool(np.prod(special.ndtr(np.maximum(low, -high) / error)) >= POWER)

    return least_growth(enough)


def describe(result: Result[RankingOptions, Facts]) -> Wording:
    scope, facts = result.scope, result.facts
    apart, pairs = (
        int(scores_of(scope).ranking.apart[facts.counted].sum()),
        int(facts.counted.sum()),
    )
    summary = (
        f"{apart:,} of {counted(pairs, 'pair')} of systems can be told apart ({result.found}; "
        f"{result.limit} are needed)."
    )
    first = facts.could_be_first
    leaders = (
        f"{first[0]} is first"
        if len(first) == 1
        else f"{'either' if len(first) == 2 else 'any'} of {listed(first, 4)} could be first"
    )
    if np.isnan(scores_of(scope).ranking.leads.estimate).all():
        instead = "They have no scored item in common, so they cannot be compared."
        return Wording(summary, instead, "Run the systems on the same items.")
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        instead = "The order holds among the answers that have a score."
        return overturned(scope, summary, instead, "too many of them")
    return Wording(
        summary,
        f"The systems fall into rough groups, not a full order: {leaders}."
        if apart
        else f"No order is shown: {leaders}.",
        add_items(
            scope, _growth(scope, facts.counted, result.threshold), "tell enough of the pairs apart"
        ),
    )


_SHOCKED = "Whole runs differ by more than chance, which the tests of `ranking` leave out."
_HOLM = "Holm's correction covers all pairs, so the ranges of ranks hold for all systems at once."

CHECK = Check(
    name="ranking",
    stage="generalization",
    question="Would the order of the systems hold on other items?",
    assumes=lambda options: (
        f"Most pairs of {f'the best {options.top} ' if options.top else ''}systems would keep "
        "their order on other items like these."
    ),
    answers=["item-sampling"],
    options=RankingOptions,
    needs=[needs.items, needs.rivals, needs.direction, needs.scores, needs.same_questions],
    measure=measure,
    describe=describe,
    statistic="share of pairs of systems told apart",
    unit="share",
    bar=Bar("at_least", (0.7, 0.8, 0.9)),
    method=f"Every pair is tested by inverting the interval of its paired difference. {_HOLM}",
    refutes=False,
    weighted=True,
    draft=as_it_is,
    on_labels=_on_labels,
    outlasts_failures=True,
)
