"""Are the items answerable, and their keys right?"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import AfterValidator, ValidationInfo

from validity.checks.common.answer_options import choices_in, is_among
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.cells import among, as_numbers, names_of
from validity.data.dataset import Dataset, Filter
from validity.data.scope import Scope
from validity.data.spec import Choice, Where
from validity.problems import counted, quoted
from validity.record import Chart, Verdict, figure, fixed
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, Mask, combine, per_group, row_means
from validity.stats.effects import Interval
from validity.stats.means import Means
from validity.stats.order import ranks_of
from validity.stats.planning import growth_to_settle, more_needed
from validity.stats.wrong_keys import consensus, evidence_of_wrong_key, item_rest

_SUSPECTS = 200
_FEWEST_SYSTEMS = 3
_REVIEW = (
    "Have a random sample of items reviewed, mark each as sound or flawed in a column of `items`, "
    "and set `flawed` (such as `{review: flawed}`)."
)


def _flaw(dataset: Dataset, column: str, choice: Choice) -> Filter:
    """As a `where`, except that a flag or a grade need not occur: no item may have earned it."""
    names = [name for name in names_of(dataset.labels(column)) if name]
    have, wanted = (as_numbers(pd.Series(texts, dtype=object)) for texts in (names, choice.values))
    if column in dataset.outcomes or np.isnan([*have.values, *wanted.values]).any():
        return dataset.filter(column, choice)
    matching = np.array(names, dtype=object)[np.isin(have.values, wanted.values)]
    return Filter(column, frozenset(matching), choice.negated)


def _flaws(where: Where, info: ValidationInfo) -> Where:
    if dataset := setting_of(info).dataset:
        for column, choice in where.items():
            _flaw(dataset, column, choice)
    return where


class ItemQualityOptions(Options):
    flawed: Annotated[Where, AfterValidator(_flaws)] = {}
    """Which reviewed items are flawed, written as a `where`. A blank means not reviewed."""
    choices: Column | None = None
    """The column of each item's options: a JSON list, `A-D`, or texts separated by `|`."""
    expected: Column = "expected"
    """The column of each item's key, which must be among its `choices`."""


@dataclass(frozen=True)
class Facts:
    share: Means
    reviewed: int
    flawed: int
    impossible: int  # items whose key is not among their choices
    suspects: int
    moved: int  # systems whose rank changes without the flawed items


def measure(scope: Scope, options: ItemQualityOptions) -> Measurement[Facts]:
    impossible = _impossible_keys(scope, options)
    suspects, reasons = _screen(scope, impossible)
    keyless = np.isin(np.arange(len(scope.items)), list(impossible))
    reviewed, flawed = _reviews(scope, options.flawed)
    flawed |= reviewed & keyless
    tables, names = {}, np.array(scope.items, dtype=object)
    if suspects:
        columns = {"item": names[suspects], "reason": reasons}
        tables["suspects"] = Table("Items to review, the likeliest wrong keys first", columns)
    if flawed.any():
        tables["flawed"] = Table("Items found to be flawed", {"item": names[flawed]})
    without = {"flawed": flawed | keyless, "suspect": np.isin(np.arange(len(names)), suspects)}
    ranks, charts = _ranks_without(scope, without)
    tables |= ranks
    if lack := _lack(scope, options, reviewed, flawed):
        reason, remedy = lack
        found = _screened(len(impossible), len(suspects))
        raise Untested(f"{reason} {found}".strip(), remedy, tables=tables, charts=charts)
    share = Means.of(np.where(reviewed, flawed, np.nan), (0, 1), scope.clustering)
    before, after = (_ranks(scope, kept)[1] for kept in (np.ones_like(flawed), ~without["flawed"]))
    counts = int(reviewed.sum()), int(flawed.sum()), len(impossible), len(suspects)
    return Measurement(
        share[0],
        Facts(share, *counts, moved=int((before != after).sum())),
        tables,
        charts,
        {"keys": Condition(Interval(float(keyless.mean())), refutes=False)},
        read=["response"],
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
) -> tuple[str, str] | None:
    columns, clusters = quoted(options.flawed), scope.clustering.clusters
    if reviewed.sum() < 2:
        return f"{'Only one' if reviewed.any() else 'No'} item has been reviewed.", _REVIEW
    if (flawed == reviewed).all() and not reviewed.all():
        return (
            f"Only flawed items have a value of {columns}, so their share is not known.",
            f"Fill in {columns} for the items that were reviewed and found sound.",
        )
    if clusters is not None and np.ptp(clusters[reviewed]) == 0:
        name = scope.dataset.spec.cluster
        return (
            f"Every reviewed item has the same `{name}`.",
            f"Review items from other values of `{name}`.",
        )
    return None


def _impossible_keys(scope: Scope, options: ItemQualityOptions) -> dict[int, str]:
    """Why, for each item whose key is not among its choices."""
    if options.choices is None:
        return {}
    remedy = f"Give each item's key (column `{options.expected}`), or remove `choices`."
    needs.column(scope, options.expected, remedy)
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
            found[int(item)] = f"The key `{key[:60]}` is not among its {len(offered)} choices."
    return found


