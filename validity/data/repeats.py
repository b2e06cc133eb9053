"""Rows that repeat a key, and what the column that tells them apart should be."""

import numpy as np
import pandas as pd

from validity.data.cells import Labels, as_numbers, column_key, names_of
from validity.data.columns import ALIASES, KEYS
from validity.data.dataset import ERRORED, FILE, Dataset
from validity.data.pasting import commas, flag, paste, paste_where
from validity.data.suites import offer
from validity.data.tables.column_hints import mapping
from validity.data.tables.column_kinds import is_prose, is_shared, names
from validity.data.tables.scoring_hints import scoring_line
from validity.data.tables.suite_column import for_items
from validity.problems import Problem, counted, listed
from validity.stats.arrays import Codes, combine

_NUMBER_THEM = "Delete the repeats or, if they are reruns, number them in a column `run`."
_ROLES = ("run", "judge", "system", "setting", "condition", "group", "split")


def repeated(dataset: Dataset, key: Codes, distinct: int) -> Problem:
    at = int(pd.Series(key).duplicated().argmax())
    twin = dataset.problem("", "", int(np.argmax(key == key[at])))
    keys = [name for name in (*KEYS, *dataset.design) if dataset.has(name)]
    keys += [column_key(suite)] if (suite := dataset.spec.suite) else []
    same = listed([f"{name} `{dataset.labels(name)[at]}`" for name in keys], most=9)
    elsewhere = "" if twin.file == dataset.frame[FILE].iloc[at] else f" of {twin.file}"
    others = len(key) - distinct - 1
    cause = f"The row repeats row {twin.row}{elsewhere} ({same})"
    cause += f", and {counted(others, 'other row')} repeat too." if others else "."
    taken = {*KEYS, *keys, *dataset.outcomes, *dataset.declared, FILE, ERRORED}
    taken.update(dataset.origins.get("status", []))
    own = [name for name in map(str, dataset.frame) if name in dataset.given]
    labels = {name: dataset.labels(name) for name in own if name not in taken}
    telling = [name for name in labels if combine([key, labels[name].codes])[1] == len(key)]
    for name in sorted(telling, key=lambda n: (not _role(dataset, n), len(labels[n].categories))):
        if mend := _mend(dataset, name, key):
            return dataset.problem(
                f"{cause} Column `{_written(dataset, name)}` tells them apart.", mend, at
            )
    if elsewhere and "system" not in dataset.origins:
        mend = "If these are different systems, give each file a column `system` that names it."
        return dataset.problem(cause, f"{mend} If they are reruns, add a column `run`.", at)
    if not (dataset.has("item") or suite):
        mend = "Name each row's task in a column `item` or, if they are reruns, number them in a"
        return dataset.problem(cause, f"{mend} column `run`.", at)
    if 2 * distinct <= len(key) and _passes_or_fails(dataset):
        mend = f"If they are samples of one task, set {scoring_line('pass@1')}, or your own k."
        return dataset.problem(cause, f"{mend} {_NUMBER_THEM}", at)
    return dataset.problem(cause, _NUMBER_THEM, at)


def _passes_or_fails(dataset: Dataset) -> bool:
    if dataset.has("run") or dataset.spec.scoring.method != "mean" or not dataset.has("score"):
        return False
    return bool(np.isin(as_numbers(dataset.frame["score"]).values, (0, 1)).all())


def _written(dataset: Dataset, column: str) -> str:
    return dataset.contents.columns.get(column) or column


def _role(dataset: Dataset, column: str) -> str | None:
    return next((role for role in _ROLES if names(role, _written(dataset, column))), None)


def _mend(dataset: Dataset, column: str, key: Codes) -> str | None:
    spec, name, role = dataset.spec, _written(dataset, column), _role(dataset, column)
    labels = dataset.labels(column)
    measured = any(names(kind, name) for kind in ("measure", "answer", "score", "loss", "spread"))
    # `max_tokens` is a setting, and `human_rater` a judge.
    if measured and role != "setting" and not (role in ("judge", "group") and _is_text(labels)):
        return None

    def joined(ours: str) -> str:
        own = [_written(dataset, source) for source in dataset.origins.get(ours, [])]
        if ours == "item":
            return mapping(spec, ours, name, *own)
        return mapping(spec, ours, *own, name)

    def only() -> str:
        return paste_where(spec, name, next(filter(None, names_of(labels))))

    if spec.suite and role not in ("run", "judge"):
        if _is_id(name) or column in ALIASES["item"]:
            return for_items(spec.suite, name)
        return f"Keep one figure for each system and {spec.suite}, or give each a name of its own."
    planned = _is_planned(dataset, labels, key)
    unnamed = "system" not in dataset.origins
    if (
        planned
        and role in ("run", "judge")
        and not dataset.has(role)
        and (dataset.has("item") or not _is_id(name))
    ):
        return f"If it names the {role}, say so: {mapping(spec, role, name)}."
    if planned and role in ("system", "setting") and spec.layout == "long":
        if unnamed and dataset.frame[FILE].nunique() > 1:
            return f"Audit one of its values at a time, as with {only()}."
        return f"To compare its values as systems: {joined('system')}."
    if not dataset.has("item"):
        return _mend_without_items(dataset, column, joined("item"))
    if not planned:
        return None
    if role == "split":
        return f"Audit one of its values at a time, as with {only()}."
    if role == "group":
        return f"If ids start again in each, make it a part of the item's: {joined('item')}."
    if unnamed and role is None:
        return f"If it names the system, say so: {joined('system')}. If not, list it in `design`."
    design = paste({"design": [*spec.design, name]}, flag("design", commas([name])))
    if role is None:
        return (
            f"If it is a condition that each system met, add {design} to average over it. If it "
            "tells systems or items apart, join it to their id under `columns`."
        )
    return f"Add {design} to average over it."


def _mend_without_items(dataset: Dataset, column: str, as_item: str) -> str | None:
    labels, systems = dataset.labels(column), dataset.labels("system")
    name, levels = _written(dataset, column), len(labels.categories)
    if len(dataset.systems) > 1 and not is_shared(labels, [systems]):
        return None
    numbers = as_numbers(dataset.frame[column]).values
    if (numbers % 1 > 0).any() or names("count", name) or names("token", name):
        return None
    complete = combine([systems.codes, labels.codes])[1] == levels * len(dataset.systems)
    if (
        dataset.has("n")
        or dataset.has("se")
        or (not complete and (levels < 20 or names("group", name)))
    ):
        # A mean over whatever each system ran favours the one that skipped the hardest.
        return f"If each row is a total, and it names the benchmark, set {offer(name)}."
    return f"If it names the task, say so: {as_item}."


def _is_id(name: str) -> bool:
    """Where nothing else names the items, `sample_idx` may."""
    return names("id", name) or "sample" in name.casefold()


def _is_text(labels: Labels) -> bool:
    return not is_prose(labels) and bool(np.isnan(as_numbers(pd.Series(labels)).values).all())


def _is_planned(dataset: Dataset, labels: Labels, key: Codes) -> bool:
    """A system's few values recur across its items. Those of a latency or a reply do not."""
    systems = dataset.labels("system").codes
    rows = np.bincount(key)[key]
    frame = pd.DataFrame({"system": systems, "label": labels.codes, "rows": rows})
    each = frame.groupby("system").agg(levels=("label", "nunique"), most=("rows", "max"))
    # One stray copy can differ in any column by chance.
    by_chance = (rows > 1).mean() < 0.5 and frame[rows == 1].groupby("system")["label"].nunique()
    return bool((each["levels"] <= 2 * each["most"] - 1).all()) and not np.any(by_chance > 1)
