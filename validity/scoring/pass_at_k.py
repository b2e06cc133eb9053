"""pass@k: the chance that at least one of k samples passes, estimated without bias."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.scoring.mean import Mean
from validity.scoring.scores import Obstacle
from validity.stats.arrays import Codes, Floats, Mask, combine, group_means, group_sums, per_group
from validity.stats.repeats import pass_any


@dataclass(frozen=True)
class _Samples:
    """A slot is a system's item under one judge and condition."""

    rows: Rows
    passed: Floats  # for each row
    slot: Codes  # likewise
    cell: Codes  # for each slot
    passes: Floats
    size: Floats


class PassAtK(Mean):
    """The mean over items of each item's pass@k, so its intervals are those of a mean."""

    @property
    def name(self) -> str:
        return f"pass@{self.k}"

    @property
    def is_mean(self) -> bool:
        return False

    @property
    def method(self) -> str:
        return (
            f"The score is the mean over items of the unbiased chance that at least one of "
            f"{counted(self.k, 'sample')} passes."
        )

    @property
    def k(self) -> int:
        return self.options.k or 1

    @property
    def notes(self) -> list[str]:
        short = [self.scope.items[at] for at in np.flatnonzero(self._short.any(axis=0))]
        if not short:
            return []
        whose = "" if self._short.all(axis=0).sum() == len(short) else " for some system"
        return [
            f"{self.name} leaves out {counted(len(short), 'item')} with under "
            f"{counted(self.k, 'sample')}{whose}: {listed(short, 200)}."
        ]

    @property
    def obstacles(self) -> list[Obstacle]:
        none = self._short.any(axis=1) & ~self.seen.any(axis=1)
        names = [self.scope.systems[at] for at in np.flatnonzero(none)]
        reason = f"does not exist, since no item has {counted(self.k, 'sample')}"
        remedy = f"Draw {self.k} or more samples of each item, or lower `k`."
        return [Obstacle(names, reason, remedy)] if names else []

    @property
    def has_unknowns(self) -> bool:
        return bool(self._short.any())

    @cached_property
    def matrix(self) -> Floats:
        found = self._samples
        chances = pass_any(found.passes, found.size, self.k)
        if (filling := self.scope.dataset.filling) is not None:
            # The samples that a slot lacks are unknown results too.
            favoured = per_group(found.slot, found.rows.of(filling.favoured), len(chances))
            lucky = (found.passes > 0) | (favoured == (self.scope.sign > 0))
            chances = np.where(np.isnan(chances), lucky, chances)
        shape = self.scope.matrix.shape
        return self._on_scale(group_means(found.cell, chances, shape[0] * shape[1])).reshape(shape)

    @cached_property
    def as_means(self) -> Scope | None:
        """Each sample's jackknife pseudo-value, which needs more than k of them."""
        found = self._samples
        passes, size = found.passes[found.slot], found.size[found.slot]
        whole = pass_any(found.passes, found.size, self.k)[found.slot]
        without = pass_any(passes - found.passed, size - 1, self.k)
        values = np.full(len(self.scope.dataset.frame), np.nan)
        values[found.rows.positions(np.arange(len(size)))] = self._on_scale(
            size * whole - (size - 1) * without
        )
        return self.scope.on(self.scope.dataset.revised({self.scope.metric.name: values}))

    @cached_property
    def _samples(self) -> _Samples:
        rows, keys = self.rows.scored().uncached(), ("judge", "variant", *self.scope.dataset.design)
        slot, slots = combine([rows.cell, *(rows.labels(key).codes for key in keys)])
        passed = (rows.score == max(self.scope.ends)).astype(float)
        passes, size = group_sums(slot, passed, slots), group_sums(slot, None, slots)
        return _Samples(rows, passed, slot, per_group(slot, rows.cell, slots), passes, size)

    @cached_property
    def _short(self) -> Mask:
        """Systems × items: those with some samples, but too few."""
        short = np.zeros(self.scope.matrix.shape, dtype=bool)
        short.flat[self._samples.cell[self._samples.size < self.k]] = True
        return short

    def _on_scale(self, chances: Floats) -> Floats:
        return min(self.scope.ends) + self.scope.width * chances