def _screen(scope: Scope, impossible: dict[int, str]) -> tuple[list[int], list[str]]:
    """The suspect items in order, and the reason for each."""
    suspects = list(impossible)[:_SUSPECTS]
    reasons = [impossible[item] for item in suspects]
    takers = (~np.isnan(scope.matrix)).sum(axis=0)
    if scope.scale is None or takers.max() < _FEWEST_SYSTEMS or len(scope.items) < 2:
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
    odds[(takers < _FEWEST_SYSTEMS) | np.isin(np.arange(len(odds)), suspects)] = -np.inf
    order = np.argsort(-odds.round(9), kind="stable")[: _SUSPECTS - len(suspects)]
    correlation, means = item_rest(passed), row_means(passed.T)
    for item in order[odds[order] > 1e-9]:
        reason = (
            f"Its {takers[item]} systems earn {figure(means[item].round(9), 'share')} of the marks"
        )
        if correlation[item] < -0.005:
            reason += f"; the weaker ones do better (correlation {fixed(correlation[item], 2)})"
        if alike[item] > 1:
            reason += f"; {alike[item]} give the same wrong answer"
        suspects.append(int(item))
        reasons.append(f"{reason}.")
    return suspects, reasons


def _ranks(scope: Scope, kept: Mask) -> tuple[Floats, Codes]:
    scores = row_means(scope.matrix[:, kept])
    return scores, ranks_of(np.nan_to_num(scope.sign * scores, nan=-np.inf))


def _ranks_without(scope: Scope, kinds: dict[str, Mask]) -> tuple[dict[str, Table], list[Chart]]:
    kept = {f" without {kind} items": ~out for kind, out in kinds.items() if 0 < out.mean() < 1}
    if not kept:
        return {}, []
    columns: dict[str, Any] = {"system": np.array(scope.systems, dtype=object)}
    for name, items in {"": np.ones(len(scope.items), dtype=bool), **kept}.items():
        columns[f"score{name}"], columns[f"rank{name}"] = _ranks(scope, items)
    title, first = "Scores and ranks with the doubtful items left out", next(iter(kept))
    table = Table(
        title,
        {name: column[scores_of(scope).order] for name, column in columns.items()},
        {name: "score" for name in columns if name.startswith("score")},
    )
    chart = Chart(
        kind="scatter",
        title=f"Scores with and{first}",
        table="ranks",
        x="score",
        y=f"score{first}",
        series="system",
    )
    return {"ranks": table}, [chart]


def _screened(impossible: int, suspects: int) -> str:
    said = []
    if impossible:
        said.append(f"The key is not among the choices of {counted(impossible, 'item')}.")
    if suspects > impossible:
        said.append(f"The results point to {counted(suspects, 'item')} worth a second look.")
    return " ".join(said)


def _draft(scope: Scope) -> list[dict[str, Any]]:
    written: dict[str, Any] = {"flawed": {"flawed": True}} if scope.has("flawed") else {}
    keyed = scope.has("choices") and scope.has("expected")
    written |= {"choices": "choices"} if keyed else {}
    return [written] if written else []


def describe(result: Result[ItemQualityOptions, Facts]) -> Wording:
    facts, share = result.facts, result.statistic
    assert share.high is not None
    flawed = f"{facts.flawed:,}" if facts.flawed else "none"
    summary = (
        f"Of {counted(facts.reviewed, 'reviewed item')}, {flawed} "
        f"{'are' if facts.flawed > 1 else 'is'} flawed: {result.found}. The limit is "
        f"{result.limit}."
    )
    summary = f"{summary} {_screened(facts.impossible, 0)}".strip()
    if result.main is Verdict.REFUTED:
        ranks = f"{counted(facts.moved, 'system')} would" if facts.moved else "no system would"
        return Wording(
            summary,
            f"About {figure(share.estimate, 'share')} of each score rests on flawed items. Without "
            f"those known so far, {ranks} change rank.",
            "Mend or drop the flawed items, review the rest"
            f"{', starting with the table of suspects' if facts.suspects else ''}, and score "
            "again.",
        )
    if result.also["keys"] is not Verdict.SUPPORTED:
        return Wording(summary, remedy="Mend the keys that are not among their items' choices.")
    instead = f"At most {figure(share.high, 'share')} of items like these are flawed."
    if result.supported:
        return Wording(summary)
    if share.high > 0.5:
        instead = "Too few items were reviewed to say how many are flawed."
    more = more_needed(facts.reviewed, growth_to_settle(facts.share, ceiling=result.threshold))
    if more is None:
        remedy = (
            "Mend the flawed items: their share is too near the limit for reviews to settle it."
        )
        return Wording(summary, instead, remedy)
    cluster, left = result.scope.dataset.spec.cluster, len(result.scope.items) - facts.reviewed
    remedy = f"Have about {counted(more, 'more item')} reviewed, drawn at random"
    remedy += f" from new values of `{cluster}`." if cluster else "."
    if more > left:
        remedy += (
            f" That takes new items, as {f'only {left:,}' if left else 'none'} can still be drawn."
        )
    return Wording(summary, instead, Remedy(remedy, {"labels": more}))


CHECK = Check(
    name="item-quality",
    stage="score",
    question="Are the items answerable, and their keys right?",
    assumes="Few of the items are flawed.",
    answers=["flawed-items"],
    options=ItemQualityOptions,
    needs=[needs.items],
    measure=measure,
    describe=describe,
    statistic="share of flawed items among those reviewed",
    unit="share",
    bar=Bar("at_most", (0.10, 0.05, 0.02)),
    method="Clopper-Pearson's interval, which takes the reviewed items to be a random sample. "
    "Keys that are not among the choices must also be within the limit. Suspects are items that "
    "able systems fail, or answer wrongly alike; they may just be hard, and enter no verdict.",
    whole_field=True,
    draft=_draft,
)
