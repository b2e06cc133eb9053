"""Are the items too easy or too hard to show a difference?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.common.chance import Chance, above_chance
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table, with_limits
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Options
from validity.checks.core.wording import Remedy, Result, Wording, add_items
from validity.data.scope import Scope
from validity.problems import counted
from validity.record import Chart, Verdict, figure
from validity.stats.arrays import Mask
from validity.stats.effects import Interval
from validity.stats.means import Means
from validity.stats.order import ascending, lowest_at
from validity.stats.planning import growth_for_all, growth_to_settle


class HeadroomOptions(Options):
    chance: Chance = None
    """What a guess scores: a number or a column. By default, the worst score on the scale."""


@dataclass(frozen=True)
class Facts:
    room: Means  # for each system, up to the best score possible
    excess: Means  # and down to chance
    all_pass: int
    all_fail: int

    @property
    def near_top(self) -> bool:
        return bool(self.room.estimate.min() <= self.excess.estimate.max())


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
    facts = Facts(room, excess, int(all_pass.sum()), int(all_fail.sum()))
    counts = np.array([facts.all_pass, facts.all_fail, 0])
    counts[-1] = scope.item_count - counts.sum()
    kinds = ["all pass", "all fail", "mixed results"]
    tables = {
        "systems": ordered_table(
            "Room above and below each score",
            ascending(room.estimate),
            {"system": scope.systems},
            {
                **with_limits("score", scope.means(scope.matrix)),
                "to the top": room.estimate,
                "above chance": excess.estimate,
            },
        ),
        "kinds": Table(
            "Items by how the systems fare",
            {"kind": kinds, "items": counts, "share": counts / scope.item_count},
            {"share": "share"},
        ),
    }
    if len(scope.systems) > 1 and len(alike := np.flatnonzero(all_pass | all_fail)):
        tables["items"] = Table(
            "Items that every system passes, or every system fails",
            {
                "item": [scope.items[at] for at in alike],
                "kind": np.where(all_pass[alike], *kinds[:2]),
            },
            most=100,
        )
    chart = Chart(kind="bars", title=tables["kinds"].title, table="kinds", x="share", y="kind")
    return Measurement(statistic, facts, tables, [chart])


def _unanimous(scope: Scope, score: float) -> Mask:
    unknown = np.isnan(scope.matrix)
    return np.asarray(
        (np.isclose(scope.matrix, score) | unknown).all(axis=0) & ~unknown.all(axis=0)
    )


def describe(result: Result[HeadroomOptions, Facts]) -> Wording:
    facts, scope = result.facts, result.scope
    at = lowest_at(facts.room.estimate)
    score = figure(scope.ends[1] - scope.sign * facts.room.estimate[at], result.unit)
    several = len(scope.systems) > 1
    who = f"The best system, {scope.systems[at]}," if several else scope.systems[at]
    floor = "the worst score possible" if result.options.chance is None else "chance"
    distance = (
        "Its distance from the best score possible" if facts.near_top else f"Its lead over {floor}"
    )
    summary = (
        f"{who} scores {score}. {distance} is {result.found}; at least {result.limit} is needed."
    )
    if several and not np.isnan(scope.matrix).any() and (facts.all_pass or facts.all_fail):
        summary += (
            f" Of {counted(scope.item_count, 'item')}, {facts.all_pass:,} were passed by every "
            f"system, and {facts.all_fail:,} by none."
        )
    if result.supported:
        return Wording(summary)
    too, wanted = ("easy", "harder") if facts.near_top else ("hard", "easier")
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"The items are too {too} to tell systems of this level apart.",
            f"Add {wanted} items.",
        )
    return Wording(
        summary,
        f"The items may be too {too} to tell systems of this level apart.",
        _remedy(result, too),
    )


def _remedy(result: Result[HeadroomOptions, Facts], too: str) -> Remedy:
    facts, limit = result.facts, result.threshold
    growths = [
        growth_to_settle(facts.room, floor=limit),
        growth_to_settle(facts.excess, ceiling=limit),
    ]
    # One end is enough to refute, but support needs both.
    if result.statistic.estimate < limit:
        growths = growths[:1] if facts.near_top else growths[1:]
    purpose = f"settle whether the benchmark is too {too}"
    return add_items(result.scope, growth_for_all(growths), purpose)


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{"chance": "chance"} if scope.has("chance") else {}]


CHECK = Check(
    name="headroom",
    stage="generalization",
    question="Are the items too easy or too hard to show a difference?",
    assumes="The best {metric} is clear of both chance and the top of the scale.",
    options=HeadroomOptions,
    needs=[
        needs.items,
        needs.scale,
        needs.direction,
        needs.scores,
        needs.sound_rows,
        needs.several_items,
    ],
    measure=measure,
    describe=describe,
    statistic="best system's distance from the nearer of chance and the top of the scale",
    unit="score",
    bar=Bar("at_least", (0.03, 0.05, 0.10), of_scale=True),
    method="Bounded-mean intervals over items, which honour `cluster`. Support needs every system "
    "clear of the top, and one clear of chance after Bonferroni's correction. Wrong keys can hold "
    "the real ceiling below the top of the scale.",
    draft=_draft,
    outlasts_failures=True,
)
