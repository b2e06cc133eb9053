"""Each data set's scores and summary, on the systems that the claims speak of."""

from collections.abc import Sequence

from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.checks.score import screening
from validity.checks.score.signs.sign import Sighting
from validity.data.dataset import Dataset, Filter
from validity.data.scope import Scope
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.bound import BoundClaim
from validity.engine.audit.columns_read import columns_read
from validity.engine.audit.overview import scores_listed, summary_of
from validity.record import MISREADING, DataSummary, Score


def summarise(
    dataset: Dataset, claims: Sequence[BoundClaim], tried: Sequence[Assessment], assessor: Assessor
) -> tuple[DataSummary, list[Score]]:
    spoken_of = {s for claim in claims for s in claim.scope.systems}.intersection(dataset.systems)
    narrower = 0 < len(spoken_of) < len(dataset.systems)
    scope = Scope.of(dataset, None, [Filter("system", frozenset(spoken_of))] if narrower else [])
    scores, signs = scores_listed(scope), _signs(scope, tried, assessor)
    return summary_of(scope, scores, signs, columns_read(dataset, tried)), scores


def _signs(scope: Scope, tried: Sequence[Assessment], assessor: Assessor) -> list[Sighting]:
    """Those that stand against these scores. A cited screening may explain some."""
    covering = (
        assessment
        for assessment in tried
        if assessment.check.name == screening.CHECK.name
        and assessment.scope.metric is scope.metric
        and not (scope.mask & ~assessment.scope.mask).any()
    )
    outcome = (next(covering, None) or assessor.unasked({MISREADING}, scope)[0]).outcome
    return [] if isinstance(outcome, Untested) else list(outcome.facts.standing.values())
