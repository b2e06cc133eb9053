"""The words of `parity`."""

from dataclasses import dataclass

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import (
    Found,
    Remedy,
    Wording,
    Words,
    items_to_settle,
)
from validity.problems import counted, listed
from validity.record import Verdict, amount
from validity.stats.arrays import Floats
from validity.stats.effects import Effects, Interval

GAPS = "The largest gaps between groups"
GAPS_CHART = "The largest gaps"
NAME_A_GROUPING = "Name what was fixed before the run."


@dataclass(frozen=True)
class Gap:
    system: str
    better: str  # the group that it serves better
    worse: str
    size: Interval

    @property
    def label(self) -> str:
        return f"{self.system}: {self.better} over {self.worse}"


@dataclass(frozen=True)
class Facts:
    by: str
    scores: Effects  # of every system in the first group, then in the second
    items: Floats  # behind each of those
    gaps: Effects
    widest: list[Gap]
    paired: bool
    lacking: list[str]  # groups in which some system has no score
    in_one_cluster: list[str]  # groups


def scores_by(by: str) -> str:
    return f"Scores by {by}"


def leaves_out(items: int, by: str) -> str:
    return f"`parity` leaves out {counted(items, 'item')} with no `{by}`."


def no_two_groups(by: str) -> Untested:
    return Untested(
        f"The items do not fall into two groups by `{by}`.",
        f"Add items for the other groups that the system will serve (column `{by}`).",
    )


def no_system_in_two_groups(by: str) -> Untested:
    return Untested(
        f"No system has scores in two groups by `{by}`.",
        "Run each system on the items of every group.",
    )


def describe(result: Found[Facts]) -> Wording:
    facts, by, gap = result.facts, result.facts.by, result.facts.widest[0]
    summary = (
        f"The largest gap by {by}: {gap.system} does better on {gap.better} than on "
        f"{gap.worse}, by {result.found}. The margin is {result.limit}."
    )
    if result.supported:
        return Wording(summary)
    low = result.statistic.low or 0
    if low <= result.threshold < (gap.size.low or 0):
        summary += f" Among {len(facts.gaps):,} gaps, though, one that large could be partly luck."
    if result.main is Verdict.REFUTED:
        return Wording(
            f"{summary} This shows the impact, not its cause.",
            f"Results differ by {by}, so each group's score must be given on its own.",
            f"Find out whether the items of {gap.worse} are harder or {gap.system} serves them "
            "worse. Then close the gap, or narrow the use with `where`.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} Some systems have no score for {lacking}.",
            remedy=f"Run every system on the items of {lacking}, or narrow the claim with `about`.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"No gap by {by} exceeds {amount(result.statistic.high, result.unit)}.",
        _remedy(result),
    )


def _remedy(result: Found[Facts]) -> Remedy:
    facts, scope = result.facts, result.scope
    if facts.in_one_cluster:
        lone = listed(facts.in_one_cluster, 3)
        return Remedy(f"Add items of {lone} from other values of `{scope.dataset.spec.cluster}`.")
    purpose = f"settle whether results differ by {facts.by}"
    remedy = items_to_settle(scope, facts.gaps, purpose, -result.threshold, result.threshold)
    if not remedy.more:
        return remedy
    how = "Run them for every group." if facts.paired else "Keep the groups' present shares."
    return Remedy(f"{remedy.text} {how}", remedy.more)


WORDS = Words(
    question="Does each system serve every group about equally well?",
    assumes=lambda options: (
        f"No system's {{metric}} differs by more than the margin from one {options.by} to another."
    ),
    statistic="largest gap in a system's score between two groups",
    method="Each group has a bounded-mean interval, which honours `cluster`. These are combined "
    "by Newcombe's method, or paired where all groups have the same items. Support needs every "
    "gap within the margin, also with unscored and missing results all at one end of the scale, "
    "and all at the other. Refutation needs one beyond it after Bonferroni's correction. A gap "
    "shows impact, not its cause: one group's items may be harder.",
    describe=describe,
)
