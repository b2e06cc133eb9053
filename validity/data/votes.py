"""Votes, which the results hold as a row for each side: which rows belong together."""

import numpy as np

from validity.data.columns import SEAT
from validity.data.dataset import Dataset
from validity.data.rows import Rows
from validity.stats.arrays import Codes, Mask


def seats_of(rows: Rows) -> Codes:
    return rows.of(rows.dataset.frame[SEAT].to_numpy())


def sides_of(rows: Rows) -> tuple[Codes, Codes]:
    """For each vote that has both among these rows, the row of its first side and of its second."""
    seats = seats_of(rows)
    places = np.full((int(seats.max(initial=0)) // 2 + 1, 2), -1, dtype=np.int32)
    places.ravel()[seats] = np.arange(len(seats), dtype=np.int32)
    first, second = places[(places[:, 0] >= 0) & (places[:, 1] >= 0)].T
    return first, second


def other_side(dataset: Dataset) -> Codes:
    """For each row of the data set, the row of its opponent."""
    seats = dataset.frame[SEAT].to_numpy()
    places = np.empty(int(seats.max()) + 1, dtype=np.int32)
    places[seats] = np.arange(len(seats), dtype=np.int32)
    return np.asarray(places[seats ^ 1])


def on_both_sides(dataset: Dataset, kept: Mask) -> Mask:
    """A vote is kept whole, or not at all."""
    return kept & kept[other_side(dataset)] if dataset.of_votes else kept


def parts_the_sides(dataset: Dataset, column: str) -> bool:
    """The two sides of some vote differ in this column, so that it cannot sort votes."""
    if not dataset.of_votes:
        return False
    codes = dataset.labels(column).codes
    return bool((codes != codes[other_side(dataset)]).any())


def one_side_of(rows: Rows) -> Rows:
    """A row for each vote: that of the system that comes first by name, among these rows."""
    kept = np.zeros(len(rows), dtype=bool)
    kept[np.unique(seats_of(rows) // 2, return_index=True)[1]] = True
    return rows.select(kept)
