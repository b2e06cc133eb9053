"""Are the items answerable, and their keys right?"""

from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import AfterValidator, ValidationInfo

from validity.checks.common.answer_options import choices_in, is_among
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import systems_scatter
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.unknowns import NO_OUTCOMES
from validity.checks.score import item_quality_text as text
from validity.checks.score.item_quality_analysis import FEWEST_SYSTEMS, MANY_SYSTEMS, item_analysis
from validity.checks.score.item_quality_text import Facts
from validity.data.cells import among, as_numbers, names_of
from validity.data.dataset import Dataset, Filter
from validity.data.scope import Scope
from validity.data.spec import Choice, Where
from validity.record import Chart
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, Mask, combine, per_group, row_means
from validity.stats.effects import Interval
from validity.stats.means import Means
from validity.stats.order import ranks_of
from validity.stats.planning import growth_to_settle
from validity.stats.wrong_keys import consensus, evidence_of_wrong_key, item_rest

_SUSPECTS = 200


def _flaw(dataset: Dataset, column: str, choice: Choice) -> Filter:
    """As a `where`, except that a flag or a grade need not occur: no item may have earned it."""
    names = [name for name in names_of(dataset.labels(column)) if name]
    have, wanted = (as_numbers(pd.Series(texts, dtype=object)) for texts in (names, choice.values))
    if column in dataset.outcomes or np.isnan([*have.values, *wanted.values]).any():
        return dataset.filter(column, choice)
    matches = np.isin(have.values, wanted.values)
    if "true" in map(str.casefold, choice.values):  # a count of flaws, or of reviewers' flags
        matches |= have.values != 0
    return Filter(column, frozenset(np.array(names, dtype=object)[matches]), choice.negated)


def _flaws(where: Where, info: ValidationInfo) -> Where:
    if dataset := setting_of(info).dataset:
        for column, choice in where.items():
            _flaw(dataset, column, choice)
    return where


class ItemQualityOptions(Options):
    flawed: Annotated[Where, AfterValidator(_flaws)] = {}
    """Which reviewed items are flawed, written as a `where`. A blank means not reviewed."""
    choices: Column | None = None
    """The column of each item's options: a JSON list, `A-D`, or texts separated by `|`. With a
    column `response`, the table `items` shows how often each was picked."""
    expected: Column = "expected"
    """The column of each item's key, which must be among its `choices`."""


def measure(scope: Scope, options: ItemQualityOptions) -> Measurement[Facts]:
    impossible = _impossible_keys(scope, options)
    suspects, reasons = _screen(scope, impossible)
    keyless = np.isin(np.arange(len(scope.items)), list(impossible))
    reviewed, flawed = _reviews(scope, options.flawed)
    flawed |= reviewed & keyless
    tables, names = {}, np.array(scope.items, dtype=object)
    if suspects:
        columns = {"item": names[suspects], "reason": reasons}
        tables["suspects"] = Table(text.SUSPECTS, columns)
    if flawed.any():
        tables["flawed"] = Table(text.FLAWED, {"item": names[flawed]})
    without = {"flawed": flawed | keyless, "suspect": np.isin(np.arange(len(names)), suspects)}
    ranks, charts = _ranks_without(scope, without)
    analysis = item_analysis(scope, options.choices, options.expected)
    tables, charts = {**tables, **analysis.tables, **ranks}, [*analysis.charts, *charts]
    if lack := _lack(scope, options, reviewed, flawed):
        raise text.with_screening(lack, len(impossible), len(suspects), analysis, tables, charts)
    share = Means.of(np.where(reviewed, flawed, np.nan), (0, 1), scope.clustering)
    before, after = (_ranks(scope, kept)[1] for kept in (np.ones_like(flawed), ~without["flawed"]))
    counts = int(reviewed.sum()), int(flawed.sum()), len(impossible), len(suspects)
    return Measurement(
        share[0],
        Facts(
            *counts,
            int((before != after).sum()),
            lambda limit: growth_to_settle(share, ceiling=limit),
            analysis,
        ),
        tables,
        charts,
        {"keys": Condition(Interval(float(keyless.mean())), refutes=False)},
        read=["response", *analysis.read],
    )


def _reviews(scope: Scope, where: Where) -> tuple[Mask, Mask]:
    """The items that were reviewed, and those of them that are flawed."""
    reviewed = np.full(len(scope.items), bool(where))
    flawed = reviewed.copy()
    for column, choice in where.items():
        labels = scope.item_labels(column)
        reviewed &= ~among(labels, [""])
        flawed &= _flaw(scope.dataset, column, choice).passes(labels)
    return reviewed, flawed & reviewed


