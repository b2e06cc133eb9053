"""Do the judges mark answers as people, or other judges, would?"""

from typing import Any

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.human_labels import human_labels
from validity.checks.core.measurement import Bar, Measurement
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.unknowns import without_failed
from validity.checks.score import agreement_text as text
from validity.checks.score.agreement_ratings import against_labels, among_judges
from validity.checks.score.agreement_text import Facts
from validity.data.scope import Scope
from validity.stats.agreement import Level


class AgreementOptions(Options):
    against: NumberColumn | None = None
    """The column of trusted labels, on the scale of the score and blank where there is none.
    Without it, the judges are held to each other."""
    level: Level | None = None
    """What the scores are: categories, ranks or amounts. By default `nominal` where they take
    two values, and else `interval`."""


def measure(scope: Scope, options: AgreementOptions) -> Measurement[Facts]:
    # Both sides give a failed row nothing, which would pass for agreement.
    scope = without_failed(scope)
    if options.against:
        needs.other_labels(scope, options.against)
        return against_labels(scope, options.against, options.level)
    if not scope.rows.varies("judge"):
        raise text.marked_once()
    return among_judges(scope, options.level)


def _draft(scope: Scope) -> list[dict[str, Any]]:
    labels = human_labels(scope)
    return [{"against": labels.column} if labels and labels.on_scale else {}]


CHECK = Check(
    name="agreement",
    stage="score",
    answers=["scoring-error"],
    options=AgreementOptions,
    needs=[needs.items, needs.row_scores, needs.sound_rows],
    measure=measure,
    unit="number",
    bar=Bar("at_least", (0.6, 0.7, 0.8)),
    draft=_draft,
    **text.WORDS,
)
