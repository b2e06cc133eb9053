"""Does each system serve every group about equally well?"""

import numpy as np

from validity.checks.common.chance import rows_across
from validity.checks.consequence import parity_text as text
from validity.checks.consequence.parity_text import Facts, Gap
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import heatmap_chart, intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.core.unknowns import Exposure, either_end
from validity.checks.core.wording import BLANK
from validity.data.cells import among, names_of
from validity.data.scope import Scope
from validity.record import Verdict
from validity.scoring import scores_of
from validity.scoring.scores import Scores
from validity.stats.arrays import Codes, Mask
from validity.stats.effects import Effects, Interval
from validity.stats.gaps import Gaps
from validity.stats.joining import concatenated
from validity.stats.means import Sampling
from validity.stats.order import descending

_MOST_GROUPS = 100
_GAPS_SHOWN = 20


class ParityOptions(Options):
    by: Column
    """The column that puts items into groups, such as dialect, language or kind of user."""


def measure(scope: Scope, options: ParityOptions) -> Measurement[Facts]:
    by = options.by
    needs.no_outcome(scope, by, "by", text.NAME_A_GROUPING)
    needs.whole_votes(scope, by)
    everything = rows_across(scope, by)
    # A blank variant is the original form. Any other blank is a missing label.
    blank = among(everything.labels(by), [] if by == "variant" else [""])
    rows = everything.select(~blank)
    groups = [name or BLANK for name in names_of(rows.labels(by))]
    if len(groups) < 2:
        raise text.no_two_groups(by)
    needs.few_values(by, len(groups), _MOST_GROUPS)
    codes, sampling = rows.labels(by).codes, Sampling(scope.clusters_within(by))
    parts = [
        scores_of(scope).within(rows.select(codes == at), sampling, by) for at in range(len(groups))
    ]
    facts, unlabelled = _compare(scope, parts, by, groups), len(np.unique(everything.item[blank]))
    return Measurement(
        facts.gaps.largest_absolute(),
        facts,
        {"gaps": _gaps_table(facts.widest), "groups": _groups_table(scope, facts, groups)},
        [
            heatmap_chart(text.scores_by(by), "groups", "group", "system", "score"),
            intervals_chart(text.GAPS_CHART, "gaps", "gap", "case", reference=0),
        ],
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[text.leaves_out(unlabelled, by)] if unlabelled else [],
        obstacles=[
            obstacle.within(f"{by} {group}")
            for group, part in zip(groups, parts, strict=True)
            for obstacle in part.obstacles
        ],
    )


def _compare(scope: Scope, parts: list[Scores], by: str, groups: list[str]) -> Facts:
    scores, systems = concatenated([part.each for part in parts]), len(scope.systems)
    pairs, scored = np.triu_indices(len(groups), k=1), ~np.isnan(scores.estimate)
    first, second = ((side[:, None] * systems + np.arange(systems)).ravel() for side in pairs)
    known = scored[first] & scored[second]
    if not known.any():
        raise text.no_system_in_two_groups(by)
    first, second, paired = first[known], second[known], _share_their_items(parts)
    gaps: Effects = Gaps(scores, first, second)
    if paired:
        both = zip(*pairs, strict=True)
        gaps = concatenated([parts[a].changes(parts[b]) for a, b in both]).take(known)
    widest, items = _widest(scope, groups, gaps, np.c_[first, second]), [p.count for p in parts]
    lone = [group for group, part in zip(groups, parts, strict=True) if _in_one_cluster(part)]
    lacking = _groups_where(groups, ~scored)
    return Facts(by, scores, np.concatenate(items), gaps, widest, paired, lacking, lone)


def _share_their_items(parts: list[Scores]) -> bool:
    """Pairing drops the items that one group lacks, so those must be few for every system."""
    items = np.unique(parts[0].rows.item)
    if not all(np.array_equal(np.unique(part.rows.item), items) for part in parts[1:]):
        return False
    seen = np.array([part.seen for part in parts])
    return bool((seen.all(axis=0).sum(axis=1) >= 0.9 * seen.any(axis=0).sum(axis=1)).all())


def _in_one_cluster(part: Scores) -> bool:
    clusters = part.sampling.clusters
    return clusters is not None and any(len(np.unique(clusters[own])) == 1 for own in part.seen)


def _groups_where(groups: list[str], found: Mask) -> list[str]:
    """`found` runs along the scores."""
    return [groups[at] for at in np.flatnonzero(found.reshape(len(groups), -1).any(axis=1))]


def _widest(scope: Scope, groups: list[str], gaps: Effects, ends: Codes) -> list[Gap]:
    """`ends` has the places of each gap's two scores."""
    found, systems = [], len(scope.systems)
    for at in descending(np.abs(gaps.estimate))[:_GAPS_SHOWN]:
        gap, (first, second) = gaps.estimate[at], ends[at] // systems
        low, high = sorted((1 if gap >= 0 else -1) * limit[at] for limit in gaps.plain)
        better, worse = (first, second) if scope.sign * gap >= 0 else (second, first)
        size = Interval(abs(gap), low, high, gaps.approximate)
        found.append(Gap(scope.systems[ends[at, 0] % systems], groups[better], groups[worse], size))
    return found


def _gaps_table(widest: list[Gap]) -> Table:
    figures = {
        "gap": [gap.size.estimate for gap in widest],
        "low": [gap.size.low for gap in widest],
        "high": [gap.size.high for gap in widest],
    }
    return ordered_table(
        text.GAPS, range(len(widest)), {"case": [g.label for g in widest]}, figures
    )


def _groups_table(scope: Scope, facts: Facts, groups: list[str]) -> Table:
    scores, systems = facts.scores, len(scope.systems)
    order = (np.array(scores_of(scope).order)[:, None] + systems * np.arange(len(groups))).ravel()
    return ordered_table(
        text.scores_by(facts.by),
        order[facts.items[order] > 0],
        {"system": np.tile(scope.systems, len(groups)), "group": np.repeat(groups, systems)},
        with_limits("score", scores),
        {"items": facts.items.astype(int)},
    )


CHECK = Check(
    name="parity",
    stage="consequence",
    answers=["unfairness"],
    options=ParityOptions,
    needs=[
        needs.items,
        needs.scale,
        needs.sound_rows,
        needs.several_items,
        needs.varied_scores,
    ],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    exposure=Exposure(
        either_end,
        groups=lambda options: options.by,
        probes=lambda options: options.by == "variant",
    ),
    outlasts_failures=True,
    **text.WORDS,
)
