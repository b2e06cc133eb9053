"""Do longer answers win votes, and does a judge reward them more than people do?"""

from dataclasses import replace

import numpy as np

from validity.checks.construct import length_bias
from validity.checks.construct.length_bias import LengthBiasOptions
from validity.checks.construct.length_bias_text import Facts
from validity.checks.core import needs
from validity.checks.core.exhibits import ordered_table, systems_scatter
from validity.checks.core.measurement import Measurement, Table
from validity.checks.votes import length_bias_text as text
from validity.data.columns import SIDE
from validity.data.scope import Scope
from validity.data.votes import other_side
from validity.scoring.bradley_terry import BradleyTerry
from validity.stats.arrays import Floats, group_means, ratio
from validity.stats.order import ranks_of
from validity.stats.vote_covariates import Adjusted, adjusted


def measure(scope: Scope, options: LengthBiasOptions) -> Measurement[Facts]:
    needs.column(scope, options.length, text.record_lengths(options.length))
    dataset = scope.dataset
    lengths = dataset.numbers(options.length)
    if (lengths < 0).any():
        raise text.negative(options.length)
    rivals = lengths[other_side(dataset)]
    fitted = _fitted(scope, lengths, rivals)
    tables = _tables(scope, fitted, lengths) if fitted else {}
    charts = [systems_scatter(text.SCATTER, "systems", "mean length", "score")] if fitted else []
    if not scope.has(options.against) or np.isnan(scope.rows.numbers(options.against)).all():
        raise text.no_labels(fitted, options.against, tables, charts)
    # A score is against all the others, which widens a gap in length by this much.
    size = len(scope.once(BradleyTerry).field.systems)
    found = length_bias.measure(scope, options, (lengths - rivals) * (size - 1) / size)
    judges = {name: table for name, table in found.tables.items() if name == "judges"}
    return replace(found, tables=tables | judges, charts=charts)


def _fitted(scope: Scope, lengths: Floats, rivals: Floats) -> Adjusted | None:
    """With the side as a second covariate, where it can be told from strength."""
    scores = scope.once(BradleyTerry)
    longer = np.where(lengths + rivals == 0, 0.0, ratio(lengths - rivals, lengths + rivals))
    longer = scores.field.rows.of(longer)[scores.sides[0]]
    with_side = scope.has(SIDE) and adjusted(scores.votes, [longer, np.ones(len(longer))])
    return with_side or adjusted(scores.votes, [longer])


def _tables(scope: Scope, fitted: Adjusted, lengths: Floats) -> dict[str, Table]:
    scores, rows = scope.once(BradleyTerry), scope.rows
    level, (low, high) = fitted.chances[scores.places], fitted.coefficients.plain
    means = group_means(rows.system, rows.of(lengths), len(scope.systems))
    systems = {
        "system": scope.systems,
        "mean length": means,
        "score": scores.estimate,
        "rank": ranks_of(scores.estimate),
        "score at equal length": level,
        "rank at equal length": ranks_of(level),
        "strength at equal length": fitted.strengths[scores.places],
    }
    shown = [at for at in scores.order if not np.isnan(level[at] + means[at])]
    table = ordered_table(text.SYSTEMS, np.array(shown, dtype=int), systems, {})
    effects = {"covariate": text.COVARIATES[: len(low)], "log odds": fitted.coefficients.estimate}
    return {
        "systems": replace(table, units={"score": "score", "score at equal length": "score"}),
        "covariates": Table(text.EFFECTS, effects | {"low": low, "high": high}),
    }


CHECK = replace(
    length_bias.CHECK,
    measure=measure,
    needs=[need for need in length_bias.CHECK.needs if need is not needs.item_means],
    method=text.METHOD,
)
