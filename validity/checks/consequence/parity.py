"""Does each system serve every group about equally well?"""

from dataclasses import dataclass

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import (
    Remedy,
    Result,
    Wording,
    counted_as_wrong,
    items_to_settle,
    with_interval,
)
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Chart, Verdict, amount
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, Mask, combine, compact, group_means, per_group
from validity.stats.effects import Effects, Interval
from validity.stats.gaps import Gaps
from validity.stats.means import Means, Sampling, differences
from validity.stats.order import descending

_MOST_GROUPS = 100


class ParityOptions(Options):
    by: Column
    """The column that puts items into groups, such as dialect, language or kind of user."""


@dataclass(frozen=True)
class Facts:
    groups: list[str]
    scores: Means  # of every system in the first group, then in the second
    gaps: Effects
    first: Codes  # for each gap, the two scores
    second: Codes
    paired: bool


def measure(scope: Scope, options: ParityOptions) -> Measurement[Facts]:
    by = options.by
    needs.no_outcome(scope, by, "by", "Name what was fixed before the run.")
    everything = scope.all_rows if by == "variant" else scope.rows
    # A blank variant is the original form. Any other blank is a missing label.
    blank = among(everything.labels(by), [] if by == "variant" else [""])
    rows = everything.select(~blank)
    groups = [name or "(blank)" for name in names_of(rows.labels(by))]
    if len(groups) < 2:
        raise Untested(
            f"The items do not fall into two groups by `{by}`.",
            f"Add items for the other groups that the system will serve (column `{by}`).",
        )
    needs.few_values(by, len(groups), _MOST_GROUPS)
    facts = _compare(scope, rows, by, groups, rows.score)
    also = {}
    if np.isnan(rows.score).any():  # answers that cannot be scored may be one group's lot
        filled = _compare(scope, rows, by, groups, np.nan_to_num(rows.score, nan=scope.ends[0]))
        also["unscored"] = Condition(filled.gaps.largest_absolute(), refutes=False)
    reservations = []
    if blank.any():
        unlabelled = counted(len(np.unique(everything.item[blank])), "item")
        reservations.append(f"`parity` leaves out {unlabelled} with no `{by}`.")
    return Measurement(
        facts.gaps.largest_absolute(),
        facts,
        _tables(scope, facts, by),
        [
            Chart(
                kind="heatmap",
                title=f"Scores by {by}",
                table="groups",
                x="group",
                y="system",
                value="score",
            ),
            intervals_chart("The largest gaps", "gaps", "gap", "case", reference=0),
        ],
        also,
        at_best=Verdict.SUPPORTED if facts.scores.count.all() else Verdict.UNTESTED,
        reservations=reservations,
    )


def _compare(scope: Scope, rows: Rows, by: str, groups: list[str], values: Floats) -> Facts:
    codes, systems = rows.labels(by).codes, len(scope.systems)
    # A column for each item of each group, since an item may come in several languages.
    column, size = combine([codes, rows.item])
    matrix = group_means(rows.system.astype(np.int64) * size + column, values, systems * size)
    edges = np.flatnonzero(np.diff(per_group(column, codes, size))) + 1
    blocks = np.split(matrix.reshape(systems, size), edges, axis=1)
    items = np.split(per_group(column, rows.item, size), edges)
    clusters = scope.clusters_within(by)
    samplings = [Sampling(None if clusters is None else compact(clusters[i])[0]) for i in items]
    scores = Means.joined(
        [Means.of(block, scope.scale, own) for block, own in zip(blocks, samplings, strict=True)]
    )
    pairs = np.triu_indices(len(groups), k=1)
    first, second = ((side[:, None] * systems + np.arange(systems)).ravel() for side in pairs)
    known = (scores.count[first] > 0) & (scores.count[second] > 0)
    if not known.any():
        raise Untested(
            f"No system has scores in two groups by `{by}`.",
            "Run each system on the items of every group.",
        )
    first, second = first[known], second[known]
    paired = all(np.array_equal(own, items[0]) for own in items) and _mostly_shared(blocks)
    gaps: Effects = Gaps(scores, first, second)
    if paired:
        bounds, both = differences(scope.scale), zip(*pairs, strict=True)
        each = [Means.of(blocks[a] - blocks[b], bounds, samplings[0]) for a, b in both]
        gaps = Means.joined(each).take(known)
    return Facts(groups, scores, gaps, first, second, paired)


def _mostly_shared(blocks: list[Floats]) -> bool:
    """Pairing drops the items that one group lacks, so those must be few for every system."""
    seen = ~np.isnan(blocks)
    return bool((seen.all(axis=0).sum(axis=1) >= 0.9 * seen.any(axis=0).sum(axis=1)).all())