def _lack(
    scope: Scope, options: ItemQualityOptions, reviewed: Mask, flawed: Mask
) -> Untested | None:
    clusters = scope.clustering.clusters
    if reviewed.sum() < 2:
        return text.too_few_reviewed(int(reviewed.sum()))
    if (flawed == reviewed).all() and not reviewed.all():
        return text.only_flaws_marked(list(options.flawed))
    if clusters is not None and np.ptp(clusters[reviewed]) == 0:
        return text.one_cluster(scope.dataset.spec.cluster)
    return None


def _impossible_keys(scope: Scope, options: ItemQualityOptions) -> dict[int, str]:
    """Why, for each item whose key is not among its choices."""
    if options.choices is None:
        return {}
    needs.column(scope, options.expected, text.give_keys(options.expected))
    rows = scope.rows
    keys, choices = rows.labels(options.expected), rows.labels(options.choices)
    case, size = combine([rows.item, keys.codes, choices.codes])
    found = {}
    for item, key, cell in zip(
        per_group(case, rows.item, size),
        *(side.categories[per_group(case, side.codes, size)] for side in (keys, choices)),
        strict=True,
    ):
        if key and len(offered := choices_in(cell)) > 1 and not is_among(key, offered):
            found[int(item)] = text.key_not_offered(key, len(offered))
    return found


def _screen(scope: Scope, impossible: dict[int, str]) -> tuple[list[int], list[str]]:
    """The suspect items in order, and the reason for each."""
    suspects = list(impossible)[:_SUSPECTS]
    reasons = [impossible[item] for item in suspects]
    takers = (~np.isnan(scope.matrix)).sum(axis=0)
    if scope.scale is None or takers.max() < FEWEST_SYSTEMS or len(scope.items) < 2:
        return suspects, reasons
    worst, best = scope.ends
    passed = (scope.matrix - worst) / (best - worst)
    odds, alike = evidence_of_wrong_key(passed), np.zeros(len(takers), dtype=int)
    if scope.has("response"):
        rows = scope.rows
        wrong = rows.select((rows.score == worst) & ~among(rows.labels("response"), [""]))
        if len(wrong):
            answer = wrong.labels("response").codes
            alike, added = consensus(wrong.item, wrong.system, answer, len(takers))
            odds += added
    odds[(takers < FEWEST_SYSTEMS) | np.isin(np.arange(len(odds)), suspects)] = -np.inf
    order = np.argsort(-odds.round(9), kind="stable")[: _SUSPECTS - len(suspects)]
    correlation, means = item_rest(passed), row_means(passed.T).round(9)
    for item in order[odds[order] > 1e-9]:
        suspects.append(int(item))
        reasons.append(text.why_suspect(takers[item], means[item], correlation[item], alike[item]))
    return suspects, reasons


def _ranks(scope: Scope, kept: Mask) -> tuple[Floats, Codes]:
    scores = row_means(scope.matrix[:, kept])
    return scores, ranks_of(np.nan_to_num(scope.sign * scores, nan=-np.inf))


def _ranks_without(scope: Scope, kinds: dict[str, Mask]) -> tuple[dict[str, Table], list[Chart]]:
    kept = {kind: ~out for kind, out in kinds.items() if 0 < out.mean() < 1}
    if not kept:
        return {}, []
    columns: dict[str, Any] = {"system": np.array(scope.systems, dtype=object)}
    columns["score"], columns["rank"] = _ranks(scope, np.ones(len(scope.items), dtype=bool))
    scores = {kind: f"score without {kind} items" for kind in kept}
    for kind, items in kept.items():
        columns[scores[kind]], columns[f"rank without {kind} items"] = _ranks(scope, items)
    table = Table(
        text.RANKS,
        {name: column[scores_of(scope).order] for name, column in columns.items()},
        dict.fromkeys(["score", *scores.values()], "score"),
    )
    kind, y = next(iter(scores.items()))
    return {"ranks": table}, [systems_scatter(text.with_and_without(kind), "ranks", "score", y)]


def _draft(scope: Scope) -> list[dict[str, Any]]:
    written: dict[str, Any] = {"flawed": {"flawed": True}} if scope.has("flawed") else {}
    keyed = scope.has("choices") and scope.has("expected")
    written |= {"choices": "choices"} if keyed else {}
    return (
        [written] if written or (scope.has("item") and len(scope.systems) >= MANY_SYSTEMS) else []
    )


CHECK = Check(
    name="item-quality",
    stage="score",
    answers=["flawed-items"],
    options=ItemQualityOptions,
    needs=[needs.items, needs.item_means],
    measure=measure,
    unit="share",
    bar=Bar("at_most", (0.10, 0.05, 0.02)),
    whole_field=True,
    draft=_draft,
    judges_by=["flawed"],
    exposure=NO_OUTCOMES,
    **text.WORDS,
)
