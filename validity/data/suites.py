"""Totals on several benchmarks.

The benchmarks take the items' place in every key and matrix, but the data set has no column `item`,
so no check mistakes them for a sample.
"""

import re
from dataclasses import replace

import numpy as np

from validity.data.cells import among, column_key, labelled, names_of
from validity.data.columns import KEYS
from validity.data.dataset import Dataset
from validity.data.pasting import flag, paste
from validity.data.spec import MetricSpec
from validity.data.tables.column_kinds import is_benchmark, is_condition, names
from validity.data.tables.mark_sheet import is_numbered_item
from validity.problems import InputError
from validity.stats.arrays import Floats, combine

_FEW = 20  # of anything that is not called an item, fewer are taken for benchmarks


def unnamed_suite(dataset: Dataset) -> str | None:
    """The column of benchmarks, in totals that could not be read as those of a single one."""
    spec = dataset.spec
    if spec.suite or dataset.has("item") or spec.layout == "by-system":
        return None
    taken = {*dataset.design, *dataset.declared}
    taken.update(name for theirs in dataset.origins.values() for name in theirs)
    found = [name for name in dataset.given - taken if is_benchmark(name)]
    found = [name for name in found if len(dataset.labels(name).categories) > 1]
    if len(found) != 1:
        return None
    keys = [dataset.labels(name).codes for name in (*KEYS, *dataset.design)]
    rows, apart = len(dataset.frame), combine([*keys, dataset.labels(found[0]).codes])[1]
    # With one row for each system, a `dataset` may be what it was trained on.
    needed = combine(keys)[1] < apart or "bench" in found[0]
    return dataset.contents.columns.get(found[0], found[0]) if needed and 2 * apart > rows else None


def as_totals(dataset: Dataset) -> Dataset:
    if suite := dataset.spec.suite:
        if (blank := among(dataset.labels("item"), [""])).any():
            mend = "Fill it in, or delete the row."
            raise InputError(dataset.problem(f"The row has no {suite}.", mend, int(blank.argmax())))
        dataset = replace(dataset, given=dataset.given - {"item"})
    if dataset.has("item") or "n" not in dataset.frame:
        return dataset
    # A count has no decimals, so its comma can only mark thousands.
    counts = dataset.labels("n")
    plain = [
        text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
        for text in names_of(counts)
    ]
    return replace(dataset, frame=dataset.frame.assign(n=labelled(counts.codes, plain)))


def has_errors(dataset: Dataset) -> bool:
    """The rows are totals, and a column `se` has the standard errors of the headline."""
    free = "se" not in (*dataset.declared, *dataset.design)
    return free and dataset.has("se") and not dataset.has("item")


def errors_of(dataset: Dataset) -> Floats:
    """For each row. `1%` stands for what it does among the scores."""
    return dataset.numbers("se", MetricSpec(scale=dataset.declared[dataset.headline].scale))


def conditions_of(dataset: Dataset) -> list[str]:
    """Columns of the results that say how a total was had. The systems' own are no conditions."""
    if not dataset.spec.suite:
        return []
    taken = {column_key(dataset.spec.suite), *dataset.declared, *dataset.origins.get("system", [])}
    taken.update(name for name in dataset.origins.get("judge", []) if name != "judge")
    return sorted(name for name in dataset.given - taken if is_condition(name))


def items_are_benchmarks(dataset: Dataset) -> bool:
    """Going by their name, their number, and scores that are no marks for single answers."""
    if not dataset.has("item") or dataset.spec.scoring.method != "mean":
        return False
    items, origins = names_of(dataset.labels("item")), dataset.origins.get("item", [])
    if dataset.spec.layout == "by-system":
        named = not all(map(is_numbered_item, items))
    else:
        single = re.compile("item|question|problem|prompt|sample|example|case|문항|문제")
        named = len(origins) == 1 and (
            is_benchmark(origins[0])
            or (len(items) < _FEW and not (single.search(origins[0]) or names("id", origins[0])))
        )
    if not named or len(dataset.frame) > len(items) * len(dataset.systems):
        return False
    scores = np.nan_to_num(dataset.metric(dataset.headline).values)
    return bool((scores % 1).any() or (scores > 10).any())


def offer(column: str) -> str:
    return paste({"suite": column}, flag("suite", column))
