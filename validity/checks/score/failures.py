"""Could failed runs have shaped the scores?"""

from typing import Any

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.exhibits import intervals_chart, ordered_table
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table
from validity.checks.core.options import Options
from validity.checks.core.unknowns import at_either_end
from validity.checks.score import failures_text as text
from validity.checks.score.failures_text import Facts
from validity.data.cells import among, names_of
from validity.data.scope import Scope
from validity.record import Verdict
from validity.scoring import scores_of
from validity.stats.arrays import (
    Codes,
    Floats,
    Mask,
    combine,
    group_sums,
    per_group,
    ratio,
    row_means,
)
from validity.stats.effects import Interval
from validity.stats.order import ascending

_RATE = "failed or unscored"


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    rows, names = scope.rows, np.array(scope.systems, dtype=object)
    broken = rows.failed | np.isnan(rows.score)
    if names_of(rows.labels("status")) == [""] and not broken.any():
        raise text.no_statuses()
    assert scope.scale is not None
    scores, low, high = _at_the_ends(scope, broken)
    # A system without any rows could be anywhere.
    low, high = np.nan_to_num(low, nan=scope.scale[0]), np.nan_to_num(high, nan=scope.scale[1])
    order, counts = ascending(low - high), np.bincount(rows.system[broken], minlength=len(names))
    rates = _rates(broken, rows.system, len(names))
    columns = {"system": names, _RATE: rates, "score": scores, "low": low, "high": high}
    tables = {
        "systems": Table(
            text.SYSTEMS,
            {name: column[order] for name, column in columns.items()},
            {_RATE: "share", "score": "score", "low": "score", "high": "score"},
        )
    }
    if broken.any():
        tables |= _where_they_fell(scope, broken) | _flips(scope, scores, low, high)
    unrecorded = _unrecorded(scope)
    return Measurement(
        Interval(float((high - low).max())),
        Facts(list(names[order]), low[order], high[order], counts[order], unrecorded),
        tables,
        [intervals_chart(text.RANGES, "systems", "score", "system")] if broken.any() else [],
        at_best=Verdict.UNTESTED if unrecorded else Verdict.SUPPORTED,
    )


def _at_the_ends(scope: Scope, broken: Mask) -> list[Floats]:
    """The scores as they are, and with the broken rows at the bottom and the top of the scale."""
    assert scope.scale is not None
    is_mean = scores_of(scope).is_mean
    scores = row_means(scope.matrix) if is_mean else scores_of(scope).estimate
    if not broken.any():
        return [scores] * 3
    if is_mean:  # only the broken cells need be redone
        return [scores, *(row_means(scope.with_rows_at(broken, end)) for end in scope.scale)]
    return [scores, *(scores_of(end).estimate for end in at_either_end(scope)[:: scope.sign])]


def _unrecorded(scope: Scope) -> list[str]:
    """A blank status means ok only where nothing spells out `ok`. Beside that, it is unknown."""
    rows = scope.rows
    blank = among(rows.labels("status"), [""])
    if not scope.dataset.spells_out_ok:
        return []
    return [scope.systems[at] for at in np.unique(rows.system[blank & ~np.isnan(rows.score)])]


def _rates(broken: Mask, groups: Codes, size: int) -> Floats:
    return ratio(np.bincount(groups[broken], minlength=size), group_sums(groups, None, size))


def _where_they_fell(scope: Scope, broken: Mask) -> dict[str, Table]:
    def worst(title: str, names: dict[str, Any], rates: Floats) -> Table:
        order = np.argsort(-rates, kind="stable")[: int((rates > 0).sum())]
        return ordered_table(title, order, names, {_RATE: rates}, unit="share", most=20)

    rows, status = scope.rows, scope.rows.labels("status")
    counts = np.bincount(status.codes[broken], minlength=len(status.categories))
    kinds = [at for at in np.argsort(-counts, kind="stable") if counts[at]]
    statuses = [
        status.categories[at] if rows.failed[status.codes == at].any() else text.NO_SCORE
        for at in kinds
    ]
    tables = {"statuses": Table(text.STATUSES, {"status": statuses, "rows": counts[kinds]})}
    if rows.varies("run"):
        run = rows.labels("run")
        pair, size = combine([rows.system, run.codes])
        names = {
            "system": np.array(scope.systems, dtype=object)[per_group(pair, rows.system, size)],
            "run": run.categories[per_group(pair, run.codes, size)],
        }
        tables["runs"] = worst(text.RUNS, names, _rates(broken, pair, size))
    if scope.has("item"):
        rates = _rates(broken, rows.item, len(scope.items))
        tables["items"] = worst(text.ITEMS, {"item": scope.items}, rates)
    return tables


def _flips(scope: Scope, scores: Floats, low: Floats, high: Floats) -> dict[str, Table]:
    order, names = np.array(scores_of(scope).order), np.array(scope.systems, dtype=object)
    ahead, behind = (order[places] for places in np.triu_indices(len(order), k=1))
    within = np.flatnonzero((low[ahead] < high[behind]) & (low[behind] < high[ahead]))
    if not len(within):
        return {}
    pairs = {"ahead": names[ahead], "behind": names[behind]}
    leads = {"lead": np.abs(scores[ahead] - scores[behind])}
    return {"flips": ordered_table(text.FLIPS, within, pairs, leads, most=100)}


CHECK = Check(
    name="failures",
    stage="score",
    answers=["execution-failures"],
    options=Options,
    needs=[needs.scale],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    draft=as_it_is,
    **text.WORDS,
)
