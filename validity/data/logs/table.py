"""Logs of any harness, joined into one results table."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from validity.data.columns import KEYS, ORIGINAL
from validity.data.logs.headline import Headline, choose, column_name
from validity.data.logs.log import NOT_SET, Log, text
from validity.data.logs.notes import grouped
from validity.data.logs.reported import differences, reported
from validity.data.logs.runs import name_apart, number_across
from validity.problems import counted

WEIGHT = "item_weight"

_FIRST = [*KEYS, "score", "status", "task"]
# Names that checks give a meaning to, which a metric or an attribute must not take by chance.
_RESERVED = {*_FIRST, "cached", "cost", "expected", "latency", "length", "reported", "response"}


@dataclass(frozen=True)
class Logs:
    results: pd.DataFrame
    """One row per observation. (system, item, run, judge, variant, *design) is unique."""
    systems: pd.DataFrame
    """`system`, and `reported`: the log's own aggregate on the scale of `score`, or NaN."""
    notes: list[str]
    files: list[Path]
    scale: tuple[float, float] | None
    higher_is_better: bool | None
    metric: str
    """The name of what became `score`, where all the logs agree on one."""
    design: list[str]
    own_failures: list[str]
    """Statuses that the harness itself counts against the system. Only a suggestion."""
    mix: dict[str, float] = field(default_factory=dict)
    """Where the harness weighs items unequally: the data set's `weights`, by `WEIGHT`."""


def tabulate(
    logs: list[Log],
    metric: str | None,
    values: Mapping[str, float],
    reading_notes: list[str],
    files: list[Path],
    own_failures: list[str],
) -> Logs:
    headline, on_metric = choose(logs, metric, values)
    logs, on_names = name_apart(list(headline.metrics))
    logs, on_runs = number_across(logs)
    headline = headline.of(logs)
    notes = [*reading_notes, *on_metric, *on_names, *on_runs, *differences(headline)]
    notes += grouped((note, log.source.name) for log in logs for note in log.notes)

    results, design = _settle_keys(_frame(headline), logs)
    weights = _weights(headline)
    if mix := _mix(weights):
        results[WEIGHT] = results["item"].map(weights).map(text)
        shares = ", ".join(f'"{weight}": {share:.12g}' for weight, share in mix.items())
        notes.append(
            "The harness weighs these items unequally. In a table, its figure needs "
            f"`weights: {{by: {WEIGHT}, mix: {{{shares}}}}}`."
        )
    if unscored := int(results["score"].isna().sum()):
        notes.append(f"No score is recorded for {unscored:,} of {counted(len(results), 'row')}.")
    if "item_hash" in results:
        forms = results.groupby(["item", *{"variant"}.intersection(results)])["item_hash"].nunique()
        if changed := int((forms > 1).sum()):
            notes.append(
                f"The text of {counted(changed, 'item')} differs between logs under one id, so "
                "systems may not have had the same questions. See the column `item_hash`."
            )
        elif not results.drop_duplicates("item")["item_hash"].dropna().duplicated().any():
            results = results.drop(columns="item_hash")
    statuses = set(results.get("status", ()))
    return Logs(
        results=results,
        systems=reported(headline, results, weights),
        notes=[text(note) for note in notes],
        files=files,
        scale=headline.scale,
        higher_is_better=headline.higher_is_better,
        metric=names.pop() if len(names := set(headline.metrics.values())) == 1 else "score",
        design=design,
        own_failures=sorted(statuses.intersection(own_failures)),
        mix=mix,
    )


def _weights(headline: Headline) -> dict[str, float]:
    """Each item's weight in `score`, or nothing if the harness gives none."""
    given: dict[str, float] = {}
    for log, name in headline.metrics.items():
        for row in log.rows:
            if name in row.weights:
                item = f"{log.task}/{row.item}"
                given[item] = max(given.get(item, 0), row.weights[name])
    items = (f"{log.task}/{row.item}" for log in headline.metrics for row in log.rows)
    return dict.fromkeys(items, 1.0) | given if given else {}


