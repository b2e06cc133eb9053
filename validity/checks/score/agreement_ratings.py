"""For `agreement`: the judges' ratings, set beside trusted labels or beside each other."""

from functools import partial

import numpy as np
from scipy import sparse

from validity.checks.core.exhibits import heatmap_chart, intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table
from validity.checks.score import agreement_text as text
from validity.checks.score.agreement_text import Facts
from validity.data.cells import names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.stats.agreement import Agreement, Level, cohen_kappa, krippendorff_alpha, same_order
from validity.stats.arrays import Codes, Floats, combine, group_means, per_group, row_means
from validity.stats.influence import Influenced, against_the_rest
from validity.stats.order import descending
from validity.stats.planning import growth_to_settle

_MOST_CATEGORIES = 1000
_MOST_SHOWN = 11  # values in a confusion table; more are put into ranges
_ORDER = "pairs of systems in the same order"


def against_labels(scope: Scope, column: str, level: Level | None) -> Measurement[Facts]:
    scored = scope.rows.scored()
    rows = scored.select(~np.isnan(scored.numbers(column)))
    items = _items(scope, rows, column)
    scores, labels = rows.score.round(9), rows.numbers(column).round(9)
    if scope.scale and (labels.min() < scope.scale[0] or labels.max() > scope.scale[1]):
        raise text.off_scale(column, labels.min(), labels.max(), scope.metric.name)
    values = np.union1d(scores, labels)
    level = _level(values, level)
    names, judge = np.array(scope.systems, dtype=object), rows.labels("judge")
    parts, lines, divided = [], [], False
    favours: list[Influenced] = []
    cases: list[tuple[str, str, float, float]] = []

    def mark_up(name: str, judged: Rows, ours: Floats, theirs: Floats) -> tuple[Floats, Floats]:
        """Note how far each system is favoured, and give its mean score and mean label."""
        by_judge, by_label = judged.matrix(ours), judged.matrix(theirs)
        means = row_means(by_judge), row_means(by_label)
        seen = np.flatnonzero(~np.isnan(means[0]))
        if scope.scale and len(seen) > 1:
            gaps = (by_judge - by_label)[seen]
            favours.append(against_the_rest(gaps, scope.width, scope.clustering))
            cases.extend((name, names[at], means[0][at], means[1][at]) for at in seen)
        return means

    lacking = [name for name in names_of(scored.labels("judge")) if name not in judge.categories]
    lacking += _unseen(scope, scored, rows)
    for code, name in enumerate(names_of(judge)):
        own = judge.codes == code
        judged, ours, theirs = rows.select(own), scores[own], labels[own]
        found = _pair(ours, theirs, level, scope)
        if found is None:
            lacking.append(name)
            continue
        parts.append(_intervals(scope, found, judged, np.tile(judged.item, 2)))
        means = mark_up(name, judged, ours, theirs)
        divided |= bool(np.isnan(means[0][rows.system]).any())
        raw = (ours == theirs).mean()
        lines.append((name, len(ours), raw, ours.mean(), theirs.mean(), same_order(*means)))
    if not parts:
        raise text.one_mark()
    if divided:  # a lenient judge favours the systems that it alone marks
        mark_up("", rows, scores, labels)
    agreement, despite_slips = map(Influenced.joined, zip(*parts, strict=True))
    judges, counts, raws, mean_scores, mean_labels, orders = map(list, zip(*lines, strict=True))
    tables = {
        "judges": Table(
            text.judges_against(column),
            {
                "judge": [name or text.UNNAMED for name in judges],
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
    charts = [intervals_chart(text.AGREEMENT, "judges", "agreement", "judge", 0)]
    favour = Influenced.joined(favours) if favours else None
    if favour is not None:
        tables["systems"] = _favour_table(favour, cases, column)
        charts.append(intervals_chart(text.FAVOUR, "systems", "favour", "case", 0))
    bins, shown = _bins(values)
    pair = np.searchsorted(bins, scores, "right") * (len(bins) + 1)
    pair += np.searchsorted(bins, labels, "right")
    confusion = np.bincount(pair, minlength=len(shown) ** 2).reshape(len(shown), -1)
    tables["confusion"], heatmap = _confusion(text.LABEL_CONFUSION, confusion, shown, "label")
    facts = Facts(
        against=column,
        level=level,
        two_sides=True,
        agreement=agreement,
        despite_slips=despite_slips,
        judges=judges,
        answers=_answers(scope, rows)[1],
        items=items,
        order=float(np.fmin.reduce(orders)),
        lacking=lacking,
        growth=partial(_growth, despite_slips, favour),
        favour=favour,
        cases=[(name, system) for name, system, _, _ in cases],
        unscaled=scope.scale is None and len(scope.systems) > 1,
    )
    return _measurement(facts, tables, [*charts, heatmap])


def _by_judge_and_system(rows: Rows, values: Floats) -> Floats:
    """Each judge's mean for each system, over the items' means."""
    judge, systems = rows.labels("judge"), len(rows.systems)
    cell, cells = combine([judge.codes, rows.cell])
    pair = per_group(cell, judge.codes.astype(np.intp) * systems + rows.system, cells)
    means = group_means(pair, group_means(cell, values, cells), len(judge.categories) * systems)
    return means.reshape(-1, systems)


def among_judges(scope: Scope, level: Level | None) -> Measurement[Facts]:
    scored = scope.rows.scored()
    answer, _ = _answers(scope, scored)
    rows = scored.select(np.bincount(answer)[answer] > 1)
    items, (answer, answers) = _items(scope, rows, None), _answers(scope, rows)
    scores, judge = rows.score.round(9), rows.labels("judge")
    values, two = np.unique(scores), len(judge.categories) == 2
    level, item = _level(values, level), rows.item
    if two:
        order = np.lexsort((answer, judge.codes))
        found = _pair(scores[order[:answers]], scores[order[answers:]], level, scope)
        item = item[order]
    else:
        found = krippendorff_alpha(scores, answer, level, scope.scale)
    if found is None:
        raise text.one_mark()
    agreement, despite_slips = _intervals(scope, found, rows, item)
    peers = np.bincount(answer)[answer] - 1
    others = (np.bincount(answer, scores)[answer] - scores) / peers
    alike, _ = combine([answer, np.searchsorted(values, scores)])
    judges = names_of(judge)
    orders = list(map(same_order, *(_by_judge_and_system(rows, side) for side in (scores, others))))
    means = {
        "raw agreement": (np.bincount(alike)[alike] - 1) / peers,
        "mean score": scores,
        "mean of the others": others,
    }
    tables = {
        "judges": Table(
            text.AMONG_JUDGES,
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
    bins, shown = _bins(values)
    given = sparse.csr_array(
        (np.ones(len(scores), dtype=int), (answer, np.searchsorted(bins, scores, "right"))),
        shape=(answers, len(shown)),
    )
    confusion = (given.T @ given).toarray() - np.diag(given.sum(axis=0))
    tables["confusion"], heatmap = _confusion(
        text.JUDGE_CONFUSION, confusion, shown, "another judge"
    )
    lacking = [name for name in names_of(scored.labels("judge")) if name not in judges]
    lacking += [scope.systems[at] for at in np.setdiff1d(range(len(scope.systems)), rows.system)]
    facts = Facts(
        against=None,
        level=level,
        two_sides=two,
        agreement=agreement,
        despite_slips=despite_slips,
        judges=judges,
        answers=answers,
        items=items,
        order=float(np.fmin.reduce(orders)),
        lacking=lacking,
        growth=partial(_growth, despite_slips, None),
    )
    return _measurement(facts, tables, [heatmap])


def _intervals(
    scope: Scope, found: Agreement, rows: Rows, item: Codes
) -> tuple[Influenced, Influenced]:
    """The usual one, and one that allows for a gross slip. Reruns of an answer may slip alike."""
    answers = len(np.unique(rows.cell)) / len(np.unique(rows.item))
    usual, despite_slips = (
        found.with_one(influence, answers).over_items(item, len(scope.items), scope.clustering)
        for influence in (found.miss, found.slip)
    )
    return usual, despite_slips


def _measurement(facts: Facts, tables: dict[str, Table], charts: list[Chart]) -> Measurement[Facts]:
    also = {"slips": Condition(facts.despite_slips.smallest(), refutes=False)}
    if facts.favour is not None:
        also["favour"] = Condition(facts.favour.largest_absolute(), WITHIN_MARGIN)
    at_best = Verdict.UNTESTED if facts.lacking or facts.unscaled else Verdict.SUPPORTED
    return Measurement(
        facts.agreement.smallest(), facts, tables, charts, also, at_best, label=text.label(facts)
    )


def _growth(
    agreement: Influenced, favour: Influenced | None, threshold: float, margin: float
) -> float | None:
    """Both conditions must be settled together. Agreement has no upper limit to stay under."""
    parts = [agreement.between(threshold, threshold + 10)]
    if favour is not None:
        parts.append(favour.between(-margin, margin))
    return growth_to_settle(Influenced.joined(parts), 0, 1)


def _answers(scope: Scope, rows: Rows) -> tuple[Codes, int]:
    """Rows that differ only in their judge rate the same answer."""
    keys = ("run", "variant", *scope.dataset.design)
    return combine([rows.cell, *(rows.labels(key).codes for key in keys)])


def _items(scope: Scope, rows: Rows, against: str | None) -> int:
    """How many items the rows cover, which must be enough to show any variation."""
    items, clusters = np.flatnonzero(np.bincount(rows.item)), scope.clustering.clusters
    if len(items) < 2:
        raise text.too_few_items(len(items), against)
    if clusters is not None and np.ptp(clusters[items]) == 0:
        raise text.one_cluster(scope.dataset.spec.cluster, against)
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
        raise text.too_many_categories(len(values))
    return level or ("nominal" if len(values) <= 2 else "interval")


def _pair(first: Floats, second: Floats, level: Level, scope: Scope) -> Agreement | None:
    if level == "nominal":
        return cohen_kappa(first, second)
    answer = np.tile(np.arange(len(first)), 2)
    return krippendorff_alpha(np.concatenate([first, second]), answer, level, scope.scale)


def _favour_table(
    favour: Influenced, cases: list[tuple[str, str, float, float]], column: str
) -> Table:
    return ordered_table(
        text.gaps_from(column),
        descending(np.abs(favour.estimate)),
        {"case": [text.case(judge, system) for judge, system, *_ in cases]},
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
    return edges[1:-1], [text.span(edges[at], edges[at + 1]) for at in range(5)]


def _confusion(title: str, counts: Codes, shown: list[str], x: str) -> tuple[Table, Chart]:
    columns = {"judge": np.repeat(shown, len(shown)), x: np.tile(shown, len(shown))}
    chart = heatmap_chart(title, "confusion", x, "judge", "pairs")
    return Table(title, {**columns, "pairs": counts.ravel()}), chart
