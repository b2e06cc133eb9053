"""For `item-bias`: is an item easier for one group of takers than for others with their totals?"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from validity.checks.construct import item_bias_takers_text as text
from validity.checks.construct.item_bias_takers_text import Facts
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import Bar, Measurement
from validity.data.cells import among, column_key
from validity.data.columns import KEYS
from validity.data.dataset import Dataset
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.data.spec import Choice
from validity.record import Verdict
from validity.stats.arrays import Codes, Floats, Mask, combine, compact
from validity.stats.dif import FEWEST, mantel_haenszel, matched_gaps, matched_on_totals
from validity.stats.effects import Effects, Estimates, Limits, joined
from validity.stats.planning import growth_to_settle

# On an item of middling difficulty, ETS's classes C and B start at gaps of about 15 and 10 points.
_BAR = Bar("at_most", (0.15, 0.15, 0.10), of_scale=True)
_MOST_GROUPS = 20
_MOST_DRAFTED_GROUPS, _MOST_DRAFTED_COLUMNS = 6, 3
_CHARTED = 15


def describes_takers(dataset: Dataset, column: str) -> bool:
    """It lies in the table of systems, or has one value for each system but not for each item."""
    if (level := dataset.level(column)) != "row":
        return level == "system"
    labels = dataset.labels(column)
    stated = ~among(labels, [""])

    def one_each(key: str) -> bool:
        owners = dataset.labels(key).codes[stated]
        return combine([owners, labels.codes[stated]])[1] == combine([owners])[1]

    return bool(stated.any()) and one_each("system") and not one_each("item")


def drafted(scope: Scope) -> list[dict[str, Any]]:
    """The columns that put the takers into a few groups, of which two are large enough."""
    dataset, found = scope.dataset, []
    if len(scope.systems) < 2 * FEWEST or not scope.has("item"):
        return []
    for column in dataset.columns:
        if column in (*KEYS, *dataset.outcomes, *dataset.declared):
            continue
        # Counting the values first spares turning a column of figures into labels.
        many = column in dataset.frame and dataset.frame[column].nunique() > len(scope.systems)
        if not many and describes_takers(dataset, column):
            labels = scope.system_labels(column)
            sizes = np.unique(labels.codes[~among(labels, [""])], return_counts=True)[1]
            if len(sizes) <= _MOST_DRAFTED_GROUPS and (sizes >= FEWEST).sum() > 1:
                found.append({"by": column})
    return found[:_MOST_DRAFTED_COLUMNS]


def measure(scope: Scope, by: str, group: Sequence[str]) -> Measurement[Facts]:
    labels, scored = scope.system_labels(by), ~np.isnan(scope.matrix)
    named = np.zeros(len(labels), dtype=bool)
    if group:
        named = scope.dataset.filter(by, Choice.model_validate(group)).passes(labels)
    kept = (named | ~among(labels, [""])) & scored.any(axis=1)
    names = np.asarray(labels, dtype=object)[kept]
    groups = {" or ".join(name or "blank" for name in group): named[kept]} if group else None
    groups, small = (groups, []) if groups else _groups(by, names)
    if not groups or any(focal.all() or not focal.any() for focal in groups.values()):
        raise text.one_group(by)
    items = scored[kept].any(axis=0)
    worst, best = scope.ends
    results = (scope.matrix[kept][:, items] - worst) / (best - worst)
    # Where families are what is compared, they are no sample.
    fixed = by == column_key(scope.dataset.spec.families or "")
    families = np.arange(len(names)) if fixed else compact(families_of(scope)[kept])[0]
    strata, exact = matched_on_totals(results)
    parts = [_compared(results, focal, strata, families, scope.width) for focal in groups.values()]
    gaps, rows = joined([part for part, _ in parts]), pd.concat([part for _, part in parts])
    rows["item"] = np.tile(np.array(scope.items, dtype=object)[items], len(groups))
    rows["group"] = np.repeat(list(groups), items.sum())
    rows, sides = rows.reset_index(drop=True), [*groups.values(), ~next(iter(groups.values()))]
    others = set(names[sides[-1]])
    facts = Facts(
        by=by,
        rows=rows,
        gaps=gaps,
        order=_most_doubtful_first(gaps, rows),
        others=others.pop() if len(groups) == len(others) == 1 else None,
        units=[len(set(families[side])) for side in sides],
        grouped=bool(families.max() + 1 < len(families)),
        takers=len(names),
        small=small,
        unlabelled=int((scored.any(axis=1) & ~kept).sum()),
        growth=partial(_growth, gaps),
        fewest_growth=partial(_growth, _at_fewest(len(gaps), scope.width)),
    )
    unsure = small or (rows["class"] == "C").any()
    labelled = {"item": rows["item"], "group": rows["group"]}
    figures, tests = with_limits("gap", gaps), rows[["odds ratio", "delta", "p", "class"]]
    figures["gap"] = rows["gap"].to_numpy()
    whole = ordered_table(
        text.ITEMS, facts.order, labelled, figures, {c: tests[c] for c in tests.columns}, most=2000
    )
    labelled = {"item": rows["item"] + (", " + rows["group"] if len(groups) > 1 else "")}
    first = ordered_table(text.gaps_chart(facts), facts.order[:_CHARTED], labelled, figures)
    return Measurement(
        gaps.largest_absolute(),
        facts,
        {"dif": whole, "gaps": first},
        [intervals_chart(text.gaps_chart(facts), "gaps", "gap", "item", reference=0)],
        at_best=Verdict.INCONCLUSIVE if unsure else Verdict.SUPPORTED,
        reservations=[text.FIXED_FAMILIES] if fixed else [],
        bar=_BAR,
        label=text.STATISTIC,
        method=text.method(exact=exact),
    )


def _groups(by: str, names: Any) -> tuple[dict[str, Mask], list[str]]:
    """Those that are each held against all the others, and those too small for that."""
    values, sizes = np.unique(names, return_counts=True)
    large = sizes >= FEWEST
    if large.sum() > _MOST_GROUPS:
        raise text.too_many_groups(by, int(large.sum()), _MOST_GROUPS)
    if len(values) <= 2:
        return {value: names == value for value in values[np.argsort(sizes, kind="stable")[:1]]}, []
    large[sizes.argmax()] = True
    return {value: names == value for value in values[large]}, list(values[~large])


def _compared(
    results: Floats, focal: Mask, strata: Codes, families: Codes, width: float
) -> tuple[Estimates, pd.DataFrame]:
    gaps = matched_gaps(results, focal, strata, families)
    odds = mantel_haenszel(results, focal, strata, gaps)

    def limits(alpha: float) -> Limits:
        low, high = gaps.limits(alpha)
        return width * low, width * high

    matched = gaps.units >= FEWEST
    columns = {"gap": width * gaps.estimate, "matched": matched}
    # Where only some items have too few takers, their wild gaps must not pass for the largest.
    known = np.nan_to_num(columns["gap"]) * (matched | ~matched.any())
    tests = {"odds ratio": odds.odds_ratio, "delta": odds.delta, "p": odds.p, "class": odds.classes}
    return Estimates(known, limits), pd.DataFrame(columns | tests)


def _most_doubtful_first(gaps: Effects, rows: pd.DataFrame) -> Codes:
    """By how surely each gap is large. Class C comes before the others that may be chance."""
    low, high = gaps.adjusted
    sure = np.maximum(np.maximum(low, -high), 0).round(12)
    size = np.abs(gaps.estimate).round(12)
    return np.lexsort((-size, rows["class"] != "C", -sure, ~rows["matched"]))


def _growth(gaps: Effects, limit: float) -> float | None:
    """The largest of many gaps owes much to chance, so those in doubt are shrunk towards zero."""
    (low, high), noise = gaps.adjusted, gaps.standard_error**2
    clear, estimate = (low > 0) | (high < 0), gaps.estimate
    real = max(float(np.mean((estimate**2 - noise) * ~clear)), 0)
    shift = np.where(clear, 0, -estimate * noise / (real + noise))

    def limits(alpha: float) -> Limits:
        low, high = gaps.limits(alpha)
        return low + shift, high + shift

    return growth_to_settle(Estimates(estimate + shift, limits), -limit, limit)


def _at_fewest(items: int, width: float) -> Estimates:
    """No gaps, as the fewest takers would measure them on items that vary as much as is usual."""

    def limits(alpha: float) -> Limits:
        reach = np.full(items, special.ndtri(1 - alpha / 2) * width * np.sqrt(0.2 * 2 / FEWEST))
        return -reach, reach

    return Estimates(np.zeros(items), limits)
