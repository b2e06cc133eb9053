"""Some rows of a scope, and their cells in its system × item matrix."""

from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from validity.data.cells import Labels, used
from validity.data.dataset import FILE, Dataset
from validity.stats.arrays import Codes, Floats, Mask, combine, group_means, per_group

T = TypeVar("T", bound=np.generic)


class Rows:
    """Some rows of a scope. Every array has one value per row, in key order."""

    def __init__(
        self,
        dataset: Dataset,
        metric: Floats,
        systems: list[str],
        items: list[str],
        index: Codes | slice,
    ) -> None:
        """`metric` runs along the whole data set. `systems` and `items` are the scope's."""
        self.dataset, self.systems, self.items = dataset, systems, items
        self._metric, self._index = metric, index
        self._labels: dict[str, Labels] = {}

    def __len__(self) -> int:
        return len(self.score)

    def of(self, column: NDArray[T]) -> NDArray[T]:
        """These rows' part of a column of the whole data set."""
        return column[self._index]

    def positions(self, which: Codes) -> Codes:
        """In the whole data set, of some of these rows."""
        return which if isinstance(self._index, slice) else self._index[which]

    def in_file_order(self, mask: Mask, most: int) -> Codes:
        """The positions of the first of these rows, as the user would meet them."""
        which = np.flatnonzero(mask)
        numbers = self.dataset.frame.index[self._index][which].to_numpy()
        early = np.flatnonzero(numbers <= np.sort(numbers)[:most].max(initial=0))
        return which[early[np.argsort(numbers[early], kind="stable")][:most]]

    def places(self, which: Codes) -> list[tuple[str, int]]:
        """The file and row number of some of these. Empty for logs, which have no such rows."""
        frame, tables = self.dataset.frame, self.dataset.inputs
        positions = self.positions(which)
        files = frame[FILE].iloc[positions].tolist()
        if not set(files) <= {source.path for source in tables if source.rows is not None}:
            return []
        return list(zip(files, frame.index[positions].tolist(), strict=True))

    @cached_property
    def score(self) -> Floats:
        """The scope's metric. NaN where a row is unscored."""
        return self._metric[self._index]

    @cached_property
    def failed(self) -> Mask:
        """The status is neither ok nor one of `own_failures`."""
        return self.dataset.failed[self._index]

    @property
    def own_failure(self) -> Mask:
        return self.dataset.own_failure[self._index]

    @property
    def filled(self) -> Mask:
        """The result is unknown, and its score was put at an end of the scale."""
        filling = self.dataset.filling
        return np.zeros(len(self), dtype=bool) if filling is None else self.of(filling.unknown)

    @cached_property
    def system(self) -> Codes:
        """Positions in `scope.systems`."""
        return self._positions("system", self.systems)

    @cached_property
    def item(self) -> Codes:
        """Positions in `scope.items`."""
        return self._positions("item", self.items)

    @cached_property
    def cell(self) -> Codes:
        """Positions in the flattened system × item matrix."""
        cell: Codes = self.system.astype(np.int32) * len(self.items) + self.item
        return cell

    def labels(self, column: str) -> Labels:
        """A column of any of the three tables as text: sorted categories, and "" for a blank."""
        if column not in self._labels:
            whole = self.dataset.labels(column)
            self._labels[column] = used(whole[self._index])
        return self._labels[column]

    def numbers(self, column: str) -> Floats:
        """A column of any of the three tables as numbers, with NaN for a blank."""
        return self.dataset.numbers(column)[self._index]

    def varies(self, column: str) -> bool:
        return len(self.labels(column).categories) > 1

    def select(self, mask: Mask) -> "Rows":
        if mask.all():
            return self
        kept = np.flatnonzero(mask).astype(np.int32)
        return Rows(self.dataset, self._metric, self.systems, self.items, self.positions(kept))

    def scored(self) -> "Rows":
        return self._scored

    @cached_property
    def _scored(self) -> "Rows":
        return self.select(~np.isnan(self.score))

    def uncached(self) -> "Rows":
        """Without `cached` rows, which are no runs. A cell with nothing else keeps one of them."""
        if not self.dataset.has("cached") or not (cached := self.numbers("cached") > 0).any():
            return self
        keys = ("judge", "variant", *self.dataset.design)
        cell, size = combine([self.cell, *(self.labels(key).codes for key in keys)])
        only_cached = np.bincount(cell, ~cached, size) == 0
        kept = ~cached
        kept[np.unique(cell, return_index=True)[1][only_cached]] = True
        return self.select(kept)

    def matrix(self, values: Floats | None = None) -> Floats:
        """Systems × items: each cell's mean of `values` (by default the score), or NaN."""
        shape = len(self.systems), len(self.items)
        rows, values = (self.scored(), self.scored().score) if values is None else (self, values)
        return group_means(rows.cell, values, shape[0] * shape[1]).reshape(shape)

    def by_run(self, values: Floats | None = None) -> tuple[Codes, Codes, Floats]:
        """The cell, run and score of each scored run, averaged over its judges and the like."""
        rows = self.scored() if values is None else self.select(~np.isnan(values))
        values = rows.score if values is None else values[~np.isnan(values)]
        cell, run = rows.cell, rows.labels("run").codes
        keys = ("judge", "variant", *self.dataset.design)
        if not (self.dataset.of_votes or any(map(rows.varies, keys))):  # a row per cell and run
            return cell, run, values
        key, size = combine([cell, run])
        return per_group(key, cell, size), per_group(key, run, size), group_means(key, values, size)

    def _positions(self, column: str, names: list[str]) -> Codes:
        labels = self.dataset.labels(column)
        codes: Codes = labels.codes[self._index]
        if len(names) == len(labels.categories):
            return codes
        places = pd.Index(names, dtype=object).get_indexer(labels.categories)
        return places.astype(np.int32)[codes]
