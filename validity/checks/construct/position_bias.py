"""Does a judge favour an answer for the place in which it is shown?"""

import numpy as np

from validity.argument import plans
from validity.checks.construct import position_bias_text as text
from validity.checks.construct.position_bias_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check, where_given
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import Bar, Condition, Measurement, Table
from validity.checks.core.options import Column, NumberColumn, Options
from validity.checks.core.unknowns import Exposure, either_end
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.record import Verdict
from validity.stats.arrays import Floats, combine, group_means, per_group, row_means
from validity.stats.means import Means
from validity.stats.order import descending


class PositionBiasOptions(Options):
    chose_first: NumberColumn = "chose_first"
    """The column that is 1 where the answer shown first was picked, 0 if not, and 0.5 for a tie."""
    order: Column | None = None
    """The column that tells the two orders apart. By default `order`, or else the only one of
    `variant` and the `design` columns that has two values."""


def measure(scope: Scope, options: PositionBiasOptions) -> Measurement[Facts]:
    column = options.chose_first
    needs.column(scope, column, text.judge_both_orders(column), plans.SWAPPED)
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
        raise text.no_pair_in_both_orders(column)
    needs.several_usable(scope, seen.sum(axis=0) > 0, text.USABLE)
    known, names = seen.any(axis=1), np.array(judges, dtype=object)
    tilts = Means.of(shares[known] - 0.5, (-0.5, 0.5), scope.clustering)
    unpaired = int((~np.isnan(picks) & np.isnan(first + second)[pairs.pair]).sum())
    facts = Facts(tilts, list(names[known]), list(names[~known]), unpaired)
    # To pick the same answer twice is to pick the first place once and the second once.
    same = np.sign(first - 0.5) == -np.sign(second - 0.5)
    consistency = row_means(pairs.by_item(np.where(np.isnan(first + second), np.nan, same)))
    also = {}
    if unpaired and np.isnan(first + second).mean() < 0.5:  # most have both, so these lost one
        ends = [np.nan_to_num([first, second], nan=end).mean(axis=0) for end in (0, 1)]
        lost = np.vstack([pairs.by_item(picked)[known] for picked in ends]) - 0.5
        at_ends = Means.of(lost, (-0.5, 0.5), scope.clustering).largest_absolute()
        also["unpaired"] = Condition(at_ends, refutes=False)
    guessed = options.order is None and order != "order"
    return Measurement(
        facts.tilts.largest_absolute(),
        facts,
        {"judges": _table(facts, consistency[known])},
        [intervals_chart(text.PICKS_CHART, "judges", "first picks", "judge", reference=0.5)],
        also,
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[text.guessed_order(order)] if guessed else [],
        read=[order],
    )


def _verdicts(rows: Rows, column: str) -> Rows:
    """Rows with a pick, or that failed to give one. Any other blank is no pairwise judgment."""
    picks = rows.numbers(column)
    if (outside := (picks < 0) | (picks > 1)).any():
        raise text.pick_out_of_range(column, picks[outside].max())
    if np.isnan(picks).all():
        raise text.no_picks(column)
    return rows.select(~np.isnan(picks) | rows.failed | np.isnan(rows.score))


def _order_column(scope: Scope, rows: Rows, column: str) -> str:
    if scope.has("order"):
        return "order"
    keys = ("variant", *scope.dataset.design)
    found = [key for key in keys if len(rows.labels(key).categories) == 2]
    if len(found) != 1:
        raise text.no_order(column)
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
            raise text.too_many_orders(order)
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
        text.JUDGES,
        descending(np.abs(tilts.estimate)),
        {"judge": [text.named(judge) for judge in facts.judges]},
        {**shares, "same verdict in both orders": consistency},
        {"items": tilts.count.astype(int)},
        unit="share",
    )


CHECK = Check(
    name="position-bias",
    stage="construct",
    answers=["irrelevant-variance"],
    options=PositionBiasOptions,
    needs=[needs.drawn],
    measure=measure,
    unit="share",
    bar=Bar("at_most", (0.10, 0.05, 0.03)),
    # A judge may fail just where it would have shown its leaning.
    exposure=Exposure(
        either_end,
        probes=lambda options: True,
        columns=lambda options: {options.chose_first: (0, 1)},
        failed_are_unknown=True,
    ),
    draft=where_given("chose_first"),
    **text.WORDS,
)
