"""Do raters or judges agree on the winner of one showing: a prompt, two systems and their sides?"""

from dataclasses import replace

import numpy as np

from validity.checks.core.measurement import Measurement
from validity.checks.score import agreement
from validity.checks.score.agreement import AgreementOptions
from validity.checks.score.agreement_text import Facts
from validity.checks.votes import agreement_text as text
from validity.data.columns import KEYS, OPPONENT, SIDE
from validity.data.scope import Scope
from validity.stats.arrays import combine

_MOST_WORK = 4e9  # each judge's scores are set out by system and prompt


def measure(scope: Scope, options: AgreementOptions) -> Measurement[Facts]:
    dataset, judges = scope.dataset, len(scope.rows.labels("judge").categories)
    if judges * len(scope.systems) * len(scope.items) > _MOST_WORK:
        raise text.too_many(judges)
    design = [*dataset.design, *filter(dataset.has, [OPPONENT, SIDE])]
    cast = combine([dataset.labels(key).codes for key in (*KEYS, *design)])[0]
    # A judge who agrees with itself shows nothing, and none of its repeats is the one to keep.
    repeated = (np.bincount(cast)[cast] > 1) & (judges > 1) & (options.against is None)
    values = {scope.metric.name: np.where(repeated, np.nan, scope.metric.values)}
    showings = replace(dataset, spec=dataset.spec.model_copy(update={"design": design}))
    found = agreement.measure(scope.on(showings.revised(values)), options)
    left_out = int(scope.rows.of(repeated).sum())
    return replace(
        found,
        reservations=[
            *found.reservations,
            *[text.repeats(dataset.counted(left_out))] * bool(left_out),
        ],
    )


CHECK = replace(agreement.CHECK, measure=measure)
