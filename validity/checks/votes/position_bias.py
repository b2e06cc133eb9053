"""Do the voters favour a side? A pair of systems that met both ways is its own control."""

from dataclasses import replace

import numpy as np

from validity.checks.construct import position_bias
from validity.checks.construct import position_bias_text as shared
from validity.checks.construct.position_bias import PositionBiasOptions
from validity.checks.construct.position_bias_text import Facts
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import Measurement
from validity.checks.votes import position_bias_text as text
from validity.data.cells import among, names_of
from validity.data.columns import CHOSE_FIRST, OPPONENT, SIDE
from validity.data.scope import Scope
from validity.data.votes import one_side_of
from validity.record import Verdict
from validity.stats.arrays import combine
from validity.stats.means import Means
from validity.stats.order import descending
from validity.stats.sides import lean_to_first

_MOST_JUDGES = 10  # more are a crowd, of whom few cast enough votes to be judged alone


def measure(scope: Scope, options: PositionBiasOptions) -> Measurement[Facts]:
    if not (scope.has(SIDE) and scope.has(CHOSE_FIRST)):
        raise text.no_sides()
    rows = one_side_of(scope.all_rows)
    rows = rows.select(~np.isnan(rows.numbers(CHOSE_FIRST)))
    picks, first = rows.numbers(CHOSE_FIRST), among(rows.labels(SIDE), ["a"])
    pair = combine([rows.system, rows.labels(OPPONENT).codes])[0]
    judge, judges = rows.labels("judge"), names_of(scope.all_rows.labels("judge"))
    if crowd := len(judges) > _MOST_JUDGES:
        voters = {text.crowd(len(judges)): np.ones(len(rows), dtype=bool)}
    else:
        voters = {name: among(judge, [name]) for name in judges}
    clusters = scope.clustering.clusters
    found = {
        name: lean
        for name, own in voters.items()
        if (lean := lean_to_first(picks[own], first[own], pair[own], rows.item[own], clusters))
    }
    if not found:
        raise text.never_both_ways()
    tilts = Means.joined([lean.tilt for lean in found.values()])
    votes = [lean.votes for lean in found.values()]
    lacking = [name for name in voters if name not in found]
    table = ordered_table(
        shared.JUDGES,
        descending(np.abs(tilts.estimate)),
        {"judge": [*map(shared.named, found)]},
        {name: tilt + 0.5 for name, tilt in with_limits("first picks", tilts).items()},
        {"votes": votes, "items": tilts.count.astype(int)},
        unit="share",
    )
    return Measurement(
        tilts.largest_absolute(),
        Facts(tilts, list(found), lacking, len(rows) - sum(votes)),
        {"judges": table},
        [intervals_chart(shared.PICKS_CHART, "judges", "first picks", "judge", reference=0.5)],
        at_best=Verdict.UNTESTED if lacking else Verdict.SUPPORTED,
        reservations=[text.POOLED] if crowd else [],
    )


CHECK = replace(position_bias.CHECK, measure=measure, method=text.METHOD)
