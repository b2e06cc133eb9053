"""The rows that a check may read, and the system × item matrix that they make."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from validity.data.cells import Labels, among, column_key, labelled, names_of, used
from validity.data.dataset import Dataset, Filter
from validity.data.rows import Rows
from validity.problems import InputError, Problem
from validity.record import Unit
from validity.stats.arrays import Codes, Floats, Mask, combine, group_means, occurring, per_group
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
        self, dataset: Dataset, metric: str, filters: frozenset[Filter], recorded: Dataset | None
    ) -> None:
        self._recorded = recorded
        self.dataset, self.filters, self.metric = dataset, filters, dataset.metric(metric)
        self._derived: dict[object, object] = {}
        self.mask = passing(dataset, filters)
        index = slice(None) if self.mask.all() else np.flatnonzero(self.mask).astype(np.int32)
        self.items = names_of(used(dataset.labels("item")[index]))
        present = set(names_of(used(dataset.labels("system")[index])))
        meant = [f for f in filters if dataset.level(f.column) == "system"]
        expected = (
            names_of(used(dataset.labels("system")[passing(dataset, meant)]))
            if meant
            else dataset.systems
        )
        # A system that was asked for by name stays, rows or none, so that its lack shows.
        named = any(f.column == "system" and not f.negated for f in filters)
        # So does one that skipped these benchmarks.
        self.systems = expected if named or dataset.spec.suite else sorted(present)
        self.absent = [name for name in expected if name not in self.systems]
        self.all_rows = Rows(dataset, self.metric.values, self.systems, self.items, index)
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
        recorded: Dataset | None = None,
    ) -> "Scope":
        """The scope, built only once however many checks ask for it.

        Where unknown results were filled in, `recorded` is the data set as it was.
        """
        key = (metric or dataset.headline, frozenset(filters))
        if key not in dataset.scopes:
            dataset.scopes[key] = cls(dataset, *key, recorded)
        scope: Scope = dataset.scopes[key]
        return scope

    def on(self, revised: Dataset, recorded: Dataset | None = None) -> "Scope":
        """The same rows of a revision of the data set."""
        return Scope.of(revised, self.metric.name, self.filters, recorded)

    def with_metric(self, metric: str) -> "Scope":
        return Scope.of(self.dataset, metric, self.filters, self._recorded)

    def narrowed(self, *filters: Filter) -> "Scope":
        return self._on(self.filters.union(filters))

    def among(self, systems: Collection[str]) -> "Scope":
        if set(systems) == set(self.systems):
            return self
        return self.naming(systems)

    def naming(self, systems: Collection[str]) -> "Scope":
        """With these systems, whether or not they have rows."""
        return self.narrowed(Filter("system", frozenset(systems)))

    def with_all_systems(self) -> "Scope":
        """Whatever `about` says, unless that would be past the limits."""
        try:
            return self._on(f for f in self.filters if self.dataset.level(f.column) != "system")
        except InputError:
            return self

    def _on(self, filters: Iterable[Filter]) -> "Scope":
        return Scope.of(self.dataset, self.metric.name, filters, self._recorded)

    def once(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """What `derive` makes of this scope, which is worked out only the first time."""
        if (derive, arguments) not in self._derived:
            self._derived[derive, arguments] = derive(self, *arguments)
        return cast(T, self._derived[derive, arguments])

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

    @property
    def has_row_scores(self) -> bool:
        """Each row has a score of its own, and not only a rough one made for a corpus's."""
        dataset = self.dataset
        return dataset.spec.scoring.reads_scores or self.metric.name != dataset.headline

    @property
    def crossed(self) -> bool:
        """Each system is meant to have every item, and is compared with others on those shared."""
        return not self.dataset.of_votes

    @property
    def cells(self) -> int:
        """The size of `matrix`, without the cost of making it."""
        return len(self.systems) * len(self.items)

    @cached_property
    def item_count(self) -> int:
        """Items on which some system has a score."""
        return int(occurring(self.rows.scored().item, len(self.items)).sum())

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

    @property
    def as_recorded(self) -> "Scope":
        """Without the unknown results that were filled in."""
        return self.on(self._recorded) if self._recorded else self

    @cached_property
    def whole_runs(self) -> WholeRuns:
        if self._recorded:  # filled results are the same in every run, and would hide a shock
            return self.as_recorded.whole_runs
        return WholeRuns.of(self.repeats, *self.rows.scored().uncached().by_run())

    @cached_property
    def runs(self) -> Codes:
        """How many runs each system has. Systems need not share run labels, or their number."""
        rows, run = self.rows, self.rows.labels("run").codes
        pair, pairs = combine([rows.system, run])
        labels = np.bincount(per_group(pair, rows.system, pairs), minlength=len(self.systems))
        if (labels < (~np.isnan(self.matrix)).sum(axis=1)).all():  # labels span items
            return np.maximum(labels, 1)
        key, keys = combine([rows.cell, run])
        per_cell = np.bincount(per_group(key, rows.cell, keys), minlength=self.matrix.size)
        per_cell = per_cell.reshape(self.matrix.shape)
        # Where no label spans two items, labels name single attempts and not whole runs.
        attempts = (labels == per_cell.sum(axis=1)) & (per_cell.max(axis=1) < labels)
        runs: Codes = np.maximum(np.where(attempts, per_cell.max(axis=1), labels), 1)
        return runs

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
