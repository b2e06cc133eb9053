"""The words of `position-bias`."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words, items_to_settle
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, figure
from validity.stats.means import Means
from validity.stats.order import highest_at

JUDGES = "First picks on pairs shown in both orders, the most lopsided judge first"
PICKS_CHART = "How often each judge picks the answer shown first"
USABLE = "a pair judged in both orders"


@dataclass(frozen=True)
class Facts:
    tilts: Means  # each judge's share of first picks, minus one half
    judges: list[str]  # blank where the data name none
    lacking: list[str]
    unpaired: int  # verdicts on pairs that lack the other order

    def beyond(self, limit: float) -> list[str]:
        low, high = self.tilts.adjusted
        return list(compress(self.judges, (low > limit) | (high < -limit)))

    def within(self, limit: float) -> list[str]:
        low, high = self.tilts.plain
        return list(compress(self.judges, (low >= -limit) & (high <= limit)))


def named(judge: str) -> str:
    return judge or "the judge"


def _some(judges: list[str]) -> str:
    return listed(map(named, judges), 3)


def judge_both_orders(column: str) -> str:
    return (
        "Have each pair judged in both orders. Record the order (column `order`, listed under "
        f"`design`) and whether the judge picked the answer shown first (column `{column}`, "
        "1 or 0)."
    )


def pick_out_of_range(column: str, pick: float) -> InputError:
    cause = f"`{column}` holds {pick:g}, which is outside 0 to 1."
    mend = "Write 1 where the answer shown first was picked, and 0 where the second was."
    return InputError(Problem(cause, mend))


def no_picks(column: str) -> Untested:
    return Untested(f"`{column}` is blank on every row.", judge_both_orders(column))


def no_order(column: str) -> Untested:
    return Untested(
        "The data do not say in which order each pair was shown.",
        f"{judge_both_orders(column)} If another column holds the order, name it as `order`.",
    )


def too_many_orders(order: str) -> Untested:
    return Untested(
        f"`{order}` has more than two values for one pair.",
        "Set `order` to a column that only tells the two orders apart.",
    )


def no_pair_in_both_orders(column: str) -> Untested:
    remedy = judge_both_orders(column)
    return Untested("No pair was judged in both orders.", remedy, plan=plans.SWAPPED)


def guessed_order(order: str) -> str:
    return (
        f"The two values of `{order}` were taken as the two orders. Set `order: {order}` to "
        "confirm it."
    )


def describe(result: Found[Facts]) -> Wording:
    facts, limit = result.facts, result.threshold
    tilts, (low, high) = facts.tilts, facts.tilts.plain
    at = highest_at(np.abs(tilts.estimate))

    def share(tilt: float) -> str:
        return figure(min(max(0.5 + tilt, 0), 1), "share")

    judge = facts.judges[at] or "The judge"
    among_others = f", the most lopsided of {len(tilts)} judges," if len(tilts) > 1 else ""
    summary = (
        f"{judge}{among_others} picks the answer shown first {share(tilts.estimate[at])} of the "
        f"time. A fair judge would be at 50%, so it is off by {result.found}; {result.limit} is "
        "allowed."
    )
    if facts.unpaired:
        summary += (
            f" This leaves out {counted(facts.unpaired, 'verdict')} with none in the other order."
        )
    if result.main is Verdict.REFUTED:
        swayed, fair = _some(facts.beyond(limit)), facts.within(limit)
        instead = f"The verdicts of {swayed} depend on which answer is shown first."
        if fair:
            instead += f" Those of {_some(fair)} stay within the limit."
        return Wording(
            summary,
            instead,
            f"Replace {swayed}, or count only the verdicts that hold in both orders.",
        )
    if facts.lacking:
        lacking = _some(facts.lacking)
        return Wording(
            f"{summary} No pair was judged in both orders by {lacking}.",
            remedy=f"Have {lacking} judge each pair in both orders, or narrow the claim with "
            "`where`.",
        )
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        return Wording(
            f"{summary} The missing verdicts could overturn this.",
            "On the pairs judged in both orders, no judge leans beyond the limit.",
            "Have the remaining pairs judged in the other order too.",
        )
    return Wording(
        summary,
        f"Every judge picks the first answer between {share(low.min())} and {share(high.max())} "
        "of the time.",
        items_to_settle(result.scope, tilts, "settle whether the order matters", -limit, limit),
    )


WORDS = Words(
    question="Does a judge favour an answer for the place in which it is shown?",
    assumes="No judge favours an answer for being shown first, or second.",
    statistic="largest distance of a judge's share of first picks from one half",
    method="Only pairs judged in both orders count, and the two orders count alike. Shares are "
    "means over items, with bounded-mean intervals that honour `cluster`. Support needs every "
    "judge within the limit, also with missing and failed verdicts all for the first answer, or "
    "all for the second. Refutation needs one beyond it after Bonferroni's correction.",
    describe=describe,
)
