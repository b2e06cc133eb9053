"""Does a judge favour an answer for the place in which it is shown?"""

from dataclasses import dataclass

import numpy as np

from validity.argument import plans
from validity.checks.core import needs
from validity.checks.core.check import Check, where_given
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, NumberColumn, Options
from validity.checks.core.wording import Result, Wording, items_to_settle
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, figure
from validity.stats.arrays import Floats, combine, group_means, per_group, row_means
from validity.stats.means import Means
from validity.stats.order import descending, highest_at

_REMEDY = (
    "Have each pair judged in both orders. Record the order (column `order`, listed under "
    "`design`) and whether the judge picked the answer shown first (column `{}`, 1 or 0)."
)


class PositionBiasOptions(Options):
    chose_first: NumberColumn = "chose_first"
    """The column that is 1 where the answer shown first was picked, 0 if not, and 0.5 for a tie."""
    order: Column | None = None
    """The column that tells the two orders apart. By default `order`, or else the only one of
    `variant` and the `design` columns that has two values."""


@dataclass(frozen=True)
class Facts:
    tilts: Means  # each judge's share of first picks, minus one half
    judges: list[str]
    lacking: list[str]
    dropped: int  # verdicts on pairs that lack the other order


def measure(scope: Scope, options: PositionBiasOptions) -> Measurement[Facts]:
    column = options.chose_first
    needs.column(scope, column, _REMEDY.format(column), plans.SWAPPED)
    rows = _verdicts(scope.all_rows, column)
    order = options.order or _order_column(scope, rows, column)
    rows = _without_probes(scope, rows, order)
    picks, judges = rows.numbers(column), names_of(scope.rows.labels("judge"))
    judges = sorted({*judges, *names_of(rows.labels("judge"))})
    pairs = _Pairs(scope, rows, order, judges)
    first, second = pairs.by_order(picks)
    shares = pairs.by_item((first + second) / 2)
    seen = ~np.isnan(shares)
    if not seen.any():
        raise Untested(
            "No pair was judged in both orders.", _REMEDY.format(column), plan=plans.SWAPPED
        )
    needs.several_usable(scope, seen.sum(axis=0) > 0, "a pair judged in both orders")
    known = seen.any(axis=1)

    def tilts(values: Floats) -> Means:
        return Means.of(values[known] - 0.5, (-0.5, 0.5), scope.clustering)

    names = np.array([name or "the judge" for name in judges], dtype=object)
    dropped = int((~np.isnan(picks) & np.isnan(first + second)[pairs.pair]).sum())
    facts = Facts(tilts(shares), list(names[known]), list(names[~known]), dropped)
    also = {}
    if np.isnan(picks).any():  # a judge may fail just where it would have shown its leaning
        filled = (np.mean(pairs.by_order(np.nan_to_num(picks, nan=v)), axis=0) for v in (0, 1))
        at_worst = Means.joined([tilts(pairs.by_item(values)) for values in filled])
        also["no verdict"] = Condition(at_worst.largest_absolute(), refutes=False)
    # To pick the same answer twice is to pick the first place once and the second once.
    same = np.sign(first - 0.5) == -np.sign(second - 0.5)
    consistency = row_means(pairs.by_item(np.where(np.isnan(first + second), np.nan, same)))
    chart = intervals_chart(
        "How often each judge picks the answer shown first",
        "judges",
        "first picks",
        "judge",
        reference=0.5,
    )
    guessed = options.order is None and order != "order"
    return Measurement(
        facts.tilts.largest_absolute(),
        facts,
        {"judges": _table(facts, consistency[known])},
        [chart],
        also,
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[
            f"The two values of `{order}` were taken as the two orders. Set `order: {order}` to "
            "confirm it."
        ]
        if guessed
        else [],
        read=[order],
    )


def _verdicts(rows: Rows, column: str) -> Rows:
    """Rows with a pick, or that failed to give one. Any other blank is no pairwise judgment."""
    picks = rows.numbers(column)
    if (outside := (picks < 0) | (picks > 1)).any():
        raise InputError(
            Problem(
                f"`{column}` holds {picks[outside].max():g}, which is outside 0 to 1.",
                "Write 1 where the answer shown first was picked, and 0 where the second was.",
            )
        )
    if np.isnan(picks).all():
        raise Untested(f"`{column}` is blank on every row.", _REMEDY.format(column))
    return rows.select(~np.isnan(picks) | rows.failed | np.isnan(rows.score))


def _order_column(scope: Scope, rows: Rows, column: str) -> str:
    if scope.has("order"):
        return "order"
    keys = ("variant", *scope.dataset.design)
    found = [key for key in keys if len(rows.labels(key).categories) == 2]
    if len(found) != 1:
        raise Untested(
            "The data do not say in which order each pair was shown.",
            f"{_REMEDY.format(column)} If another column holds the order, name it as `order`.",
        )
    return found[0]


def _without_probes(scope: Scope, rows: Rows, order: str) -> Rows:
    """Rows in a stated order: the reference variant's and, if it has one order, the reverse."""
    rows = rows.select(~among(rows.labels(order), [""])) if order != "variant" else rows
    if scope.reference is None:
        return rows
    usual = among(rows.labels("variant"), [scope.reference])
    return rows.select(
        usual | ~among(rows.labels(order), names_of(rows.select(usual).labels(order)))
    )