def _widest(scope: Scope, facts: Facts, most: int) -> list[tuple[str, str, str, Interval]]:
    """The system, the group that it serves better, the other, and the gap between them."""
    found, systems = [], len(scope.systems)
    for at in descending(np.abs(facts.gaps.estimate))[:most]:
        gap, ends = facts.gaps.estimate[at], [facts.first[at], facts.second[at]]
        low, high = sorted((1 if gap >= 0 else -1) * limit[at] for limit in facts.gaps.plain)
        better, worse = (
            facts.groups[e // systems] for e in ends[:: 1 if scope.sign * gap >= 0 else -1]
        )
        found.append(
            (
                scope.systems[ends[0] % systems],
                better,
                worse,
                Interval(abs(gap), low, high, facts.gaps.approximate),
            )
        )
    return found


def _tables(scope: Scope, facts: Facts, by: str) -> dict[str, Table]:
    scores, systems, widest = facts.scores, len(scope.systems), _widest(scope, facts, 20)
    order = (
        np.array(scores_of(scope).order)[:, None] + systems * np.arange(len(facts.groups))
    ).ravel()
    order = order[scores.count[order] > 0]
    return {
        "gaps": Table(
            "The largest gaps between groups",
            {
                "case": [f"{system}: {better} over {worse}" for system, better, worse, _ in widest],
                "gap": [gap.estimate for *_, gap in widest],
                "low": [gap.low for *_, gap in widest],
                "high": [gap.high for *_, gap in widest],
            },
            dict.fromkeys(["gap", "low", "high"], "score"),
        ),
        "groups": ordered_table(
            f"Scores by {by}",
            order,
            {
                "system": np.tile(scope.systems, len(facts.groups)),
                "group": np.repeat(facts.groups, systems),
            },
            with_limits("score", scores),
            {"items": scores.count.astype(int)},
        ),
    }


def describe(result: Result[ParityOptions, Facts]) -> Wording:
    scope, facts, by = result.scope, result.facts, result.options.by
    [(system, better, worse, gap)] = _widest(scope, facts, 1)
    summary = (
        f"The largest gap by {by}: {system} does better on {better} than on {worse}, by "
        f"{with_interval(gap, result.unit)}. The margin is {result.limit}."
    )
    if result.supported:
        return Wording(summary)
    low = result.statistic.low or 0
    if low <= result.threshold < (gap.low or 0):
        summary += f" Among {len(facts.gaps):,} gaps, though, one that large could be partly luck."
    if result.main is Verdict.REFUTED:
        return Wording(
            f"{summary} This shows the impact, not its cause.",
            f"Results differ by {by}, so each group's score must be given on its own.",
            f"Find out whether the items of {worse} are harder or {system} serves them worse. Then "
            "close the gap, or narrow the use with `where`.",
        )
    if lacking := _groups_where(facts, facts.scores.count == 0):
        return Wording(
            f"{summary} Some systems have no score for {lacking}.",
            remedy=f"Run every system on the items of {lacking}, or narrow the claim with `about`.",
        )
    if result.main is Verdict.SUPPORTED:
        return counted_as_wrong(
            summary,
            "carry a gap beyond it",
            f"Among the answers that have a score, no gap exceeds {result.limit}.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"No gap by {by} exceeds {amount(result.statistic.high, result.unit)}.",
        _remedy(result),
    )


def _groups_where(facts: Facts, found: Mask) -> str:
    places = np.flatnonzero(found.reshape(len(facts.groups), -1).any(axis=1))
    return listed((facts.groups[at] for at in places), 3)


def _remedy(result: Result[ParityOptions, Facts]) -> Remedy:
    facts, scope = result.facts, result.scope
    df = facts.scores.cluster_df
    if df is not None and (lone := _groups_where(facts, np.isnan(df))):
        return Remedy(f"Add items of {lone} from other values of `{scope.dataset.spec.cluster}`.")
    purpose = f"settle whether results differ by {result.options.by}"
    remedy = items_to_settle(scope, facts.gaps, purpose, -result.threshold, result.threshold)
    if not remedy.more:
        return remedy
    how = "Run them for every group." if facts.paired else "Keep the groups' present shares."
    return Remedy(f"{remedy.text} {how}", remedy.more)


CHECK = Check(
    name="parity",
    stage="consequence",
    question="Does each system serve every group about equally well?",
    assumes=lambda options: (
        f"No system's {{metric}} differs by more than the margin from one {options.by} to another."
    ),
    answers=["unfairness"],
    options=ParityOptions,
    needs=[needs.items, needs.scale, needs.sound_rows, needs.several_items, needs.varied_scores],
    measure=measure,
    describe=describe,
    statistic="largest gap in a system's score between two groups",
    unit="score",
    bar=WITHIN_MARGIN,
    method="Bounded-mean intervals for each group, which honour `cluster`, combined by Newcombe's "
    "method, or paired where all groups have the same items. Support needs every gap within the "
    "margin, also with unscored rows counted as wrong. Refutation needs one beyond it after "
    "Bonferroni's correction. A gap shows impact, not its cause: one group's items may be harder.",
    outlasts_failures=True,
)
