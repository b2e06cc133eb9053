"""A data set with a blank row in the place of each missing one."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from validity.data.cells import as_labels, constant, labelled, stacked
from validity.data.columns import KEYS
from validity.data.dataset import Dataset
from validity.data.expected import Missing
from validity.stats.arrays import Codes, combine


def with_blank_rows(
    dataset: Dataset, missing: Missing, metric: str, outcomes: Collection[str], *, borrow: bool
) -> Dataset:
    """The new rows have no `metric` or other `outcomes`. The rest is their item's or system's.

    A cell that is a row's own, such as a length, is blank too, unless they `borrow` a like row's.
    """
    frame, added = dataset.frame, missing.rows
    system, like = dataset.labels("system"), added["like"].to_numpy()
    own = np.searchsorted(system.codes, system.categories.get_indexer(pd.Index(added["system"])))
    known = np.asarray(dataset.labels("item")[like]) == added["item"].to_numpy()
    keys = [*KEYS, *dataset.design]

    def longer(name: str) -> Any:
        column = frame[name]
        if name in ("system", "item", "run"):
            return stacked([as_labels(column), as_labels(added[name])])
        if name == "status":
            return stacked([as_labels(column), constant("", len(added))])
        source = like if name in keys else np.where(known, like, -1)
        if name not in keys and _belongs_to(system.codes, column):
            source = own
        elif name not in keys and not (borrow or _same_by_item(dataset, column)):
            source = np.full(len(added), -1)
        if pd.api.types.is_bool_dtype(column) and name not in dataset.columns:  # our own flags
            return np.append(column.to_numpy(), np.zeros(len(added), dtype=bool))
        if pd.api.types.is_numeric_dtype(column) and name not in keys:
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
            return np.append(numbers, np.where(source < 0, np.nan, numbers[source]))
        labels = as_labels(column)
        codes = np.where(source < 0, -1, labels.codes[source])
        return stacked([labels, labelled(codes, labels.categories.tolist())])

    whole = pd.DataFrame({name: longer(str(name)) for name in frame})
    whole.index = pd.Index(np.append(frame.index, frame.index[like]))
    key = combine([as_labels(whole[name]).codes for name in keys if name in whole])[0]
    order, blank = np.argsort(key, kind="stable"), np.full(len(added), np.nan)
    # A price that every row of a system repeats is known without the row.
    unknown = {metric, *(name for name in outcomes if not _belongs_to(system.codes, frame[name]))}
    values = {name: np.append(dataset.metric(name).values, blank)[order] for name in unknown}
    return dataset.revised(values, whole.iloc[order])


def _same_by_item(dataset: Dataset, column: "pd.Series[Any]") -> bool:
    item = dataset.labels("item").codes
    return combine([item, pd.factorize(column)[0] + 1])[1] == combine([item])[1]


def _belongs_to(owners: Codes, column: "pd.Series[Any]") -> bool:
    """It has one value for each owner, whose rows lie together."""
    codes = pd.factorize(column)[0]
    return bool(((codes[1:] == codes[:-1]) | (owners[1:] != owners[:-1])).all())