class _Pairs:
    """A pair is what one judge saw of one item under the same conditions, in either order."""

    def __init__(self, scope: Scope, rows: Rows, order: str, judges: list[str]) -> None:
        shown, judge = rows.labels(order).codes, rows.labels("judge")
        keys = [rows.labels(key).codes for key in ("variant", *scope.dataset.design)]
        # A column that fixes the order, such as a variant `swapped`, would split every pair.
        free = [key for key in keys if combine([key, shown])[1] > combine([key])[1]]
        self.pair, size = combine([judge.codes, rows.cell, *free])
        self._showing, self._showings = combine([self.pair, shown])
        orders = np.bincount(per_group(self._showing, self.pair, self._showings), minlength=size)
        if orders.max(initial=0) > 2:
            raise Untested(
                f"`{order}` has more than two values for one pair.",
                "Set `order` to a column that only tells the two orders apart.",
            )
        self._start, self._both = np.cumsum(orders) - orders, orders == 2
        place = np.searchsorted(np.array(judges, dtype=object), names_of(judge))[judge.codes]
        self._shape = len(judges), len(scope.items)
        self._cell = per_group(self.pair, place * len(scope.items) + rows.item, size)

    def by_order(self, picks: Floats) -> tuple[Floats, Floats]:
        """Each pair's share of first picks in one order and in the other, over its reruns."""
        means = np.append(group_means(self._showing, picks, self._showings), np.nan)
        return means[self._start], np.where(self._both, means[self._start + 1], np.nan)

    def by_item(self, values: Floats) -> Floats:
        """Judges × items, from one value per pair."""
        size = self._shape[0] * self._shape[1]
        return group_means(self._cell, values, size).reshape(self._shape)


def _table(facts: Facts, consistency: Floats) -> Table:
    tilts = facts.tilts
    shares = {name: tilt + 0.5 for name, tilt in with_limits("first picks", tilts).items()}
    return ordered_table(
        "First picks on pairs shown in both orders, the most lopsided judge first",
        descending(np.abs(tilts.estimate)),
        {"judge": facts.judges},
        {**shares, "same verdict in both orders": consistency},
        {"items": tilts.count.astype(int)},
        unit="share",
    )


def describe(result: Result[PositionBiasOptions, Facts]) -> Wording:
    facts, limit = result.facts, result.threshold
    tilts, (low, high) = facts.tilts, facts.tilts.plain
    at = highest_at(np.abs(tilts.estimate))

    def share(tilt: float) -> str:
        return figure(min(max(0.5 + tilt, 0), 1), "share")

    judge = "The judge" if facts.judges[at] == "the judge" else facts.judges[at]
    among_others = f", the most lopsided of {len(tilts)} judges," if len(tilts) > 1 else ""
    summary = (
        f"{judge}{among_others} picks the answer shown first {share(tilts.estimate[at])} of the "
        f"time (95% interval {share(low[at])} to {share(high[at])}). A fair judge would be at "
        f"50%, and {share(-limit)} to {share(limit)} is allowed."
    )
    if facts.dropped:
        summary += (
            f" This leaves out {counted(facts.dropped, 'verdict')} with none in the other order."
        )
    if result.main is Verdict.REFUTED:
        beyond = (tilts.adjusted[0] > limit) | (tilts.adjusted[1] < -limit)
        swayed = [name for name, far in zip(facts.judges, beyond, strict=True) if far]
        instead = f"The verdicts of {listed(swayed, 3)} depend on which answer is shown first."
        if fair := [facts.judges[j] for j in np.flatnonzero((low >= -limit) & (high <= limit))]:
            instead += f" Those of {listed(fair, 3)} stay within the limit."
        return Wording(
            summary,
            instead,
            f"Replace {listed(swayed, 3)}, or count only the verdicts that hold in both orders.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} No pair was judged in both orders by {lacking}.",
            remedy=f"Have {lacking} judge each pair in both orders, or narrow the claim with "
            "`where`.",
        )
    if result.main is Verdict.SUPPORTED:
        if result.supported:
            return Wording(summary)
        return Wording(
            f"{summary} The judgments that gave no verdict could carry it beyond that.",
            "Where a verdict was given in both orders, the order stays within the limit.",
            "Have the pairs with no verdict judged again.",
        )
    return Wording(
        summary,
        f"Every judge picks the first answer between {share(low.min())} and {share(high.max())} "
        "of the time.",
        items_to_settle(result.scope, tilts, "settle whether the order matters", -limit, limit),
    )


CHECK = Check(
    name="position-bias",
    stage="construct",
    question="Does a judge favour an answer for the place in which it is shown?",
    assumes="No judge favours an answer for being shown first, or second.",
    answers=["irrelevant-variance"],
    options=PositionBiasOptions,
    needs=[needs.drawn],
    measure=measure,
    describe=describe,
    statistic="largest distance of a judge's share of first picks from one half",
    unit="share",
    bar=Bar("at_most", (0.10, 0.05, 0.03)),
    method="Only pairs judged in both orders count, and the two orders count alike. Shares are "
    "means over items, with bounded-mean intervals that honour `cluster`. Support needs every "
    "judge within the limit, also with missing verdicts at their worst. Refutation needs one "
    "beyond it after Bonferroni's correction.",
    draft=where_given("chose_first"),
)
