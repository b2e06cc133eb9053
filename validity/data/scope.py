"""The rows that a check may read, and the system × item matrix that they make."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from validity.data.cells import Labels, among, column_key, labelled, names_of, used
from validity.data.dataset import Dataset, Filter
from validity.data.presence import Presence, runs_of
from validity.data.rows import Rows
from validity.problems import InputError, Problem
from validity.record import Unit
from validity.stats.arrays import Codes, Floats, Mask, group_means, occurring
from validity.stats.means import Bounds, Means, Sampling, differences, negated
from validity.stats.repeats import Repeats
from validity.stats.run_noise import WholeRuns

T = TypeVar("T")
MOST_CELLS = 200_000_000
MOST_SYSTEMS = 2_000


class Scope:
    """One metric of a data set, on the rows that pass some filters.

    `rows` are those that enter the score; `all_rows` adds the variants that only serve as probes.
    Systems and items are sorted by name. Results without items have one, named "".
    """

    def __init__(
        self,
        dataset: Dataset,
        metric: str,
        filters: frozenset[Filter],
        *,
        failed_count: bool = True,
    ) -> None:
        self.dataset, self.filters, self._failed_count = dataset, filters, failed_count
        self.metric = dataset.metric(metric)
        self._derived: dict[object, object] = {}
        if not failed_count:
            values = np.where(dataset.failed, np.nan, self.metric.values)
            self.metric = replace(self.metric, values=values)
        self.mask = passing(dataset, filters)
        self.all_rows = Rows(self, slice(None)).select(self.mask)
        self.items = names_of(self.all_rows.labels("item"))
        present = set(names_of(self.all_rows.labels("system")))
        meant = [f for f in filters if dataset.level(f.column) == "system"]
        expected = (
            names_of(used(dataset.labels("system")[passing(dataset, meant)]))
            if meant
            else dataset.systems
        )
        # A system that was asked for by name stays, rows or none, so that its lack shows.
        named = any(f.column == "system" and not f.negated for f in filters)
        self.systems = expected if named else sorted(present)
        self.absent = [name for name in expected if name not in self.systems]
        if len(self.systems) > MOST_SYSTEMS or len(self.systems) * len(self.items) > MOST_CELLS:
            cause = (
                f"{len(self.systems):,} systems × {len(self.items):,} items is past the limit of "
                f"{MOST_SYSTEMS:,} systems and {MOST_CELLS:,} cells."
            )
            raise InputError(
                Problem(cause, "Check the `system` column, or narrow the data with `where`.")
            )

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        metric: str | None = None,
        filters: Iterable[Filter] = (),
        *,
        failed_count: bool = True,
    ) -> "Scope":
        """The scope, built only once however many checks ask for it."""
        key = (metric or dataset.headline, frozenset(filters), failed_count)
        if key not in dataset.scopes:
            dataset.scopes[key] = cls(dataset, key[0], key[1], failed_count=failed_count)
        scope: Scope = dataset.scopes[key]
        return scope

    def with_metric(self, metric: str) -> "Scope":
        return Scope.of(self.dataset, metric, self.filters, failed_count=self._failed_count)

    def narrowed(self, *filters: Filter) -> "Scope":
        return self._on(self.filters.union(filters))

    def among(self, systems: Collection[str]) -> "Scope":
        if set(systems) == set(self.systems):
            return self
        return self.narrowed(Filter("system", frozenset(systems)))

    def with_all_systems(self) -> "Scope":
        """Whatever `about` says, unless that would be past the limits."""
        try:
            return self._on(f for f in self.filters if self.dataset.level(f.column) != "system")
        except InputError:
            return self

    @cached_property
    def without_failed(self) -> "Scope":
        """With every failed row unscored. Itself, if none of them has a score."""
        if not self._failed_count or not self.all_rows.failed.any():
            return self
        failed = self.dataset.failed & self.mask
        metrics = {self.metric.name, *self.dataset.declared}
        if all(np.isnan(self.dataset.metric(name).values[failed]).all() for name in metrics):
            return self
        return Scope.of(self.dataset, self.metric.name, self.filters, failed_count=False)

    def _on(self, filters: Iterable[Filter]) -> "Scope":
        return Scope.of(self.dataset, self.metric.name, filters, failed_count=self._failed_count)

    def once(self, derive: Callable[["Scope"], T]) -> T:
        """What `derive` makes of this scope, which is worked out only the first time."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])

    def has(self, column: str) -> bool:
        return self.dataset.has(column)

    @property
    def scale(self) -> Bounds | None:
        return self.metric.scale

    @property
    def width(self) -> float:
        """The length of the scale. Only for checks that declare their need of one."""
        assert self.scale is not None
        return self.scale[1] - self.scale[0]

    @property
    def sign(self) -> int:
        """Multiply a score or a difference by this, and more is better."""
        return -1 if self.metric.higher_is_better is False else 1

    @property
    def ends(self) -> Bounds:
        """The worst score possible and the best."""
        assert self.scale is not None
        return self.scale if self.sign > 0 else (self.scale[1], self.scale[0])

    @property
    def merit_scale(self) -> Bounds | None:
        """The scale of scores that were multiplied by `sign`."""
        return self.scale if self.sign > 0 else negated(self.scale)

    @property
    def unit(self) -> Unit:
        return "points" if self.scale == (0, 1) else "number"

    @cached_property
    def reference(self) -> str | None:
        """The reference variant, if it is among these rows."""
        named = self.dataset.reference
        return named if named in names_of(self.all_rows.labels("variant")) else None

    @cached_property
    def rows(self) -> Rows:
        if self.reference is None:
            return self.all_rows
        return self.all_rows.select(among(self.all_rows.labels("variant"), [self.reference]))

    @cached_property
    def matrix(self) -> Floats:
        """Systems × items: the mean score of each cell, or NaN."""
        return self.rows.matrix()

    @cached_property
    def item_count(self) -> int:
        """Items on which some system has a score."""
        return int((~np.isnan(self.matrix)).any(axis=0).sum())

    @cached_property
    def listed_items(self) -> list[str] | None:
        """The items that the `items` table expects in this scope, or None without such a table."""
        table = self.dataset.tables.get("item")
        if table is None:
            return None
        expected = np.ones(len(table.frame), dtype=bool)
        for found in self.filters:
            if found.column in table.frame:
                expected &= found.passes(table.labels(found.column))
        # A filter on the results' own columns can also exclude whole items.
        by_row = [f for f in self.filters if self.dataset.level(f.column) == "row"]
        items = self.dataset.labels("item")
        excluded = (
            set(names_of(items)) - set(names_of(used(items[passing(self.dataset, by_row)])))
            if by_row
            else set()
        )
        return sorted(set(table.labels("item")[expected]) - excluded)

    def item_labels(self, column: str) -> Labels:
        """A column that describes items, with one value per item of `items`."""
        return self._one_each("item", self.all_rows.item, self.items, column)

    def system_labels(self, column: str) -> Labels:
        """A column that describes systems, with one value per system of `systems`."""
        return self._one_each("system", self.all_rows.system, self.systems, column)

    def system_numbers(self, column: str) -> Floats:
        """Each system's mean of a column, such as its value in the `systems` table, or NaN."""
        return group_means(self.all_rows.system, self.all_rows.numbers(column), len(self.systems))

    @cached_property
    def clustering(self) -> Sampling:
        """The clusters of the items, without the data set's weights."""
        column = self.dataset.spec.cluster
        return Sampling(self.item_labels(column).codes if column else None)

    @property
    def draws(self) -> Codes:
        """For each item, what was sampled independently: its cluster, or else the item itself."""
        clusters = self.clustering.clusters
        return np.arange(len(self.items)) if clusters is None else clusters

    def clusters_within(self, column: str) -> Codes | None:
        """The items' clusters, for a claim on each value of `column`, which is then no sample."""
        same = column_key(self.dataset.spec.cluster or "") == column
        return None if same else self.clustering.clusters

    @cached_property
    def mix(self) -> dict[str, float]:
        """The data set's `weights` as shares of the groups in this scope. Empty without any."""
        weights = self.dataset.spec.weights
        if weights is None:
            return {}
        groups = names_of(self.item_labels(weights.by))
        shares = {g: 1.0 if weights.mix == "equal" else weights.mix.get(g, 0.0) for g in groups}
        total = sum(shares.values()) or 1
        return {group: share / total for group, share in shares.items()}

    @cached_property
    def sampling(self) -> Sampling:
        """The clusters of the items, and the data set's weights."""
        weights = self.dataset.spec.weights
        if weights is None:
            return self.clustering
        strata = self.item_labels(weights.by).codes
        return Sampling(self.clustering.clusters, strata, np.array(list(self.mix.values())))

    def means(self, values: Floats) -> Means:
        """Unweighted means of rows × items of scores, with intervals that honour `cluster`."""
        return Means.of(values, self.scale, self.clustering)

    def mean_differences(self, values: Floats) -> Means:
        """As `means`, for differences between two scores on the same items."""
        return Means.of(values, differences(self.scale), self.clustering)

    @property
    def has_counts(self) -> bool:
        """The rows are totals, and a column `n` says of how many items."""
        return not self.has("item") and self.has("n")

    @cached_property
    def repeats(self) -> Repeats:
        """Systems × items: the real runs of each cell."""
        cell, _, values = self.rows.scored().uncached().by_run()
        return Repeats.of(cell, values, self.matrix.shape)

    @cached_property
    def whole_runs(self) -> WholeRuns:
        return WholeRuns.of(self.repeats, *self.rows.scored().uncached().by_run())

    @cached_property
    def runs(self) -> Codes:
        """How many runs each system has."""
        return runs_of(self)

    @cached_property
    def presence(self) -> Presence:
        return Presence.of(self, self.rows)

    @cached_property
    def with_unknowns(self) -> Mask:
        """The systems that have an unscored row, or lack some rows of an item that they ran."""
        unscored = occurring(self.rows.system[np.isnan(self.rows.score)], len(self.systems))
        return np.asarray(unscored | self.presence.partial.any(axis=1))

    @property
    def has_unknowns(self) -> bool:
        return bool(self.with_unknowns.any())

    def filled(self, value: float) -> Floats:
        """The matrix, with this score for those unknown results. A cell with no row stays NaN."""
        if not self.has_unknowns:
            return self.matrix
        matrix = self.with_rows_at(np.isnan(self.rows.score), value)
        if (partial := self.presence.partial).any():
            matrix[partial] += (1 - self.presence.share[partial]) * (value - matrix[partial])
        return matrix

    def filled_throughout(self, value: float) -> Floats:
        """As `filled`, and also on the items that only other systems ran."""
        matrix, absent = self.filled(value), self.presence.absent
        return np.where(absent, value, matrix) if absent.any() else matrix

    def with_rows_at(self, changed: Mask, value: float) -> Floats:
        """The matrix, with some of `rows` given this score. Only their cells are redone."""
        cell, matrix = self.rows.cell, self.matrix.copy()
        cells = cell[changed]
        cells = cells[np.diff(cells, prepend=-1) > 0]  # rows are in the order of their cells
        first, last = np.searchsorted(cell, cells), np.searchsorted(cell, cells, side="right")
        owner = np.repeat(np.arange(len(cells)), last - first)
        rows = np.arange(len(owner)) + (last - np.cumsum(last - first))[owner]
        values = np.where(changed[rows], value, self.rows.score[rows])
        matrix.flat[cells] = group_means(owner, values, len(cells))
        return matrix

    def _one_each(self, level: str, owners: Codes, names: list[str], column: str) -> Labels:
        labels = self.all_rows.labels(column)
        stated = ~among(labels, [""])
        codes = np.full(len(names), -1, dtype=labels.codes.dtype)
        codes[owners[stated]] = labels.codes[stated]
        if (differs := stated & (codes[owners] != labels.codes)).any():
            cause = f"The {level} `{names[owners[differs.argmax()]]}` has more than one `{column}`."
            raise InputError(Problem(cause, f"Name a column that has one value per {level}."))
        return used(labelled(codes, names_of(labels)))


def passing(dataset: Dataset, filters: Iterable[Filter]) -> Mask:
    """Which rows of the data set pass every filter."""
    mask = np.ones(len(dataset.frame), dtype=bool)
    for found in filters:
        mask &= found.passes(dataset.labels(found.column))
    return mask
