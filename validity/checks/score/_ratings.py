"""For `agreement`: the judges' ratings, set beside trusted labels or beside each other."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import Table, Untested
from validity.data.cells import names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.record import Chart
from validity.stats.agreement import Agreement, Level, cohen_kappa, krippendorff_alpha, same_order
from validity.stats.arrays import Codes, Floats, combine, group_means, row_means
from validity.stats.influence import Linearised, against_the_rest
from validity.stats.order import descending

_MOST_CATEGORIES = 1000
_MOST_SHOWN = 11  # values in a confusion table; more are put into ranges
_ORDER = "pairs of systems in the same order"


@dataclass(frozen=True)
class Compared:
    coefficient: str
    agreement: Linearised  # of each judge, or one for them all
    judges: list[str]
    answers: int
    items: int
    order: float  # the smallest share of pairs of systems that a judge orders as the other side
    lacking: list[str]  # judges and systems that could not be compared
    tables: dict[str, Table]
    charts: list[Chart]
    favour: Linearised | None = None
    cases: list[tuple[str, str]] = field(default_factory=list)  # the judge and system of each
    unscaled: bool = False  # favour could not be measured, for want of a scale


def against_labels(scope: Scope, column: str, level: Level | None) -> Compared:
    scored = scope.rows.scored()
    rows = scored.select(~np.isnan(scored.numbers(column)))
    more = f"Label the scored answers to more items (column `{column}`)."
    items = _items(scope, rows, f"both a score and a `{column}` label", more)
    scores, labels = rows.score.round(9), rows.numbers(column).round(9)
    if scope.scale and (labels.min() < scope.scale[0] or labels.max() > scope.scale[1]):
        raise Untested(
            f"`{column}` runs from {labels.min():g} to {labels.max():g}, which is not on the scale "
            f"of `{scope.metric.name}`.",
            "Put the labels on that scale, or set `metric` to the column of the judge's verdicts.",
        )
    values = np.union1d(scores, labels)
    level = _level(values, level)
    names, judge = np.array(scope.systems, dtype=object), rows.labels("judge")
    parts, favours, cases, lines = [], [], [], []
    lacking = [name for name in names_of(scored.labels("judge")) if name not in judge.categories]
    lacking += _unseen(scope, scored, rows)
    for code, name in enumerate(names_of(judge)):
        own = judge.codes == code
        judged, ours, theirs = rows.select(own), scores[own], labels[own]
        found = _pair(ours, theirs, level, scope)
        if found is None:
            lacking.append(name)
            continue
        parts.append(found.over_items(np.tile(judged.item, 2), len(scope.items), scope.clustering))
        by_judge, by_label = judged.matrix(ours), judged.matrix(theirs)
        means = row_means(by_judge), row_means(by_label)
        seen = ~np.isnan(means[0])
        if scope.scale and seen.sum() > 1:
            gaps = (by_judge - by_label)[seen]
            favours.append(against_the_rest(gaps, scope.width, scope.clustering))
            cases += [(name, names[at], means[0][at], means[1][at]) for at in np.flatnonzero(seen)]
        raw = (ours == theirs).mean()
        lines.append((name, len(ours), raw, ours.mean(), theirs.mean(), same_order(*means)))
    if not parts:
        raise _constant()
    agreement = Linearised.joined(parts)
    judges, counts, raws, mean_scores, mean_labels, orders = map(list, zip(*lines, strict=True))
    tables = {
        "judges": Table(
            f"Each judge against `{column}`",
            {
                "judge": [name or "the judge" for name in judges],
                **with_limits("agreement", agreement),
                "rows": counts,
                "raw agreement": raws,
                "mean score": mean_scores,
                "mean label": mean_labels,
                _ORDER: orders,
            },
            {
                "raw agreement": "share",
                "mean score": "score",
                "mean label": "score",
                _ORDER: "share",
            },
        )
    }
    charts = [intervals_chart("Agreement beyond chance", "judges", "agreement", "judge", 0)]
    favour = Linearised.joined(favours) if favours else None
    if favour is not None:
        tables["systems"] = _favour_table(favour, cases, column)
        title = "How far a judge marks a system up"
        charts.append(intervals_chart(title, "systems", "favour", "case", 0))
    bins, shown = _bins(values)
    pair = np.searchsorted(bins, scores, "right") * (len(bins) + 1)
    pair += np.searchsorted(bins, labels, "right")
    confusion = np.bincount(pair, minlength=len(shown) ** 2).reshape(len(shown), -1)
    _add_confusion(tables, charts, confusion, shown, "judge", "label")
    return Compared(
        _coefficient(level, two=True),
        agreement,
        judges,
        _answers(scope, rows)[1],
        items,
        float(np.fmin.reduce(orders)),
        lacking,
        tables,
        charts,
        favour,
        [(name, system) for name, system, _, _ in cases],
        unscaled=scope.scale is None and len(scope.systems) > 1,
    )


def among_judges(scope: Scope, level: Level | None) -> Compared:
    scored = scope.rows.scored()
    answer, _ = _answers(scope, scored)
    rows = scored.select(np.bincount(answer)[answer] > 1)
    items = _items(
        scope, rows, "an answer that two judges scored", "Have the judges mark the same answers."
    )
    (answer, answers), scores, judge = (
        _answers(scope, rows),
        rows.score.round(9),
        rows.labels("judge"),
    )
    values, two = np.unique(scores), len(judge.categories) == 2
    level, item = _level(values, level), rows.item
    if two:
        order = np.lexsort((answer, judge.codes))
        found, item = (
            _pair(scores[order[:answers]], scores[order[answers:]], level, scope),
            item[order],
        )
    else:
        found = krippendorff_alpha(scores, answer, level, scope.scale)
    if found is None:
        raise _constant()
    agreement = found.over_items(item, len(scope.items), scope.clustering)
    peers = np.bincount(answer)[answer] - 1
    others = (np.bincount(answer, scores)[answer] - scores) / peers
    alike, _ = combine([answer, np.searchsorted(values, scores)])
    judges = names_of(judge)
    orders = [
        same_order(*(row_means(rows.select(own).matrix(side[own])) for side in (scores, others)))
        for code in range(len(judges))
        for own in [judge.codes == code]
    ]
    means = {
        "raw agreement": (np.bincount(alike)[alike] - 1) / peers,
        "mean score": scores,
        "mean of the others": others,
    }
    tables = {
        "judges": Table(
            "Each judge against the others",
            {"judge": judges, "rows": np.bincount(judge.codes)}
            | {name: group_means(judge.codes, mean, len(judges)) for name, mean in means.items()}
            | {_ORDER: orders},
            {
                "raw agreement": "share",
                "mean score": "score",
                "mean of the others": "score",
                _ORDER: "share",
            },
        )
    }
    charts: list[Chart] = []
    bins, shown = _bins(values)
    given = sparse.csr_array(
        (np.ones(len(scores), dtype=int), (answer, np.searchsorted(bins, scores, "right"))),
        shape=(answers, len(shown)),
    )
    confusion = (given.T @ given).toarray() - np.diag(given.sum(axis=0))
    _add_confusion(tables, charts, confusion, shown, "judge", "another judge")
    lacking = [name for name in names_of(scored.labels("judge")) if name not in judges]
    lacking += [scope.systems[at] for at in np.setdiff1d(range(len(scope.systems)), rows.system)]
    return Compared(
        _coefficient(level, two=two),
        agreement,
        judges,
        answers,
        items,
        float(np.fmin.reduce(orders)),
        lacking,
        tables,
        charts,
    )


def _answers(scope: Scope, rows: Rows) -> tuple[Codes, int]:
    """Rows that differ only in their judge rate the same answer."""
    keys = ("run", "variant", *scope.dataset.design)
    return combine([rows.cell, *(rows.labels(key).codes for key in keys)])


def _items(scope: Scope, rows: Rows, having: str, remedy: str) -> int:
    """How many items the rows cover, which must be enough to show any variation."""
    items, clusters = np.flatnonzero(np.bincount(rows.item)), scope.clustering.clusters
    if len(items) < 2:
        raise Untested(f"{'Only one' if len(items) else 'No'} item has {having}.", remedy)
    if clusters is not None and np.ptp(clusters[items]) == 0:
        name = scope.dataset.spec.cluster
        raise Untested(
            f"Every answer that can be compared has the same `{name}`.",
            f"{remedy} Take them from other values of `{name}`.",
        )
    return len(items)


def _unseen(scope: Scope, scored: Rows, labelled: Rows) -> list[str]:
    """The systems that have no label, or none on what one of their judges scored."""
    judges = scored.labels("judge").categories
    has = np.zeros((2, len(scope.systems), len(judges)), dtype=bool)
    for side, rows in zip(has, (scored, labelled), strict=True):
        judge = rows.labels("judge")
        side[rows.system, judges.get_indexer(judge.categories)[judge.codes]] = True
    unseen = (has[0] & ~has[1] & has[1].any(axis=0)).any(axis=1) | ~has[1].any(axis=1)
    return [scope.systems[at] for at in np.flatnonzero(unseen)]


def _level(values: Floats, level: Level | None) -> Level:
    if level == "nominal" and len(values) > _MOST_CATEGORIES:
        raise Untested(
            f"The scores take {len(values):,} values, too many to be categories.",
            "Set `level` to `ordinal` or `interval`.",
        )
    return level or ("nominal" if len(values) <= 2 else "interval")


def _pair(first: Floats, second: Floats, level: Level, scope: Scope) -> Agreement | None:
    if level == "nominal":
        return cohen_kappa(first, second)
    answer = np.tile(np.arange(len(first)), 2)
    return krippendorff_alpha(np.concatenate([first, second]), answer, level, scope.scale)


def _coefficient(level: Level, *, two: bool) -> str:
    return "Cohen's κ" if level == "nominal" and two else f"Krippendorff's α, {level}"


def _constant() -> Untested:
    return Untested(
        "Every answer that was compared got the same mark, so agreement cannot be told from "
        "chance.",
        "Compare more answers, so that there are both good and bad ones.",
    )


def _favour_table(
    favour: Linearised, cases: list[tuple[str, str, float, float]], column: str
) -> Table:
    return ordered_table(
        f"Each system's gap from `{column}`, beyond that of the other systems",
        descending(np.abs(favour.estimate)),
        {"case": [f"{judge} on {system}" if judge else system for judge, system, *_ in cases]},
        {
            "score": [score for *_, score, _ in cases],
            "label": [label for *_, label in cases],
            **with_limits("favour", favour),
        },
        most=60,
    )


def _bins(values: Floats) -> tuple[Floats, list[str]]:
    """The value at which each bin but the first starts, and the name of every bin."""
    if len(values) <= _MOST_SHOWN:
        return values[1:], [f"{value:g}" for value in values]
    edges = np.linspace(values[0], values[-1], 6)
    return edges[1:-1], [f"{edges[at]:.4g} to {edges[at + 1]:.4g}" for at in range(5)]


def _add_confusion(
    tables: dict[str, Table], charts: list[Chart], counts: Codes, shown: list[str], y: str, x: str
) -> None:
    title = f"What the judge gave, against what {x.replace('label', 'the label')} gave"
    columns = {y: np.repeat(shown, len(shown)), x: np.tile(shown, len(shown))}
    tables["confusion"] = Table(title, {**columns, "pairs": counts.ravel()})
    charts.append(Chart(kind="heatmap", title=title, table="confusion", x=x, y=y, value="pairs"))
