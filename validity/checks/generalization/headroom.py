"""Are the items too easy or too hard to show a difference?"""

from typing import Any

import numpy as np

from validity.checks.common.chance import Chance, above_chance
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table, with_limits
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Options
from validity.checks.generalization import headroom_text as text
from validity.checks.generalization.headroom_text import Facts
from validity.data.scope import Scope
from validity.record import Chart
from validity.stats.arrays import Mask
from validity.stats.effects import Interval
from validity.stats.means import Means
from validity.stats.order import ascending, lowest_at
from validity.stats.planning import growth_for_all, growth_to_settle

# Only a mean within this share of the way from one end makes the items too easy, or too hard.
_CROWDED = 0.25


class HeadroomOptions(Options):
    chance: Chance = None
    """What a guess scores: a number or a column. By default, the worst score on the scale."""


def measure(scope: Scope, options: HeadroomOptions) -> Measurement[Facts]:
    worst, best = scope.ends
    all_pass, all_fail = _unanimous(scope, best), _unanimous(scope, worst)
    if not (all_pass.any() or all_fail.any()):
        needs.varied_scores(scope)
    room = Means.of(scope.sign * (best - scope.matrix), (0, scope.width), scope.clustering)
    excess = above_chance(scope, scope.rows, scope.rows.score, options.chance)
    top, bottom = room.smallest(), excess.largest()
    assert top.low is not None and top.high is not None
    assert bottom.low is not None and bottom.high is not None
    statistic = Interval(
        min(top.estimate, bottom.estimate),
        min(top.low, bottom.low),
        min(top.high, bottom.high),
        top.approximate or bottom.approximate,
    )
    at, near_top = lowest_at(room.estimate), bool(room.estimate.min() <= excess.estimate.max())

    def growth(limit: float) -> float | None:
        ends = [growth_to_settle(room, floor=limit), growth_to_settle(excess, ceiling=limit)]
        # One end is enough to refute, but support needs both.
        if statistic.estimate < limit:
            ends = ends[:1] if near_top else ends[1:]
        return growth_for_all(ends)

    near, far = (room.estimate.mean(), excess.estimate.mean())[:: 1 if near_top else -1]
    facts = Facts(
        best=scope.systems[at],
        score=best - scope.sign * room.estimate[at],
        mean=best - scope.sign * room.estimate.mean(),
        near_top=near_top,
        crowded=bool(near < _CROWDED * (near + far)),
        has_chance=options.chance is not None,
        complete=not np.isnan(scope.matrix).any(),
        all_pass=int(all_pass.sum()),
        all_fail=int(all_fail.sum()),
        growth=growth,
    )
    counts = np.array([facts.all_pass, facts.all_fail, 0])
    counts[-1] = scope.item_count - counts.sum()
    kinds = [text.ALL_PASS, text.ALL_FAIL, text.MIXED]
    tables = {
        "systems": ordered_table(
            text.SYSTEMS,
            ascending(room.estimate),
            {"system": scope.systems},
            {
                **with_limits("score", scope.means(scope.matrix)),
                "to the top": room.estimate,
                "above chance": excess.estimate,
            },
        ),
        "kinds": Table(
            text.KINDS,
            {"kind": kinds, "items": counts, "share": counts / scope.item_count},
            {"share": "share"},
        ),
    }
    if len(scope.systems) > 1 and len(alike := np.flatnonzero(all_pass | all_fail)):
        tables["items"] = Table(
            text.UNANIMOUS,
            {
                "item": [scope.items[at] for at in alike],
                "kind": np.where(all_pass[alike], text.ALL_PASS, text.ALL_FAIL),
            },
            most=100,
        )
    chart = Chart(kind="bars", title=text.KINDS, table="kinds", x="share", y="kind")
    return Measurement(statistic, facts, tables, [chart])


def _unanimous(scope: Scope, score: float) -> Mask:
    unknown = np.isnan(scope.matrix)
    return np.asarray(
        (np.isclose(scope.matrix, score) | unknown).all(axis=0) & ~unknown.all(axis=0)
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{"chance": "chance"} if scope.has("chance") else {}]


CHECK = Check(
    name="headroom",
    stage="generalization",
    options=HeadroomOptions,
    needs=[
        needs.items,
        needs.item_means,
        needs.scale,
        needs.direction,
        needs.scores,
        needs.sound_rows,
        needs.several_items,
    ],
    measure=measure,
    unit="score",
    bar=Bar("at_least", (0.03, 0.05, 0.10), of_scale=True),
    draft=_draft,
    outlasts_failures=True,
    **text.WORDS,
)
