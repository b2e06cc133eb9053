"""What the data show, whatever is claimed."""

import numpy as np

from validity.checks.common.run_shocks import ranking_over_runs, scores_over_runs
from validity.checks.core import needs, totals
from validity.checks.core.human_labels import human_labels
from validity.checks.core.human_labels_text import beside_the_scores
from validity.checks.core.measurement import Untested
from validity.checks.core.recording import number, scoring_of
from validity.checks.generalization.dependability_text import of_a_mark_sheet
from validity.checks.score.signs.sign import Sighting
from validity.data.scope import Scope
from validity.engine.audit import overview_text as text
from validity.engine.audit import suite_text
from validity.engine.audit.strengths import strengths_listed
from validity.engine.audit.suite import suite_of
from validity.engine.audit.testimony import FINGERPRINT_DIGITS
from validity.record import DataSummary, Score, Weighting
from validity.scoring import scores_of
from validity.scoring.mean import Mean
from validity.scoring.skipping import skipped
from validity.scoring.totals import Totals
from validity.stats.arrays import row_means


def scores_listed(scope: Scope) -> list[Score]:
    """The best first. Totals that do not say of how many items get no interval."""
    scores = scores_of(scope)
    each = scores_over_runs(scope)
    sampled = len(scope.items) > 1 or bool(scope.has_counts and scope.scale)
    sampled |= Totals.fits(scope) and bool(np.isfinite(each.plain).any())
    hidden = skipped(scope).sum(axis=1) > 0  # a mean over the rest would reward the gap
    best, worst = (
        ranking_over_runs(scope).ranges() if _rankable(scope) else ([None] * len(each),) * 2
    )
    return [
        Score(
            data=scope.dataset.name,
            metric=scope.metric.name,
            system=scope.systems[at],
            estimate=None if hidden[at] else number(scores.estimate[at]),
            low=number(each[at].low) if known else None,
            high=number(each[at].high) if known else None,
            items=int(scores.count[at]) if sampled and np.isfinite(scores.count[at]) else None,
            approximate=sampled and each.approximate,
            best_rank=best[at],
            worst_rank=worst[at],
        )
        for at in scores.order
        for known in [sampled and not (hidden[at] or np.isnan(scores.estimate[at]))]
    ]


def summary_of(
    scope: Scope, scores: list[Score], signs: list[Sighting], read: set[str]
) -> DataSummary:
    dataset, labels = scope.dataset, human_labels(scope)
    # Beside a sign of misreading, a word on who leads would be taken for a finding.
    shows = [sign.brief for sign in signs]
    shows += [obstacle.sentence for obstacle in scores_of(scope).obstacles[:3]]
    shows += suite_text.on_skipping(scope)
    if not shows and scores[0].best_rank:
        shows.append(text.who_leads(scope, scores, labels))
    if (suite := suite_of(scope)) and all(sign.of_conditions for sign in signs):
        shows += suite_text.on_each_benchmark(suite)
    shows += [beside_the_scores(labels, scope.systems)] if labels else []
    shows += [] if signs else of_a_mark_sheet(scope)
    return DataSummary(
        name=dataset.name,
        fingerprint=dataset.fingerprint[:FINGERPRINT_DIGITS],
        metric=scope.metric.name,
        scoring=scoring_of(scope),
        unit=scope.unit,
        scale=scope.scale,
        higher_is_better=scope.metric.higher_is_better,
        systems=len(scope.systems),
        items=len(scope.items) if scope.has("item") else None,
        rows=len(scope.all_rows),
        sampling=dataset.spec.sampling or "not stated",
        shows=[*shows, *text.extent(scope)],
        weighting=_weighting(scope),
        strengths=strengths_listed(scope),
        suite=suite,
        ask_for=[*(suite_text.to_ask_each(scope) if suite else []), *text.to_ask_for(scope)],
        unread=dataset.unread({*read, *(suite.conditions if suite else [])}),
        unread_files=dataset.unread_files,
    )


def _rankable(scope: Scope) -> bool:
    try:
        needs.same_questions(scope)
        totals.comparable(scope)
    except Untested:
        return False
    if skipped(scope).any():
        return False
    return (
        min(len(scope.systems), len(scope.items)) > 1 and scope.metric.higher_is_better is not None
    )


def _weighting(scope: Scope) -> Weighting | None:
    weights, strata = scope.dataset.spec.weights, scope.sampling.strata
    if weights is None or strata is None or not isinstance(scores := scores_of(scope), Mean):
        return None
    means = {group: row_means(scores.matrix[:, strata == at]) for at, group in enumerate(scope.mix)}
    if np.isnan(list(means.values())).any():
        return None
    return Weighting(
        title=f"Weight of each {weights.by}",
        unit=scope.unit,
        weights=scope.mix,
        lower_is_better=scope.sign < 0,
        values={
            s: {g: number(m[at]) or 0.0 for g, m in means.items()}
            for at, s in enumerate(scope.systems)
        },
    )
