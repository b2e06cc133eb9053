"""Could failed runs have shaped the scores?"""

from dataclasses import dataclass

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.exhibits import intervals_chart
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table, Untested
from validity.checks.core.options import Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.cells import among, names_of
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Verdict, figure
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


@dataclass(frozen=True)
class Facts:
    systems: list[str]  # the most affected first, as are `low` and `high`
    low: Floats
    high: Floats
    broken: Codes  # rows, by system
    unrecorded: list[str]  # systems with no statuses


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    rows, status = scope.rows, scope.rows.labels("status")
    broken = rows.failed | np.isnan(rows.score)
    if names_of(status) == [""] and not broken.any():
        raise Untested(
            "The results do not say how each run ended, so a crash looks like a wrong answer.",
            "Record how each run ended, in a column `status` (`ok`, or what went wrong).",
        )
    assert scope.scale is not None
    low = high = row_means(scope.matrix)
    if broken.any():
        low, high = (row_means(scope.with_rows_at(broken, end)) for end in scope.scale)
    # A system without any rows could be anywhere.
    low, high = np.nan_to_num(low, nan=scope.scale[0]), np.nan_to_num(high, nan=scope.scale[1])
    order = ascending(low - high)
    names = np.array(scope.systems, dtype=object)
    counts = np.bincount(rows.system[broken], minlength=len(names))
    by_status = np.bincount(status.codes[broken], minlength=len(status.categories))
    kinds = [at for at in np.argsort(-by_status, kind="stable") if by_status[at]]
    statuses = [
        name if rows.failed[status.codes == at].any() else "no score"
        for at in kinds
        for name in [status.categories[at]]
    ]
    tables = {
        "systems": Table(
            "Scores with failed and unscored rows at the bottom of the scale, and at the top",
            {
                "system": names[order],
                "failed or unscored": ratio(counts, group_sums(rows.system, None, len(names)))[
                    order
                ],
                "score": row_means(scope.matrix)[order],
                "low": low[order],
                "high": high[order],
            },
            {"failed or unscored": "share", "score": "score", "low": "score", "high": "score"},
        )
    }
    charts = []
    if broken.any():
        tables["statuses"] = Table(
            "What went wrong", {"status": statuses, "rows": by_status[kinds]}
        )
        tables |= _where_they_fell(scope, broken)
        tables |= _flips(scope, low, high)
        title = "How far failed runs could move each score"
        charts.append(intervals_chart(title, "systems", "score", "system"))
    unrecorded = _unrecorded(scope)
    return Measurement(
        Interval(float((high - low).max())),
        Facts(
            list(names[order]),
            low[order],
            high[order],
            counts[order],
            unrecorded,
        ),
        tables,
        charts,
        at_best=Verdict.UNTESTED if unrecorded else Verdict.SUPPORTED,
    )


def _unrecorded(scope: Scope) -> list[str]:
    """A blank status means ok only where nothing spells out `ok`. Beside that, it is unknown."""
    rows = scope.rows
    blank = among(rows.labels("status"), [""])
    if not scope.dataset.spells_out_ok:
        return []
    return [scope.systems[at] for at in np.unique(rows.system[blank & ~np.isnan(rows.score)])]


def _where_they_fell(scope: Scope, broken: Mask) -> dict[str, Table]:
    rows, tables = scope.rows, {}

    def worst(groups: Codes, size: int) -> tuple[Codes, Floats]:
        rates = ratio(np.bincount(groups[broken], minlength=size), group_sums(groups, None, size))
        order = np.argsort(-rates, kind="stable")[: int((rates > 0).sum())]
        return order, rates[order]

    if rows.varies("run"):
        run = rows.labels("run")
        pair, size = combine([rows.system, run.codes])
        order, rates = worst(pair, size)
        columns = {
            "system": np.array(scope.systems, dtype=object)[
                per_group(pair, rows.system, size)[order]
            ],
            "run": run.categories[per_group(pair, run.codes, size)[order]],
            "failed or unscored": rates,
        }
        tables["runs"] = Table(
            "The runs most affected", columns, {"failed or unscored": "share"}, most=20
        )
    if scope.has("item"):
        order, rates = worst(rows.item, len(scope.items))
        columns = {"item": np.array(scope.items, dtype=object)[order], "failed or unscored": rates}
        tables["items"] = Table(
            "The items most affected", columns, {"failed or unscored": "share"}, most=20
        )
    return tables


def _flips(scope: Scope, low: Floats, high: Floats) -> dict[str, Table]:
    order, scores = np.array(scores_of(scope).order), row_means(scope.matrix)
    ahead, behind = (order[places] for places in np.triu_indices(len(order), k=1))
    within = (low[ahead] < high[behind]) & (low[behind] < high[ahead])
    if not within.any():
        return {}
    names = np.array(scope.systems, dtype=object)
    columns = {
        "ahead": names[ahead[within]],
        "behind": names[behind[within]],
        "lead": np.abs(scores[ahead] - scores[behind])[within],
    }
    return {
        "flips": Table(
            "Orders that the failed runs could reverse", columns, {"lead": "score"}, most=100
        )
    }


def describe(result: Result[Options, Facts]) -> Wording:
    facts = result.facts
    worst = facts.systems[0]
    if result.statistic.estimate == 0:
        summary = "No run failed, and every row has a score."
    else:
        summary = (
            f"Failed or unscored runs could move the score of {worst} by {result.found}; the "
            f"margin is {result.limit}."
        )
    if facts.unrecorded:
        summary += f" Statuses are missing for {listed(facts.unrecorded)}."
    if result.main is Verdict.SUPPORTED:
        return Wording(
            summary,
            remedy=f"Record how each run of {listed(facts.unrecorded)} ended (column `status`).",
        )
    over = np.array(
        [not WITHIN_MARGIN.passes(span, result.threshold) for span in facts.high - facts.low]
    )
    instead = (
        f"{worst} scores between {figure(facts.low[0], result.unit)} and "
        f"{figure(facts.high[0], result.unit)}, depending on its failed runs."
    )
    if sound := int((~over).sum()):
        instead += f" For {sound} of the {len(over)} systems, failures stay within the margin."
    rows = int(facts.broken[over].sum())
    affected = listed((name for name, beyond in zip(facts.systems, over, strict=True) if beyond), 2)
    remedy = (
        f"Repeat the {counted(rows, 'failed attempt')} of {affected}. If a kind of failure is the "
        "system's own fault, say so instead (`own_failures`)."
    )
    return Wording(
        summary, instead, Remedy(remedy if rows else f"Run {affected}.", {"results": rows})
    )


CHECK = Check(
    name="failures",
    stage="score",
    question="Could failed runs have shaped the scores?",
    assumes="Runs that failed or went unscored are too few to move any score by more than the "
    "margin.",
    answers=["execution-failures"],
    options=Options,
    needs=[needs.scale],
    measure=measure,
    describe=describe,
    statistic="largest distance that failed and unscored rows could move a score",
    unit="score",
    bar=WITHIN_MARGIN,
    method="A count. Each system is scored twice, with its failed and unscored rows at the bottom "
    "of the scale and at the top. Statuses in `own_failures` are not failures.",
    draft=as_it_is,
)