def _mix(weights: Mapping[str, float]) -> dict[str, float]:
    """The items of one weight are a group, which weighs as much as they do together."""
    groups = sorted(Counter(weights.values()).items())
    return {text(weight): weight * count for weight, count in groups if len(groups) > 1}


def _frame(headline: Headline) -> pd.DataFrame:
    logs = headline.metrics
    rows = [row for log in logs for row in log.rows]
    settings = dict.fromkeys(k for log in logs for k, v in log.settings.items() if v is not None)
    taken = {*_RESERVED, *settings, "harness", "metric", "first_of", WEIGHT}
    taken.update(name for row in rows for name in (*row.columns, *row.design))
    others = {name for log, chosen in logs.items() for name in log.metrics if name != chosen}
    metrics = _free_names(others, taken, "metric")
    labels = _free_names({name for row in rows for name in row.attributes}, taken, "metadata")
    several_metrics = len(set(logs.values())) > 1

    records = []
    for log, chosen in logs.items():
        shared = {
            "system": log.system,
            "task": log.task,
            "judge": log.judge,
            "variant": log.variant,
            "metric": chosen if several_metrics else None,
            "harness": log.harness,
            "first_of": log.first_of,
            # A blank could be taken for agreement with the systems that do set it.
            **{
                key: NOT_SET if log.settings.get(key) is None else log.settings[key]
                for key in settings
            },
        }
        for row in log.rows:
            score = headline.score(log, row)
            record = {
                "item": f"{log.task}/{row.item}",
                "run": row.run,
                "score": score,
                "status": "unscored" if row.status == "ok" and math.isnan(score) else row.status,
                **row.design,
                **{
                    metrics[k]: v
                    for k, v in row.scores.items()
                    if k in metrics and not isinstance(v, str)
                },
                **row.columns,
                **{labels[name]: value for name, value in row.attributes.items()},
            }
            records.append(record | shared)
    names = dict.fromkeys([*_FIRST, *(name for record in records for name in record)])
    columns = {name: _column([record.get(name) for record in records]) for name in names}
    return pd.DataFrame(
        {
            name: column
            for name, column in columns.items()
            if name == "score" or column.notna().any()
        }
    )


def _free_names(names: set[str], taken: set[str], prefix: str) -> dict[str, str]:
    columns = {}
    for name in sorted(names):
        column = column_name(name)
        while column in taken:
            column = f"{prefix}_{column}"
        taken.add(column)
        columns[name] = column
    return columns


def _column(values: list[Any]) -> "pd.Series[Any]":
    kinds = set(map(type, values))
    if kinds <= {bool, type(None)}:
        return pd.Series(values, dtype="boolean" if type(None) in kinds else bool)
    # Longer integers are ids, which a float would round.
    exact = int not in kinds or all(abs(v) < 2**53 for v in values if isinstance(v, int))
    if exact and kinds <= {bool, int, float, type(None)}:
        return pd.Series(values, dtype=int if kinds == {int} else float)
    return pd.Series([None if value is None else text(value) for value in values], dtype="str")


def _settle_keys(results: pd.DataFrame, logs: list[Log]) -> tuple[pd.DataFrame, list[str]]:
    """Drop key columns that tell no rows apart, fill the rest, and sort by them."""
    design = sorted({name for log in logs for row in log.rows for name in row.design})
    # Prompts are variants. But beside `original` rows they would drop out of the score.
    if "prompt" in design and results["prompt"].notna().all():
        results["variant"] = results.pop("prompt")
        design.remove("prompt")
    for name in [*design, "variant", "run"]:
        if name in results and results[name].nunique() == 1:
            only = results[name].dropna().iloc[0]
            if name != "variant" or only == ORIGINAL or results[name].notna().all():
                results = results.drop(columns=name)
    design = [name for name in design if name in results]
    blanks = {"variant": ORIGINAL, "judge": NOT_SET} | dict.fromkeys(design, NOT_SET)
    results = results.fillna({name: blank for name, blank in blanks.items() if name in results})
    keys = [name for name in [*KEYS, *design] if name in results]
    results = results.sort_values(keys, ignore_index=True)
    if "run" in results:
        results["run"] = results["run"].astype(int).astype("str")
    return results[list(dict.fromkeys([*keys, *results]))], design
